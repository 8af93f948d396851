{#- The budget rule: groups in the order given. Reads ordered_groups(draw, unit, sort_key). -#}
select
    draw,
    unit,
    sort_key,
    row_number() over (partition by draw order by sort_key) as queue_rank
from ordered_groups
