"""Do a command's work through the Python API, and print the result.

python api_call.py COMMAND '[ARGUMENT, ...]' '{OPTION: VALUE, ...}'
"""

import json
import sys
from pkgutil import resolve_name

import labelbudget

command, arguments, options = sys.argv[1], *map(json.loads, sys.argv[2:])
if "model" in options:
    options["model"] = resolve_name(options["model"])()
if "data" in options:
    import pandas as pd

    options["data"] = pd.read_parquet(options["data"])

if command == "report":
    print(labelbudget.load(*arguments).report(**options))
elif command == "show":
    sys.stdout.writelines(labelbudget.show(*arguments, **options))
else:
    print(getattr(labelbudget, command)(*arguments, **options))
