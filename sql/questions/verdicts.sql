-- One row per contrast of squared loss, weighting and kind of interval. A contrast is equivalent
-- only if its whole 95% interval lies within the user's margin; an interval that merely contains
-- zero shows no clear difference. Nor does a difference that is only rounding, and one between two
-- models says nothing about labels.
-- key: scope, menu, weighting
-- result: yes
with intervals as (
    {% for relation in ["contrasts", "draw_contrasts"] if relation == "contrasts" or has.draws %}
        select
            '{{ "fixed menus" if loop.first else "fresh menus" }}' as scope,
            menu,
            baseline,
            weighting,
            estimate,
            ci_low,
            ci_high
        from {{ relation }}
        where loss = 'squared'
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select
    intervals.scope,  -- fixed menus (the published ordering) or fresh menus (the draws).
    intervals.menu,
    intervals.baseline,
    intervals.weighting,
    intervals.estimate,
    intervals.ci_low,
    intervals.ci_high,
    settings.margin,
    case
        {% if has.predictions %}
            when
                (intervals.menu in (select fitted_menus.menu from fitted_menus))
                != (intervals.baseline in (select fitted_menus.menu from fitted_menus))
                and intervals.scope = 'fixed menus'
                then 'different models'
        {% endif %}
        when intervals.ci_low > -settings.margin and intervals.ci_high < settings.margin
            then 'equivalent'
        when abs(intervals.estimate) < 1e-14 * counts.held_variance then 'no clear difference'
        when intervals.ci_high < 0 then 'better'
        when intervals.ci_low > 0 then 'worse'
        else 'no clear difference'
    end as verdict
from intervals
cross join settings
cross join counts
