"""Rows drawn from a network: independent of each other and exactly from the posterior, or refused."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from probcore.errors import ProbcoreError
from probcore.networks.model import BayesNet, Evidence
from probcore.networks.sampling.draws import Codes, draw_from_cliques, start_drawing
from probcore.networks.sampling.question import Question
from probcore.results import repeatable

_CELLS_PER_BATCH = 10_000_000
_MOST_CELLS_TRIED = 1_000_000_000


@repeatable
def sample(net: BayesNet, n: int, seed: int = 0, evidence: Evidence | None = None) -> pd.DataFrame:
    """`n` rows of labels, a categorical column per node. Every row agrees with `evidence`."""
    return as_labels(sample_codes(net, n, seed, evidence), {name: net[name].states for name in net.nodes})


def sample_codes(net: BayesNet, n: int, seed: int = 0, evidence: Evidence | None = None) -> Codes:
    """The rows of `sample`, as each node's places in its `states`."""
    rng = start_drawing(n, len(net.nodes), seed)
    question = Question(net, evidence)
    question.require_possible()
    return exact_draws(question, n, rng)


def as_labels(codes: Codes, states: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    columns = {
        name: pd.Categorical.from_codes(codes[name], list(labels), validate=False)
        for name, labels in states.items()
    }
    return pd.DataFrame(columns, copy=False)


def exact_draws(question: Question, n: int, rng: np.random.Generator) -> Codes:
    if question.tree.fits:
        ancestors = draw_from_cliques(question.tree.calibrate(), n, rng)
    else:
        ancestors = _accept_by_weight(question, n, rng)
    codes = question.forward(ancestors | question.clamped(n), n, rng)
    return {name: codes[name] for name in question.net.nodes}


def _accept_by_weight(question: Question, n: int, rng: np.random.Generator) -> Codes:
    """Keep each likelihood-weighted draw with probability its weight over the highest weight possible."""
    size = max(_CELLS_PER_BATCH // len(question.ancestors), 1)
    batches, accepted = [], 0
    while accepted < n:
        codes = question.forward(question.clamped(size), size, rng, question.ancestors)
        kept = rng.random(size) < np.exp(question.log_weights(codes, size) - question.highest_log_weight)
        batches.append({name: column[kept] for name, column in codes.items()})
        accepted += int(kept.sum())
        within_reach = accepted * _MOST_CELLS_TRIED // (len(batches) * _CELLS_PER_BATCH)
        if within_reach < n:
            raise ProbcoreError(
                f"{question.tree.need} Drawing rows and discarding those that miss the evidence would keep "
                f"{accepted:,} in {len(batches) * size:,}, too few. Ask for fewer rows, or clear evidence."
            )
    return {name: np.concatenate([batch[name] for batch in batches])[:n] for name in batches[0]}
