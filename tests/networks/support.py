"""Small random networks, and their answers by enumeration."""

import itertools
import math

import numpy as np

import probcore as pc
from probcore.networks import BayesNet, Node
from tests.support import CASES

REFERENCE_NETWORKS = [
    "asia", "cancer", "sachs", "child", "alarm", "insurance",
    "hepar2", "hailfinder", "win95pts", "andes", "pigs",
]  # fmt: skip


def case(name):
    return pc.read_network(CASES / name)


def random_network(seed, most_nodes=7, zeros=0.15):
    """Declared out of order, with some impossible states and some nodes of one state."""
    rng = np.random.default_rng(seed)
    sizes = rng.choice([1, 2, 2, 2, 3, 3], rng.integers(3, most_nodes + 1))
    nodes = []
    for index, size in enumerate(sizes):
        parents = [parent for parent in rng.permutation(index) if rng.random() < 0.45]
        table = rng.random((*sizes[parents], size)) + 0.05
        table *= (rng.random(table.shape) > zeros) | (table == table.max(-1, keepdims=True))
        table /= table.sum(-1, keepdims=True)
        nodes.append(Node(f"n{index}", tuple("abc"[:size]), tuple(f"n{p}" for p in parents), table))
    return BayesNet(nodes[index] for index in rng.permutation(len(nodes)))


def random_evidence(net, seed):
    rng = np.random.default_rng(seed)
    return {name: str(rng.choice(net[name].states)) for name in net.nodes[2:] if rng.random() < 0.4}


def enumerated(net, evidence):
    """P(every node, evidence), with an axis per node."""
    table = np.zeros([len(net[name].states) for name in net.nodes])
    for place in itertools.product(*map(range, table.shape)):
        at = dict(zip(net.nodes, place, strict=True))
        if all(net[name].states[at[name]] == state for name, state in evidence.items()):
            table[place] = math.prod(net[n].table[tuple(at[m] for m in net[n].family)] for n in net.nodes)
    return table


def margin(net, table, names):
    return np.einsum(table, range(table.ndim), [net.nodes.index(name) for name in names]) / table.sum()


def grid(side, seed=0):
    """Binary nodes, each a child of its left and upper neighbours."""
    rng, nodes = np.random.default_rng(seed), []
    for row, column in itertools.product(range(side), repeat=2):
        parents = tuple(f"{r}_{c}" for r, c in ((row - 1, column), (row, column - 1)) if min(r, c) >= 0)
        nodes.append(Node(f"{row}_{column}", ("a", "b"), parents, rng.dirichlet([2, 2], (2,) * len(parents))))
    return BayesNet(nodes)
