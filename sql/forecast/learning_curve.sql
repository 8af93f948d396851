-- One row per budget, and one for the whole pool: the held loss over draws.
-- key: menu
-- result: yes
with summaries as (
    select
        menu,
        avg(mse) as mse,
        quantile_cont(mse, 0.05) as mse_p05,
        quantile_cont(mse, 0.95) as mse_p95,
        avg(mae) as mae,
        avg(equal_category_mse) as equal_category_mse
    from draw_losses
    group by menu
)

select
    draw_menus.menu,
    draw_menus.menu_size as n_groups,
    draw_fallbacks.mean_train_items,
    summaries.mse,
    summaries.mse_p05,  -- 5% of draws have a lower MSE.
    summaries.mse_p95,  -- 5% of draws have a higher MSE.
    summaries.mae,
    summaries.equal_category_mse,
    {{ "curve_floors.floor_mse" if has.least_squares else "cast(null as double)" }} as floor_mse,
    draw_fallbacks.n_missing_category,
    draw_fallbacks.n_lost_rank
from draw_menus
inner join summaries on draw_menus.menu = summaries.menu
inner join draw_fallbacks on draw_menus.menu = draw_fallbacks.menu
{% if has.least_squares %}
    left join curve_floors on curve_floors.weighting = 'item' and curve_floors.category is null
{% endif %}
where draw_menus.kind != 'policy'
order by n_groups, draw_menus.menu
