-- One row per menu of the published ordering and held item: what the user's own model predicts.
-- key: menu, item_id
-- when: outside
{% if has.estimator %}
    select
        menus.menu,
        model_predictions.item_id,
        model_predictions.prediction,
        cast(null as varchar) as menu_digest
    from model_predictions
    inner join menus on model_predictions.menu_rank = menus.menu_rank
    where model_predictions.draw = 0
{% else %}
    select
        menu,
        item_id,
        prediction,
        menu_digest
    from given_predictions
    where draw = 0 and menu != 'pool'
{% endif %}
