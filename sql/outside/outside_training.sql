-- One row per fit and item that it trains on. Filter on draw: the rows are made on demand.
-- key: draw, menu, item_index
-- when: fits_listed
with listed as (
    select
        0 as draw,
        'pool' as menu,
        indexed_items.item_id,
        indexed_items.weight
    from indexed_items
    cross join counts
    where indexed_items.item_index < counts.n_pool_items
    {% if has.menus and has.run %}
        union all
        select
            0 as draw,
            menu,
            item_id,
            weight
        from menu_items
    {% endif %}
    {% if has.menus and has.draws %}
        union all
        select
            draw,
            menu,
            item_id,
            null as weight
        from draw_menu_items
    {% endif %}
    {% if has.resplit %}
        union all
        select
            draws.draw,
            'pool' as menu,
            indexed_items.item_id,
            null as weight
        from draws
        cross join indexed_items
        anti join draw_held_groups
            on
                draws.draw = draw_held_groups.draw
                and indexed_items.group_index = draw_held_groups.group_index
    {% endif %}
)

select
    listed.draw,
    listed.menu,
    outside_fits.menu_rank,
    indexed_items.item_index,
    listed.item_id,
    coalesce(listed.weight, indexed_items.weight)
    {% if has.draws and has.adaptive_policies %}
        * coalesce(draw_picks.precision_weight, 1)
    {% endif %}
        as weight  -- The item's weight in this fit.
from listed
inner join outside_fits on listed.draw = outside_fits.draw and listed.menu = outside_fits.menu
inner join indexed_items on listed.item_id = indexed_items.item_id
{% if has.draws and has.adaptive_policies %}
    left join draw_picks
        on
            listed.draw = draw_picks.draw
            and outside_fits.menu_rank = draw_picks.menu_rank
            and indexed_items.item_index = draw_picks.item_index
{% endif %}
