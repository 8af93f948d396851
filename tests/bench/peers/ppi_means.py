"""Each system's mean with its interval, from pandas and ppi_py, a system at a time.

python ppi_means.py TABLE.parquet
"""

import json
import sys

import pandas as pd
from ppi_py import ppi_mean_ci

table = pd.read_parquet(sys.argv[1], columns=["generator", "judge", "mos"])
answers = {}
for system, items in table.groupby("generator"):
    judge, score = items.judge.to_numpy(), items.mos.to_numpy()
    is_rated = items.mos.notna().to_numpy()
    [low], [high] = ppi_mean_ci(score[is_rated], judge[is_rated], judge[~is_rated], alpha=0.05)
    answers[system] = [(low + high) / 2, (high - low) / 3.92]
print(json.dumps(answers))
