"""A ridge learning curve on one holdout, from StandardScaler and Ridge on two workers.

    python sklearn_ridge.py TABLE.parquet PENALTY DRAWS BUDGET...

Draw 0 is the published ordering, whose losses can be compared exactly.
"""

import hashlib
import json
import sys

import numpy as np
import pandas as pd
from design import features, means
from joblib import Parallel, delayed
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler


def errors(x, y, category, rows, held, penalty):
    """Fit with free category intercepts, by taking category means out before the ridge."""
    scaler = StandardScaler(copy=False)
    train, codes = scaler.fit_transform(x[rows]), category[rows]
    shares = np.eye(category.max() + 1)[codes] / np.bincount(codes)[codes, None]
    x_means, y_means = shares.T @ train, shares.T @ y[rows]
    train -= x_means[codes]
    ridge = Ridge(penalty, fit_intercept=False, copy_X=False).fit(train, y[rows] - y_means[codes])
    intercepts = y_means - ridge.predict(x_means)
    return ridge.predict(scaler.transform(x[held])) + intercepts[category[held]] - y[held]


def draw(x, y, category, group, budgets, penalty, seed):
    place = np.arange(group.max() + 1)
    n_pool = len(place) * 4 // 5
    if seed:
        np.random.default_rng(seed).shuffle(place[:n_pool])
    return [
        np.mean(errors(x, y, category, place[group] < budget, group >= n_pool, penalty) ** 2)
        for budget in budgets
    ]


table = pd.read_parquet(sys.argv[1])
penalty, n_draws, *budgets = map(int, sys.argv[2:])
prompts = sorted(
    table.prompt.unique(), key=lambda p: hashlib.sha256(f"budget20261107:{p}".encode()).digest()
)
group = table.prompt.map({prompt: rank for rank, prompt in enumerate(prompts)}).to_numpy()
x = np.column_stack([features(table), np.stack(table.embedding)])
y, category = table.mos.to_numpy(), pd.factorize(table.generator)[0]
published, *draws = Parallel(n_jobs=2)(
    delayed(draw)(x, y, category, group, budgets, penalty, seed) for seed in range(n_draws + 1)
)
menus = [f"groups_{budget}" for budget in budgets]
exact = {f"{menu} mse": loss for menu, loss in zip(menus, published, strict=True)}
print(json.dumps(exact | means(menus, np.transpose(draws))))
