"""`python -m benchmarks.study_learning [network ...]`: our learner and MIIC against the true graphs."""

import sys

from benchmarks.bench_learning import NETWORKS, distances

# These take minutes a sample, so they get one.
LARGE = ("andes", "munin1", "pigs")

if __name__ == "__main__":
    print("| network | samples | probcore | MIIC |\n|---|---|---|---|")
    for name in sys.argv[1:] or sorted(file.stem for file in NETWORKS.glob("*.bif")):
        seeds = range(1 if name in LARGE else 5)
        ours, theirs = distances(name, seeds)
        print(f"| {name} | {len(seeds)} | {ours:.1f} | {theirs:.1f} |", flush=True)
