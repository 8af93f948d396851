"""Both studies in plain pandas, hashlib and statsmodels.

python pandas_studies.py TABLE SMALLER_BUDGET LARGER_BUDGET ITEMS
"""

import hashlib
import json
import sys

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

path = sys.argv[1]
smaller, larger, n_items = map(int, sys.argv[2:])
table = pd.read_csv(path) if path.endswith(".csv") else pd.read_parquet(path)
table["words"] = table.prompt.map(lambda text: len(text.split()))
formula = (
    "mos ~ C(generator) + guidance + np.log1p(iterations) + np.log(width * height)"
    " + np.log1p(words) + np.log(width / height)"
) + "".join(f" + {column}" for column in table if column.startswith("extra_"))


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


prompts = sorted(table.prompt.unique(), key=lambda prompt: digest("budget20261107:" + prompt))
table["group"] = table.prompt.map({prompt: rank for rank, prompt in enumerate(prompts)})
is_pool = table.group < len(prompts) * 4 // 5
pool, held = table[is_pool], table[~is_pool]
pool = pool.assign(key=("allocation20261108:" + pool.name).map(digest)).sort_values("key")
menus = {
    f"groups_{smaller}": pool[pool.group < smaller],
    f"groups_{larger}": pool[pool.group < larger],
    "uniform": pool.head(n_items),
    "balanced": pool.groupby("generator").head(n_items // pool.generator.nunique()),
}

answers, errors = {}, {}
for menu, rows in menus.items():
    errors[menu] = smf.ols(formula, rows).fit().predict(held) - held.mos
    squared = errors[menu] ** 2
    answers[f"{menu} mse"] = squared.mean()
    answers[f"{menu} mae"] = errors[menu].abs().mean()
    answers[f"{menu} equal_category_mse"] = squared.groupby(held.generator).mean().mean()


def contrast(name, differences, **covariance):
    fit = smf.ols("d ~ 1", differences.to_frame("d")).fit(use_t=True, **covariance)
    low, high = fit.conf_int().iloc[0]
    found = {"estimate": fit.params.iloc[0], "se": fit.bse.iloc[0], "ci_low": low, "ci_high": high}
    answers.update({f"{name} {key}": value for key, value in found.items()})


for name, loss in {"squared": np.square, "absolute": np.abs}.items():
    contrast(
        f"groups_{larger} {name} item",
        loss(errors[f"groups_{larger}"]) - loss(errors[f"groups_{smaller}"]),
        cov_type="cluster",
        cov_kwds={"groups": pd.factorize(held.group)[0]},
    )
change = errors["balanced"] ** 2 - errors["uniform"] ** 2
contrast("balanced squared category", change.groupby(held.generator).mean(), cov_type="HC3")
print(json.dumps(answers))
