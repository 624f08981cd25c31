"""Rows drawn from a network."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from probcore.networks.model import BayesNet
from probcore.networks.sampling.draws import draw_states
from probcore.results import repeatable


def sample_codes(
    net: BayesNet, n: int, seed: int = 0, evidence: Mapping[str, str] | None = None
) -> dict[str, np.ndarray]:
    """The rows of `sample`, as each node's places in its `states`."""
    if evidence:
        raise NotImplementedError
    rng = np.random.default_rng(seed)
    codes: dict[str, np.ndarray] = {}
    for name in net.order:
        node = net[name]
        codes[name] = draw_states(node.table, [codes[parent] for parent in node.parents], n, rng)
    return {name: codes[name] for name in net.nodes}


@repeatable
def sample(net: BayesNet, n: int, seed: int = 0, evidence: Mapping[str, str] | None = None) -> pd.DataFrame:
    codes = sample_codes(net, n, seed, evidence)
    columns = {
        name: pd.Categorical.from_codes(codes[name], net[name].states, validate=False) for name in codes
    }
    return pd.DataFrame(columns, copy=False)
