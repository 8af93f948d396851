-- Pool items in hash order, whatever their category.
-- sampling: item
select
    draw,
    unit,
    category_rank,
    row_number() over (partition by draw order by sort_key) as queue_rank
from ordered_items
