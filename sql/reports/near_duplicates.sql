-- One row for each of the first ten near-duplicate held groups, with the number of them all.
-- key: group_key
select
    group_key,
    pool_group_key,
    n_matches,
    count(*) over () as n_near_duplicates  -- Number of all such held groups.
from near_duplicate_groups
order by group_key
limit 10
