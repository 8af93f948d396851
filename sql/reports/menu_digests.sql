-- One row per menu, with a digest of all that a model is trained on. It is exported with the menu,
-- and predictions may bring it back. Scores are rounded, since the order of a sum may move a mean.
-- The row `draws` covers the whole pool and every menu of every draw.
-- key: menu
with keyed as (
    select
        menu,
        sha256(concat_ws(
            chr(31),
            cast(target as float),
            cast(weight as float),
            *columns('^(item_id|group_digest|category|embedding)$|^x_')
        )) as item_digest
    {% if has.fits_listed %}
        from (
            select * from menu_items
            union all by name
            select
                'draws' as menu,
                items.* replace (concat_ws(
                    ' ', items.item_id, settings.draw_salt, settings.is_resplit,
                    settings.allocation_salt, boundaries.last_pool_digest
                ) as item_id)
            from items
            cross join settings
            cross join boundaries
        ) as trained_on
    {% else %}
        from menu_items
    {% endif %}
)

select
    menu,
    -- The letter keeps a spreadsheet from reading it as a number.
    'm' || left(
        sha256(string_agg(item_digest, '' order by item_digest)), 15
    ) as menu_digest  -- Changes with the menu's items, their scores and their features.
from keyed
group by menu
