-- One row per contrast over draws, under the weighting that its study turns on: items for budgets,
-- and the study's own for policies.
-- key: menu
select
    menus.menu,
    menus.baseline,
    menus.kind,
    menus.menu_size,
    baselines.menu_size as baseline_size,
    verdicts.weighting,
    verdicts.estimate,
    verdicts.ci_low,
    verdicts.ci_high,
    verdicts.verdict,
    draw_contrasts.win_rate,
    losses.mean_loss as baseline_mse,
    losses.mean_loss + verdicts.estimate as mse,
    verdicts.estimate / nullif(losses.mean_loss, 0) as change_share,
    verdicts.ci_low / nullif(losses.mean_loss, 0) as change_low,
    verdicts.ci_high / nullif(losses.mean_loss, 0) as change_high
from menus
cross join settings
inner join menus as baselines on menus.baseline = baselines.menu
inner join verdicts on menus.menu = verdicts.menu
inner join draw_mean_losses as losses
    on menus.baseline = losses.menu and verdicts.weighting = losses.weighting
inner join draw_contrasts
    on menus.menu = draw_contrasts.menu and verdicts.weighting = draw_contrasts.weighting
where
    verdicts.scope = 'fresh menus'
    and draw_contrasts.loss = 'squared'
    and verdicts.weighting = case when menus.kind = 'budget' then 'item' else settings.weighting end
order by menus.menu_rank
