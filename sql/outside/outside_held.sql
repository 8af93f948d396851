-- One row per draw and item that its fits must predict. Filter on draw: the rows are made on demand.
-- key: draw, item_index
-- when: fits_listed
select
    listed.draw,
    indexed_items.item_index,
    indexed_items.item_id
from (select distinct draw from outside_fits) as listed
cross join indexed_items
cross join counts
where indexed_items.item_index >= counts.n_pool_items
{% if has.resplit %}
    and listed.draw = 0
    union all
    select
        draw_held_groups.draw,
        indexed_items.item_index,
        indexed_items.item_id
    from draw_held_groups
    inner join indexed_items on draw_held_groups.group_index = indexed_items.group_index
{% endif %}
