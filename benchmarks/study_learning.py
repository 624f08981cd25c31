"""`python -m benchmarks.study_learning [network ...]`: our learner and MIIC against the true graphs."""

import sys

from benchmarks.bench_learning import NETWORKS, disguised_sample, distances, our_distance

# These are slow, so they get one sample.
LARGE = ("andes", "munin1")
TOO_SLOW_FOR_MIIC = ("pigs",)

if __name__ == "__main__":
    print("| network | samples | probcore | MIIC |\n|---|---|---|---|")
    for name in sys.argv[1:] or sorted(file.stem for file in NETWORKS.glob("*.bif")):
        if name in TOO_SLOW_FOR_MIIC:
            print(f"| {name} | 1 | {our_distance(*disguised_sample(name, 0)):.1f} | not run |", flush=True)
            continue
        seeds = range(1 if name in LARGE else 5)
        ours, theirs = distances(name, seeds)
        print(f"| {name} | {len(seeds)} | {ours:.1f} | {theirs:.1f} |", flush=True)
