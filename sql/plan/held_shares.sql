-- One row: how much of all that is listed falls in the holdout.
-- when: model, candidates
select
    avg(case when {{ is_pool("all_items") }} then 0 else 1 end)
        as held_share  -- Share of the items, rated or not, whose group is held.
from all_items
cross join boundaries
