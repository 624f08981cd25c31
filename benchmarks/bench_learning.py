"""Structure learning beside pyAgrum and bnlearn: speed on ALARM, and distance from the true graphs."""

import statistics
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyagrum as gum

import probcore as pc
from benchmarks.bnlearn import has_bnlearn, time_bnlearn
from benchmarks.harness import REFERENCE_DATA, Row, seconds, versus, within
from probcore.networks.learning import structural_distance

NETWORKS = REFERENCE_DATA / "networks"
TARGETS = ("alarm", "insurance", "hepar2")


def disguised_sample(name: str, seed: int) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """5,000 rows and the true arcs. Columns are shuffled and renamed, so that no order helps."""
    net = pc.read_network(NETWORKS / f"{name}.bif")
    shuffled = np.random.default_rng(seed).permutation(net.nodes).tolist()
    alias = {node: f"v{place:03}" for place, node in enumerate(shuffled)}
    rows = net.sample(5_000, seed=seed)
    frame = pd.DataFrame({alias[node]: "s" + rows[node].cat.codes.astype(str) for node in shuffled})
    return frame, [(alias[a], alias[b]) for a, b in net.arcs]


def their_arcs(learner: gum.BNLearner) -> list[tuple[str, str]]:
    return [(learner.nameFromId(a), learner.nameFromId(b)) for a, b in learner.learnDAG().arcs()]


def our_distance(frame: pd.DataFrame, truth: Sequence[tuple[str, str]]) -> int:
    return structural_distance(truth, pc.learn_network(frame, columns=list(frame)).arcs)


def distances(name: str, seeds: Sequence[int]) -> tuple[float, float]:
    """The mean structural Hamming distance of the default learner, and of MIIC, on the same rows."""
    ours, theirs = [], []
    for seed in seeds:
        frame, truth = disguised_sample(name, seed)
        ours.append(our_distance(frame, truth))
        miic = gum.BNLearner(frame)
        miic.useMIIC()
        theirs.append(structural_distance(truth, their_arcs(miic)))
    return statistics.mean(ours), statistics.mean(theirs)


def rows() -> Iterator[Row]:
    if not NETWORKS.is_dir():
        yield Row("structure learning", "not run: the reference networks are absent")
        return
    yield from speed_rows()
    ratios = []
    for name in TARGETS:
        ours, theirs = distances(name, range(5))
        ratios.append(ours / theirs)
        yield Row(
            f"structural Hamming distance, {name}, mean of 5 samples", f"{ours:.1f}", f"MIIC {theirs:.1f}"
        )
    ratio = statistics.geometric_mean(ratios)
    yield Row(
        "the same, as a share of MIIC's (geometric mean)", f"{ratio:.2f}", "", "at most 0.8", ratio <= 0.8
    )


def speed_rows() -> Iterator[Row]:
    frame, _ = disguised_sample("alarm", 0)
    data, rival = pc.Dataset(frame), gum.BNLearner(frame)
    rival.useGreedyHillClimbing()
    rival.useScoreBIC()
    rival.useNoPrior()

    def climb() -> pc.BayesNet:
        return pc.learn_network(data, method="hill_climbing")

    def bic(arcs: Sequence[tuple[str, str]]) -> float:
        return sum(rival.score(name, [a for a, b in arcs if b == name]) for name in frame) * np.log(2)

    times, scores = {"pyAgrum": seconds(rival.learnDAG)}, {"pyAgrum": bic(their_arcs(rival))}
    if has_bnlearn():
        times["bnlearn"], (scores["bnlearn"],) = time_bnlearn("hc(d)", frame, answer="score(result, d)")
    yield versus("hill climbing, ALARM, 5,000 rows (ours also fits the tables)", seconds(climb), times, 2)
    # Climbs part ways at ties between equivalent moves, so equal answers means equally good graphs.
    ours, listed = bic(climb().arcs), "; ".join(f"{name} {score:,.0f}" for name, score in scores.items())
    yield Row(
        "BIC of the graph climbed to",
        f"{ours:,.0f}",
        listed,
        "within 1%",
        ours >= 1.01 * max(scores.values()),
    )
    yield within("default learner, ALARM, 5,000 rows", seconds(lambda: pc.learn_network(data), 3), 5)
