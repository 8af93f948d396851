-- One row per draw, menu and item that it trains on. Filter on draw: the rows are made on demand.
-- key: draw, menu, item_id
-- when: menus
{% if has.budgets %}
    select
        queued.draw,
        menus.menu,
        indexed_items.item_id
    from (
        select
            *,
            'groups' as queue
        from draw_group_queues
    ) as queued
    inner join menus on {{ is_in_menu("queued") }}
    inner join indexed_items on queued.group_index = indexed_items.group_index
    {% if has.policies %}union all{% endif %}
{% endif %}
{% if has.sql_policies %}
    select
        draw_policy_queues.draw,
        menus.menu,
        indexed_items.item_id
    from draw_policy_queues
    inner join menus on {{ is_in_menu("draw_policy_queues") }}
    inner join indexed_items on draw_policy_queues.item_index = indexed_items.item_index
    {% if has.adaptive_policies %}union all{% endif %}
{% endif %}
{% if has.adaptive_policies %}
    select
        draw_picks.draw,
        menus.menu,
        indexed_items.item_id
    from draw_picks
    inner join menus on draw_picks.menu_rank = menus.menu_rank
    inner join indexed_items on draw_picks.item_index = indexed_items.item_index
{% endif %}
