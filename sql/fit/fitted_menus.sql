-- One row per menu that labelbudget fits: all but those that outside predictions replace.
-- key: menu
select
    menus.menu,
    menus.menu_rank
from menus
{% if has.outside %}
    where menus.menu not in (select outside_predictions.menu from outside_predictions)
{% endif %}
