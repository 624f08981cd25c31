"""The four generators behind one call. Each learns from rows of group codes and draws more of them."""

import importlib
from collections.abc import Sequence

import numpy as np

from probcore.arguments import require_choice
from probcore.networks.learning.cases import Cases
from probcore.results import Progress
from probcore.synthesis.grouping import Grouping

METHODS = {
    "network": "Bayesian network",
    "rbm": "Restricted Boltzmann machine",
    "vae": "Variational autoencoder",
    "gan": "Adversarial network (GAN)",
}
_MOST_RANGES = 16
_MOST_LABELS = 50


def generate(
    real: np.ndarray,
    numeric: Sequence[bool],
    n: int,
    method: str,
    rng: np.random.Generator,
    progress: Progress | None,
) -> np.ndarray:
    """`n` cases like those of `real`, both indexed [column, case]."""
    require_choice(method, "generator", METHODS)
    # More rows can fill finer tables.
    ranges = min(round(real.shape[1] ** (1 / 3)) + 1, _MOST_RANGES)
    groupings = [
        Grouping(values, is_number, ranges if is_number else _MOST_LABELS)
        for values, is_number in zip(real, numeric, strict=True)
    ]
    varying = [i for i, grouping in enumerate(groupings) if grouping.size > 1]
    drawn = np.zeros((len(real), n), np.uint8)
    if varying:
        cases = Cases([groupings[i].size for i in varying], [groupings[i].encode(real[i]) for i in varying])
        # Loaded by name, so that the default does not wait for the libraries of the others.
        generator = importlib.import_module(f"probcore.synthesis.{method}")
        drawn[varying] = generator.draw(cases, n, rng, progress or (lambda done: None))
    values = np.empty(drawn.shape)
    for i, grouping in enumerate(groupings):
        values[i] = grouping.decode(drawn[i], rng)
    return values
