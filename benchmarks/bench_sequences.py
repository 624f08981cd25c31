"""Baum-Welch beside hmmlearn, and the accuracy of hidden states."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from hmmlearn import hmm

import probcore as pc
from benchmarks.harness import REFERENCE_DATA, Row, seconds, versus
from probcore import phrases
from probcore.sequences import Categorical, Gaussian

STEPS, SIZE, STATES = 10, 200_000, 3
# Zucchini and MacDonald (2009), by number of states.
EARTHQUAKES = {2: -341.8787, 3: -328.5275}


def rows() -> Iterator[Row]:
    for family in ("categorical", "gaussian"):
        yield em_steps(family, sequences=1)
        yield em_steps(family, sequences=10_000)
    yield from earthquakes()
    yield from regimes_found()


def em_steps(family: str, sequences: int) -> Row:
    rng = np.random.default_rng(0)
    hidden, lengths = rng.integers(STATES, size=SIZE // 10).repeat(10), [SIZE // sequences] * sequences
    initial, transition = np.full(STATES, 1 / STATES), 0.7 * np.eye(STATES) + 0.3 / STATES
    shares, means = rng.dirichlet(np.ones(6), STATES), np.arange(STATES) + 0.3
    is_label = family == "categorical"
    values = hidden + (rng.integers(4, size=SIZE) if is_label else rng.normal(size=SIZE))
    model = pc.HMM(
        initial,
        transition,
        Categorical(tuple("012345"), shares) if is_label else Gaussian(means, np.ones(STATES)),
    )

    def theirs() -> hmm.BaseHMM:
        # "scaling" is the faster of hmmlearn's two implementations, and not its default.
        options = {"n_iter": STEPS, "tol": -np.inf, "init_params": "", "implementation": "scaling"}
        if is_label:
            peer = hmm.CategoricalHMM(STATES, **options)
            peer.emissionprob_ = shares
        else:
            peer = hmm.GaussianHMM(STATES, covars_prior=0, **options)
            peer.means_, peer.covars_ = means[:, None], np.ones((STATES, 1))
        peer.startprob_, peer.transmat_ = initial, transition
        return peer.fit(values[:, None], lengths)

    np.testing.assert_allclose(
        model.improve(values, STEPS, lengths).transition, theirs().transmat_, atol=1e-7
    )
    job = f"ten HMM EM steps, 200k {family} observations, {phrases.counted(sequences, 'sequence')}"
    peer_time = seconds(theirs, repeats=5 if sequences == 1 else 1)
    return versus(job, seconds(lambda: model.improve(values, STEPS, lengths)), {"hmmlearn": peer_time}, 2)


def earthquakes() -> Iterator[Row]:
    if not (file := REFERENCE_DATA / "test_only" / "earthquakes.csv").exists():
        yield Row("earthquake log-likelihoods", "not run: the reference data is absent")
        return
    for states, published in EARTHQUAKES.items():
        ours = pc.HMM.fit(pd.read_csv(file)["earthquakes"], states, "poisson").log_likelihood
        job = f"earthquakes, {states} Poisson states: log-likelihood"
        yield Row(job, f"{ours:.4f}", f"published {published}", "within 5e-5", abs(ours - published) < 5e-5)


def regimes_found(series: int = 20, size: int = 500) -> Iterator[Row]:
    rng = np.random.default_rng(1)

    def switching() -> np.ndarray:
        return (rng.random(size) < 0.05).cumsum() % 2

    designs = {
        "independent normal values": (1, lambda: rng.normal(size=size)),
        "independent lognormal values": (1, lambda: rng.lognormal(size=size)),
        "two levels, 2 sd apart": (2, lambda: 2 * switching() + rng.normal(size=size)),
        "two Poisson rates, 2 and 6": (2, lambda: rng.poisson(2 + 4 * switching())),
    }
    for name, (states, draw) in designs.items():
        right = sum(pc.HMM.fit(draw()).states == states for _ in range(series))
        yield Row(f"right number of states, {size} steps of {name}", f"{right} of {series}")
