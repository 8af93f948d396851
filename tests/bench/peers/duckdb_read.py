"""Read every column of a CSV file of candidates into DuckDB: python duckdb_read.py TABLE.csv"""

import json
import sys

import duckdb

duckdb.read_csv(sys.argv[1]).create("candidates")
print(json.dumps({"candidates": len(duckdb.table("candidates"))}))
