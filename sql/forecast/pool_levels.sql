-- One row per weighting, and one per held category: the level from which forecasts start.
-- key: weighting, category
with levels as (
    {% if has.resplit %}
        select
            weighting,
            null as category,
            avg(mean_loss) as pool_mse
        from draw_measures
        where menu = 'pool' and loss = 'squared'
        group by weighting
        union all
        select
            'item' as weighting,
            category,
            avg(mse) as pool_mse
        from draw_category_losses
        where menu = 'pool'
        group by category
    {% else %}
        select * from pool_losses
    {% endif %}
)

select
    levels.weighting,
    levels.category,
    counts.n_pool_groups,
    levels.pool_mse,
    -- Over redrawn holdouts every group is scored, not only the published holdout's.
    pool_losses.pool_margin * case
        when settings.is_resplit then sqrt(counts.n_held_groups / counts.n_groups) else 1
    end as pool_margin
from levels
left join pool_losses
    on
        levels.weighting = pool_losses.weighting
        and levels.category is not distinct from pool_losses.category
cross join counts
cross join settings
