-- One row per contrast, loss and weighting: the variances from pool groups, held groups and the
-- finite number of draws, added up, with Satterthwaite's degrees of freedom.
-- key: menu, loss, weighting
select
    differences.menu,
    differences.baseline,
    differences.loss,
    differences.weighting,
    differences.estimate,
    differences.win_rate,
    differences.draw_sd,
    contrasts.ci_low as conditional_low,  -- Lower end with the published ordering's menus fixed.
    contrasts.ci_high as conditional_high,  -- Upper end with the published ordering's menus fixed.
    sqrt(variances.table_variance + differences.draw_variance)
        as se,  -- Standard error of the difference between fresh menus.
    cast(floor(coalesce(
        power(variances.table_variance + differences.draw_variance, 2) / nullif(
            power(variances.table_variance, 2) / variances.table_df
            + power(differences.draw_variance, 2) / (differences.n_draws - 1),
            0
        ),
        1
    ) + 1e-9) as bigint) as df
from draw_differences as differences
inner join {{ "outside_variances" if has.own_draws else "draw_variances" }} as variances
    on
        differences.menu = variances.menu
        and differences.loss = variances.loss
        and differences.weighting = variances.weighting
inner join contrasts
    on
        differences.menu = contrasts.menu
        and differences.loss = contrasts.loss
        and differences.weighting = contrasts.weighting
