-- One row per menu: how well its predictions track the held scores.
-- key: menu
-- result: yes
{% set grain = "menu" %}
{% include "shared/correlations.sql" %}
