-- Every row in use has an item id, a group and a category.
-- error: data.{missing_role}: {source} has no {missing_role} at {source_row}. Fill it in, or
--   leave such rows out with data.where.
select
    rowid + 1 as source_row,
    case when item_id is null then 'item' when group_key is null then 'group' else 'category' end
        as missing_role
from parsed_rows
where
    exclusion is null
    and (
        group_key is null or category is null
        {% if not (has.scanned and has.run) %}
            or item_id is null
        {% endif %}
    )
{% if has.scanned and has.run %}
    -- Nothing reads an unrated item's id, and ids are the slowest column to scan.
    union all
    select
        null as source_row,
        'item' as missing_role
    from items
    where item_id is null
{% endif %}
