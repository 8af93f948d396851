"""Uniform against balanced menus over new holdouts, in scikit-learn on two workers.

python sklearn_policies.py TABLE.csv DRAWS ITEMS
"""

import json
import sys

import numpy as np
import pandas as pd
from design import means, with_indicators
from joblib import Parallel, delayed
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupShuffleSplit


def draw(x, y, category, pool, held, n_items, seed):
    order = np.random.default_rng(seed).permutation(pool)
    codes, n_categories = category[order], category.max() + 1
    balanced = [order[codes == c][: n_items // n_categories] for c in range(n_categories)]
    held_x, held_y = x[held], y[held]
    return [
        np.mean((LinearRegression().fit(x[rows], y[rows]).predict(held_x) - held_y) ** 2)
        for rows in (order[:n_items], np.concatenate(balanced))
    ]


table = pd.read_csv(sys.argv[1])
n_draws, n_items = map(int, sys.argv[2:])
x, y, category = with_indicators(table), table.mos.to_numpy(), pd.factorize(table.generator)[0]
splitter = GroupShuffleSplit(n_draws, test_size=0.2, random_state=0)
losses = Parallel(n_jobs=2)(
    delayed(draw)(x, y, category, pool, held, n_items, seed)
    for seed, (pool, held) in enumerate(splitter.split(x, groups=pd.factorize(table.prompt)[0]))
)
uniform, balanced = np.transpose(losses)
menus = ["uniform", "balanced", "balanced - uniform"]
print(json.dumps(means(menus, [uniform, balanced, balanced - uniform])))
