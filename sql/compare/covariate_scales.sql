-- One row per rated category: where each judge and numeric feature, by its term_rank, is centred,
-- and the range that it spans over all rated items.
-- key: category
-- when: needed
-- stored: the pass over all items joins these few rows.
select
    {% for covariate in covariates %}
        avg({{ covariate.column }}) as centre_{{ loop.index }},  -- The term's mean over the category's rated items.
        min(min({{ covariate.column }})) over () as low_{{ loop.index }},  -- Its lowest value on any rated item.
        max(max({{ covariate.column }})) over () as high_{{ loop.index }},  -- Its highest.
    {% endfor %}
    category
from rated_items
group by category
