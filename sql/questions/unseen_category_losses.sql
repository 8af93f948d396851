-- One row per held category and rule: its held loss when the pool is fitted without it, and it
-- gets the mean intercept. Where every group has every category, keeping its groups out leaves
-- nothing to fit, and the losses are null.
-- key: category, kept_out
-- when: asked
-- result: yes
with excluded as (
    select
        category_rank,
        kept_out,
        count(*) as n_items
    from unseen_category_exclusions
    group by category_rank, kept_out
),

errors as (
    select
        held.category_rank,
        rules.kept_out,
        counts.n_pool_items - coalesce(excluded.n_items, 0) as n_train_items,
        case when excluded.n_items is null then seen.prediction else unseen.prediction end
        - held.target as error,
        seen.prediction - held.target as seen_error
    from pool_predictions as seen
    inner join indexed_items as held on seen.item_index = held.item_index
    cross join (values ('groups'), ('items')) as rules (kept_out)
    cross join counts
    left join excluded
        on held.category_rank = excluded.category_rank and rules.kept_out = excluded.kept_out
    left join unseen_predictions as unseen
        on seen.item_index = unseen.item_index and unseen.is_by_group = (rules.kept_out = 'groups')
)

select
    categories.category,
    errors.kept_out,
    errors.n_train_items,
    count(*) as n_items,
    avg(power(errors.error, 2)) as mse,
    avg(abs(errors.error)) as mae,
    avg(power(errors.seen_error, 2))
        as seen_mse  -- MSE on the same items when the whole pool is fitted.
from errors
inner join categories on errors.category_rank = categories.category_rank
group by categories.category, errors.kept_out, errors.n_train_items
order by categories.category, errors.kept_out
