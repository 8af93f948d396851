"""A learning curve over new holdouts, from scikit-learn's learning_curve on two workers.

python sklearn_curve.py TABLE.csv DRAWS BUDGET...
"""

import json
import sys

import pandas as pd
from design import means, with_indicators
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupShuffleSplit, learning_curve

table = pd.read_csv(sys.argv[1])
n_draws, *budgets = map(int, sys.argv[2:])
groups, prompts = pd.factorize(table.prompt)
_, _, scores = learning_curve(
    LinearRegression(),
    with_indicators(table),
    table.mos.to_numpy(),
    groups=groups,
    # learning_curve counts items, so take as many as a budget of groups holds on average.
    train_sizes=[round(budget * len(table) / len(prompts)) for budget in budgets],
    cv=GroupShuffleSplit(n_draws, test_size=0.2, random_state=0),
    scoring="neg_mean_squared_error",
    shuffle=True,
    random_state=0,
    n_jobs=2,
)
print(json.dumps(means([f"groups_{budget}" for budget in budgets], -scores)))
