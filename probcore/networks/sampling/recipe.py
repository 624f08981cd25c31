"""What a draw follows: the product that a network stands for, and each node's table."""

import numpy as np
import pandas as pd

from probcore.networks.model import BayesNet
from probcore.results import labelled_frame, repeatable


def factorisation(net: BayesNet) -> dict[str, str]:
    """Each node's term in the joint probability, such as "P(C | A, B)", in the order of drawing."""
    given = {name: f" | {', '.join(parents)}" if parents else "" for name, parents in net.parents.items()}
    return {name: f"P({name}{given[name]})" for name in net.order}


@repeatable
def node_table(net: BayesNet, name: str) -> pd.DataFrame:
    """A row for each combination of the parents' states, and a column for each of the node's own."""
    node = net[name]
    rows = node.table.reshape(-1, len(node.states))
    places = np.indices(node.table.shape[:-1]).reshape(len(node.parents), len(rows))
    given = {
        parent: pd.Categorical.from_codes(codes, net[parent].states)
        for parent, codes in zip(node.parents, places, strict=True)
    }
    return labelled_frame(given, {f"P({state})": rows[:, k] for k, state in enumerate(node.states)})
