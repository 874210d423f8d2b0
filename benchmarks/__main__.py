"""`python -m benchmarks [PART ...]` runs the named parts, or all of them."""

import importlib
import os
import sys
import sysconfig

PARTS = [
    "first_day",
    "lessons",
    "diagnosis",
    "sliders",
    "extension",
    "grids",
    "own_data",
    "stan",
    "commands",
    "grading",
    "plain_course",
    "stan_grading",
    "scale",
    "marking",
]

os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
for part in sys.argv[1:] or PARTS:
    if part not in PARTS:
        sys.exit(f"Choose from {', '.join(PARTS)}.")
    print(f"\n## {part}", flush=True)
    for line in importlib.import_module(f"benchmarks.{part}").measure():
        print(line, flush=True)
