-- One row per fitted menu and category: its intercept, and the slopes side by side.
-- key: menu, category
-- stored: every prediction reads it.
with slopes as (
    select
        menu,
        {% for feature in features if not feature.is_categorical %}
            max(estimate) filter (where feature = {{ feature.name }}) as {{ feature.column }},
        {% endfor %}
        {% if has.embedding %}
            list(estimate order by term_rank) filter (where feature = 'embedding') as embedding,
        {% endif %}
        max(estimate) filter (where feature = 'intercept') as intercept
    from coefficients
    group by menu
)

select
    slopes.menu,
    categories.category,
    {% for feature in features if not feature.is_categorical %}
        slopes.{{ feature.column }},
    {% endfor %}
    {% if has.embedding %}
        slopes.embedding,
    {% endif %}
    slopes.intercept
    + coalesce(coefficients.estimate, 0) as intercept  -- Prediction when every feature is 0.
from slopes
cross join categories
left join coefficients
    on
        slopes.menu = coefficients.menu
        and categories.category = coefficients.level
        and coefficients.feature = 'category'
