"""Exact inference beside pyAgrum and pgmpy."""

import itertools
import tracemalloc
from collections.abc import Generator, Iterator

import numpy as np
import pyagrum
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

import probcore as pc
from benchmarks.harness import REFERENCE_DATA, Row, seconds, versus

NETWORKS = REFERENCE_DATA / "networks"
AGREEMENT = 1e-6
TARGET = "DIFFN_SEV"


def rows() -> Iterator[Row]:
    if not NETWORKS.is_dir():
        yield Row("exact inference", "not run: the reference networks are absent")
        return
    gaps = []
    for name in "alarm", "hepar2", "win95pts", "andes", "pigs":
        gaps.append((yield from all_posteriors(name)))
    gaps.append((yield from one_posterior()))
    yield Row(
        "posteriors: largest gap from a peer", f"{max(gaps):.1g}", "", "under 1e-6", max(gaps) < AGREEMENT
    )


def findings(net: pc.BayesNet, count: int, seed: int) -> dict[str, str]:
    """Some leaves of one sampled case, as symptoms are."""
    leaves = [name for name in net.nodes if not net.children(name)]
    case = net.sample(1, seed=seed).iloc[0]
    return {
        str(name): case[name] for name in np.random.default_rng(seed).choice(leaves, count, replace=False)
    }


def all_posteriors(name: str) -> Generator[Row, None, float]:
    path = NETWORKS / f"{name}.bif"
    net, model = pc.read_network(path), pyagrum.loadBN(str(path))
    cases, engine = [findings(net, 5, seed) for seed in range(5)], pyagrum.LazyPropagation(model)

    def ours(net: pc.BayesNet, evidence: dict[str, str]) -> list[np.ndarray]:
        return list(net.posteriors(evidence).arrays.values())

    def theirs(engine: pyagrum.LazyPropagation, evidence: dict[str, str]) -> list[pyagrum.Tensor]:
        engine.setEvidence(evidence)
        engine.makeInference()
        return [engine.posterior(node) for node in net.nodes]

    gap = max(
        np.abs(mine - other.toarray()).max()
        for evidence in cases
        for mine, other in zip(ours(net, evidence), theirs(engine, evidence), strict=True)
    )
    yield versus(
        f"all posteriors after an evidence change, {name}",
        seconds(lambda: [ours(net, evidence) for evidence in cases]) / len(cases),
        {"pyAgrum": seconds(lambda: [theirs(engine, evidence) for evidence in cases]) / len(cases)},
        2,
    )
    unplanned = [net.with_nodes([]) for _ in range(6)]
    yield versus(
        f"first query, planning included, {name}",
        seconds(lambda: ours(unplanned.pop(), cases[0])),
        {"pyAgrum": seconds(lambda: theirs(pyagrum.LazyPropagation(model), cases[0]))},
        1,
    )
    return float(gap)


def one_posterior() -> Generator[Row, None, float]:
    path = NETWORKS / "munin1.bif"
    net, engine = pc.read_network(path), VariableElimination(BIFReader(str(path)).get_model())
    cases = [findings(net, count, seed) for count, seed in itertools.product((1, 3, 5, 8), range(3))]

    def ours() -> list[np.ndarray]:
        return [np.array(list(net.posteriors(evidence)[TARGET].values())) for evidence in cases]

    def theirs() -> list[np.ndarray]:
        return [engine.query([TARGET], evidence, show_progress=False).values for evidence in cases]

    job = "one posterior on munin1, given 1 to 8 findings"
    yield versus(job, seconds(ours, 3) / len(cases), {"pgmpy": seconds(theirs, 3) / len(cases)}, 1)
    tracemalloc.start()
    answers = ours()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Row("the same: peak allocation", f"{peak:.0f} MB", "", "under 500 MB", peak < 500)
    return float(np.abs(np.subtract(answers, theirs())).max())
