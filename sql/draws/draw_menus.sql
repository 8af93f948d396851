-- One row per menu that each draw fits: the study's, and `pool`, which takes the whole pool.
-- key: menu
select
    menu,
    menu_rank,
    kind,  -- budget, policy or pool.
    menu_size
from menus
union all
select
    'pool' as menu,
    0 as menu_rank,
    'pool' as kind,
    n_pool_groups as menu_size
from counts
