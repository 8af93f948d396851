-- One row per category and budget, and one for the whole pool: its held loss over draws.
-- key: category, menu
select
    losses.category,
    draw_menus.menu,
    draw_menus.menu_size as n_groups,
    avg(losses.mse) as mse,
    avg(losses.mae) as mae,
    max({{ "curve_floors.floor_mse" if has.least_squares else "cast(null as double)" }})
        as floor_mse
from draw_category_losses as losses
inner join draw_menus on losses.menu = draw_menus.menu
{% if has.least_squares %}
    left join curve_floors on losses.category = curve_floors.category
{% endif %}
where draw_menus.kind != 'policy'
group by losses.category, draw_menus.menu, draw_menus.menu_size
order by losses.category, n_groups
