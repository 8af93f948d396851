"""A boosted model's learning curve over new holdouts, from learning_curve on two workers.

python sklearn_boosting.py TABLE.csv DRAWS BUDGET...
"""

import json
import sys

import pandas as pd
from design import features, means
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import GroupShuffleSplit, learning_curve

table = pd.read_csv(sys.argv[1])
n_draws, *budgets = map(int, sys.argv[2:])
groups, prompts = pd.factorize(table.prompt)
x = pd.DataFrame(features(table)).add_prefix("x").assign(kind=table.generator.astype("category"))
splits = list(GroupShuffleSplit(n_draws, test_size=0.2, random_state=0).split(x, groups=groups))
sizes = [round(budget * len(table) / len(prompts)) for budget in budgets]
_, _, scores = learning_curve(
    HistGradientBoostingRegressor(random_state=0),
    x,
    table.mos,
    train_sizes=[*sizes, min(len(pool) for pool, _ in splits)],
    cv=splits,
    scoring="neg_mean_squared_error",
    shuffle=True,
    random_state=0,
    n_jobs=2,
)
print(json.dumps(means([*(f"groups_{budget}" for budget in budgets), "pool"], -scores)))
