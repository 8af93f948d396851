-- One row: the plan's decision, with its gain as a share of today's loss.
select
    verdict,
    policy,
    weighting,
    n_labels,
    cost,
    n_worth_buying,
    target_mse,
    mse_before,
    holdout_margin,
    mse_after,
    ci_low,
    ci_high,
    floor_mse,
    floor_low,
    floor_high,
    1 - floor_mse / nullif(mse_before, 0) as room_share,
    1 - mse_after / nullif(mse_before, 0) as gain_share  -- Share of the loss that the plan removes.
from plan_decisions
