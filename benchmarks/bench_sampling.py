"""A million rows of ALARM beside bnlearn and pyAgrum, and whether each sampler's error bars hold."""

import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyagrum

import probcore as pc
from benchmarks.bnlearn import has_bnlearn, time_bnlearn
from benchmarks.harness import REFERENCE_DATA, Row, seconds, versus

ROWS = 1_000_000
NETWORKS = (
    "asia",
    "sachs",
    "child",
    "alarm",
    "insurance",
    "hailfinder",
    "hepar2",
    "win95pts",
    "andes",
    "pigs",
)
QUESTIONS_EACH = 6
DRAWS = 10_000


def rows() -> Iterator[Row]:
    if not (REFERENCE_DATA / "networks").is_dir():
        yield Row("sampling", "not run: the reference networks are absent")
        return
    yield _speed()
    yield from _accuracy()


def _speed() -> Row:
    path = REFERENCE_DATA / "networks" / "alarm.bif"
    net = pc.read_network(path)
    exact = net.posteriors()
    first = {name: net[name].states[0] for name in sorted(net.nodes)}

    def check(shares: list[float]) -> None:
        np.testing.assert_allclose(shares, [exact[name][state] for name, state in first.items()], atol=0.003)

    drawn = net.sample(ROWS)
    check([(drawn[name] == state).mean() for name, state in first.items()])
    theirs = pyagrum.loadBN(str(path))
    generator, start = pyagrum.BNDatabaseGenerator(theirs), time.perf_counter()
    generator.drawSamples(ROWS)
    peers = {"pyAgrum": time.perf_counter() - start}
    if has_bnlearn():
        names = ", ".join(f'"{name}"' for name in first)
        peers["bnlearn"], shares = time_bnlearn(
            f"rbn(net, {ROWS})",
            setup=f'net <- read.bif("{path}")',
            answer=f"sapply(result[c({names})], function(column) mean(as.integer(column) == 1))",
        )
        check(shares)
    return versus("sample 1M rows of ALARM", seconds(lambda: net.sample(ROWS)), peers, 2)


def _questions() -> Iterator[tuple[pc.BayesNet, dict[str, str]]]:
    """Up to five leaves of a sampled case are observed."""
    rng = np.random.default_rng(0)
    for name in NETWORKS:
        net = pc.read_network(REFERENCE_DATA / "networks" / f"{name}.bif")
        leaves = [node for node in net.nodes if not net.children(node)]
        for _, case in net.sample(QUESTIONS_EACH).iterrows():
            yield net, case[rng.permutation(leaves)[:5]].to_dict()


def _accuracy() -> Iterator[Row]:
    covered, errors = defaultdict(list), defaultdict(list)
    for seed, (net, evidence) in enumerate(_questions()):
        comparison = pc.networks.sampling.compare_methods(net, evidence, DRAWS, seed)
        exact = np.concatenate([comparison.exact[name] for name in net.nodes])
        uncertain = (exact > 1e-9) & (exact < 1 - 1e-9)
        for method, estimate in comparison.estimates.items():
            if not estimate.doubt:
                table = estimate.to_frame()
                covered[method].append(((table["low"] <= exact) & (exact <= table["high"]))[uncertain].mean())
                errors[method].append(comparison.largest_errors[method])
    for method, coverage in covered.items():
        yield Row(
            f"{method}, {DRAWS:,} draws",
            f"passes its own checks on {len(coverage)} of {len(NETWORKS) * QUESTIONS_EACH} questions; there, "
            f"95% intervals cover {np.mean(coverage):.1%} and the largest error is {max(errors[method]):.3f}",
        )
