-- One row per contrast and held category, with how many categories favour each side.
-- key: menu, category
select
    differences.menu,
    differences.baseline,
    menus.kind,
    differences.category,
    differences.n_items,
    differences.squared_difference,
    count(*) filter (where differences.squared_difference < 0)
        over contrast as n_favour_menu,  -- Categories that the menu predicts better.
    count(*) filter (where differences.squared_difference > 0)
        over contrast as n_favour_baseline  -- Categories that its baseline predicts better.
from category_differences as differences
inner join menus on differences.menu = menus.menu
window contrast as (partition by differences.menu)
order by menus.menu_rank, differences.category
