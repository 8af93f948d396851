-- One row per draw, menu and category: the sums from which every loss of the draw follows, for
-- the user's model.
-- key: draw, menu_rank, category_rank
-- when: own_draws
-- stored by draw: it takes a pass over the draw's menus and predictions.
with fits as (
    select distinct
        draw,
        menu_rank
    from model_predictions
),

held as (
    select
        draw,
        menu_rank,
        category_rank,
        count(*) as n_items,
        sum(error * error) as squared_total,
        sum(abs(error)) as absolute_total
    from model_predictions
    group by draw, menu_rank, category_rank
),

trained as (
    select
        training.draw,
        training.menu_rank,
        indexed_items.category_rank,
        count(*) as n_items
    from outside_training as training
    inner join indexed_items on training.item_index = indexed_items.item_index
    where training.menu_rank > 0
    group by training.draw, training.menu_rank, indexed_items.category_rank
)

select
    fits.draw,
    fits.menu_rank,
    categories.category_rank,
    case
        when fits.menu_rank = 0 then categories.n_items - coalesce(held.n_items, 0)
        else coalesce(trained.n_items, 0)
    end as n_train_items,
    coalesce(held.n_items, 0) as n_items,
    coalesce(held.squared_total, 0) as squared_total,
    coalesce(held.absolute_total, 0) as absolute_total
from fits
cross join categories
{% for sums in ["held", "trained"] %}
    left join {{ sums }}
        on
            fits.draw = {{ sums }}.draw
            and fits.menu_rank = {{ sums }}.menu_rank
            and categories.category_rank = {{ sums }}.category_rank
{% endfor %}
