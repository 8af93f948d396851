-- One row per menu of the published ordering: its losses and its range of categories.
-- key: menu
with ranges as (
    select
        menu,
        min(n_train_items) as n_fewest,
        first(category order by n_train_items asc, category asc) as fewest_category,
        max(n_train_items) as n_most,
        first(category order by n_train_items desc, category asc) as most_category
    from menu_categories
    group by menu
)

select
    menus.menu,
    menus.kind,
    menus.menu_size,
    menus.baseline,
    menu_losses.n_train_items,
    menu_losses.cost,
    menu_losses.mse,
    menu_losses.mae,
    menu_losses.r2,
    menu_losses.train_r2,
    menu_losses.equal_category_mse,
    menu_losses.custom_mse,
    ranges.n_fewest,  -- Fewest items from any category.
    ranges.fewest_category,  -- The category that gives them.
    ranges.n_most,  -- Most items from any category.
    ranges.most_category  -- The category that gives them.
from menus
inner join menu_losses on menus.menu = menu_losses.menu
inner join ranges on menus.menu = ranges.menu
order by menus.menu_rank
