-- One row per item, with each feature under the name that the study gives it.
-- key: item_id
select
    {% for feature in features %}
        {{ feature.column }} as {{ feature.label }},
    {% endfor %}
    {% if has.embedding %}
        embedding,
    {% endif %}
    item_id
from items
