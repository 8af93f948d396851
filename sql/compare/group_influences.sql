-- One row per compared cell: the group's part in the category's estimate and in its error.
-- key: rated_group, category
-- stored: it is read for the estimates and for their errors.
with effects as (
    select
        cell_residuals.*,
        cell_residuals.residual - cell_residuals.n_rated * category_levels.level as leftover,
        cell_residuals.group_share * sum(leftover) over by_group as group_effect,
        cell_residuals.n_items / sum(cell_residuals.n_items) over by_category as cell_share
    from cell_residuals
    inner join category_levels on cell_residuals.category = category_levels.category
    window
        by_group as (partition by cell_residuals.rated_group),
        by_category as (partition by cell_residuals.category)
)

select
    rated_group,
    category,
    n_items,
    rest_influence,
    cell_share * group_effect as group_shift,  -- What the groups' own effects add to the category's mean.
    leftover - n_rated * group_effect as level_score,  -- The cell's score in the normal equations for levels.
    judged_influence + cell_share * (
        group_effect - sum(cell_share * group_effect) over (partition by category)
    ) as listed_influence  -- What the cell's items, rated or not, add to the error.
from effects
