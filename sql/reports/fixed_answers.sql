-- One row per contrast of the published ordering, under the weighting that its study turns on:
-- items for budgets, and the study's own for policies.
-- key: menu
select
    menus.menu,
    menus.baseline,
    menus.kind,
    menus.menu_size,
    baselines.menu_size as baseline_size,  -- The baseline's size.
    verdicts.weighting,
    verdicts.estimate,
    verdicts.ci_low,
    verdicts.ci_high,
    verdicts.verdict,
    case verdicts.weighting
        when 'item' then losses.mse
        when 'category' then losses.equal_category_mse
        else losses.custom_mse
    end as baseline_mse,  -- The baseline's held MSE under this weighting.
    baseline_mse + verdicts.estimate as mse,  -- The menu's held MSE under this weighting.
    verdicts.estimate / nullif(baseline_mse, 0) as change_share,  -- As a share of the baseline's.
    verdicts.ci_low / nullif(baseline_mse, 0) as change_low,  -- ci_low as such a share.
    verdicts.ci_high / nullif(baseline_mse, 0) as change_high  -- ci_high as such a share.
from menus
cross join settings
inner join menus as baselines on menus.baseline = baselines.menu
inner join menu_losses as losses on menus.baseline = losses.menu
inner join verdicts on menus.menu = verdicts.menu
where
    verdicts.scope = 'fixed menus'
    and verdicts.weighting = case when menus.kind = 'budget' then 'item' else settings.weighting end
order by menus.menu_rank
