-- One row per forecast from the pool's size up, with items weighted alike. The band is the 95%
-- interval of the gain, laid around the level: the level's own is mostly the holdout's noise.
-- key: n_groups
select
    forecasts.n_groups,
    forecasts.mse,
    forecasts.mse + forecasts.gain - forecasts.gain_high as band_low,  -- If it gains the most.
    forecasts.mse + forecasts.gain - forecasts.gain_low as band_high  -- If it gains the least.
from forecasts
cross join counts
where forecasts.weighting = 'item' and forecasts.n_groups >= counts.n_pool_groups
order by forecasts.n_groups
