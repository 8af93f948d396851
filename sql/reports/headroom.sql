-- One row: what more labels could still gain, with items weighted alike. Only least squares has a
-- floor, and a curve that cannot be extended has no row.
select
    pools.pool_mse,
    {{ "pools.floor_mse" if has.least_squares else "cast(null as double)" }} as floor_mse,
    pools.pool_margin,
    1 - floor_mse / nullif(pools.pool_mse, 0) as room_share,  -- Share that labels can remove.
    forecasts.gain / nullif(pools.pool_mse, 0) as doubling_share,  -- Share that twice the pool removes.
    forecasts.gain_low / nullif(pools.pool_mse, 0) as doubling_low,  -- Lower end of its interval.
    forecasts.gain_high / nullif(pools.pool_mse, 0) as doubling_high  -- Upper end of its interval.
from {{ "curve_floors" if has.least_squares else "pool_levels" }} as pools
inner join forecasts
    on pools.weighting = forecasts.weighting and forecasts.n_groups = 2 * pools.n_pool_groups
where pools.weighting = 'item' and pools.category is null
