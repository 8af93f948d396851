-- One row per draw, menu and category that the draw holds out.
-- key: draw, menu, category
select
    sums.draw,
    draw_menus.menu,
    categories.category,
    sums.n_items,
    sums.squared_total / sums.n_items as mse,
    sums.absolute_total / sums.n_items as mae
from {{ "outside_sums" if has.own_draws else "draw_sums" }} as sums
inner join draw_menus on sums.menu_rank = draw_menus.menu_rank
inner join categories on sums.category_rank = categories.category_rank
where sums.n_items > 0
