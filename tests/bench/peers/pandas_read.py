"""Read a CSV file of candidates into pandas: python pandas_read.py TABLE.csv"""

import json
import sys

import pandas as pd

print(json.dumps({"candidates": len(pd.read_csv(sys.argv[1]))}))
