"""`python -m benchmarks [name ...]` runs the `rows()` of each bench_<name>.py and prints Markdown."""

import importlib
import sys
from pathlib import Path

everything = sorted(file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py"))
for name in sys.argv[1:] or everything:
    print(f"\n### {name}\n\n| job | probcore | peers | target | met |\n|---|---|---|---|---|", flush=True)
    for row in importlib.import_module(f"benchmarks.bench_{name}").rows():
        met = "" if row.met is None else "yes" if row.met else "**no**"
        print(f"| {row.job} | {row.ours} | {row.peers} | {row.target} | {met} |", flush=True)
