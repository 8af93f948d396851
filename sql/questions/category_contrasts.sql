-- One row per contrast, category and loss, with p-values adjusted over the contrast's categories.
-- key: menu, category, loss
-- when: asked
-- result: yes
with scaled as (
    select
        *,
        p_value * count(p_value) over (partition by menu, loss)
        / count(p_value) over (partition by menu, loss order by p_value) as scaled_p
    from category_tests
)

select
    menu,
    baseline,
    category,
    loss,
    estimate,
    se,
    ci_low,
    ci_high,
    n,
    df,
    p_value,
    note,
    case
        when p_value is not null
            then min(scaled_p) over (partition by menu, loss order by p_value desc)
    end as adjusted_p_value  -- Benjamini-Hochberg adjusted p-value.
from scaled
order by menu, loss, category
