-- One row per menu and held category: how well predictions track scores within the category.
-- key: menu, category
{% set grain = "menu, category" %}
{% include "shared/correlations.sql" %}
