"""A Bayesian network over labels. It is valid from construction and never changes."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from probcore import networks, phrases
from probcore.errors import ProbcoreError
from probcore.networks.factors import Factor
from probcore.networks.graph import topological_order
from probcore.networks.junction import JunctionTree
from probcore.networks.node import Node, check_names, checked
from probcore.results import repeatable

Evidence = Mapping[str, str]

_WORTH_A_NOTE = 1e-6


class BayesNet:
    def __init__(self, nodes: Iterable[Node], name: str = "network", notes: Iterable[str] = ()) -> None:
        given = list(nodes)
        check_names((node.name for node in given), "nodes")
        if not given:
            raise ProbcoreError("A network needs at least one node.")
        self._nodes = {node.name: node for node in given}
        self.parents: Mapping[str, tuple[str, ...]] = {node.name: tuple(node.parents) for node in given}
        self.nodes = tuple(self._nodes)
        self.arcs = tuple((self[parent].name, node.name) for node in given for parent in node.parents)
        self.order = topological_order(self.parents)
        self.name = str(name)
        self.notes = (*map(str, notes), *self._check_tables())

    def _check_tables(self) -> Iterator[str]:
        rescaled = []
        for name in self.order:
            self._nodes[name], gap = checked(self[name], [self[parent] for parent in self.parents[name]])
            if gap > _WORTH_A_NOTE:
                rescaled.append(name)
        if rescaled:
            yield f"Rows of {phrases.names(rescaled)} were within rounding of 1 and were rescaled to it."

    def __getitem__(self, name: str) -> Node:
        if name not in self._nodes:
            raise ProbcoreError(
                f"The network has no node {phrases.quoted(name)}. It has {phrases.names(self.nodes, 12)}."
            )
        return self._nodes[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.nodes)

    def __contains__(self, name: object) -> bool:
        return name in self._nodes

    def __repr__(self) -> str:
        return f"<BayesNet {self.name!r}: {len(self.nodes)} nodes, {len(self.arcs)} arcs>"

    @property
    def factors(self) -> list[Factor]:
        return [Factor(node.family, node.table) for node in self._nodes.values()]

    @cached_property
    def tree(self) -> JunctionTree:
        """Planned once, and reused for every change of evidence."""
        return JunctionTree(self.factors)

    @property
    def n_parameters(self) -> int:
        return sum(node.table.size - node.table.size // len(node.states) for node in self._nodes.values())

    @property
    def summary(self) -> str:
        return (
            f"{phrases.quoted(self.name)} has {phrases.counted(len(self.nodes), 'node')}, "
            f"{phrases.counted(len(self.arcs), 'arc')} and "
            f"{phrases.counted(self.n_parameters, 'free probability', 'free probabilities')}."
        )

    def to_frame(self) -> pd.DataFrame:
        """Every table, a row per probability."""
        rows = []
        for node in self._nodes.values():
            for row in np.ndindex(node.table.shape[:-1]):
                given = ", ".join(
                    f"{p} = {self[p].states[i]}" for p, i in zip(node.parents, row, strict=True)
                )
                rows += [(node.name, given, *cell) for cell in zip(node.states, node.table[row], strict=True)]
        return pd.DataFrame(rows, columns=["node", "given", "state", "probability"])

    def to_dict(self) -> dict[str, Any]:
        nodes = [
            {"name": n.name, "states": list(n.states), "parents": list(n.parents), "table": n.table.tolist()}
            for n in self._nodes.values()
        ]
        return {"name": self.name, "nodes": nodes, "notes": list(self.notes)}

    @classmethod
    @repeatable
    def from_dict(cls, saved: Mapping[str, Any]) -> "BayesNet":
        try:
            nodes = [
                Node(n["name"], tuple(n["states"]), tuple(n["parents"]), n["table"]) for n in saved["nodes"]
            ]
            return BayesNet(nodes, saved.get("name", "network"), saved.get("notes", ()))
        except (KeyError, TypeError):
            raise ProbcoreError(
                "This is not a saved network: it needs nodes, each with a name, states, parents and a table."
            ) from None

    def encode(self, evidence: Evidence | None) -> dict[str, int]:
        """The position of each observed state. Unknown nodes and states are refused."""
        return {name: self[name].index(state) for name, state in (evidence or {}).items()}

    @repeatable
    def sample(self, n: int, seed: int = 0, evidence: Evidence | None = None) -> pd.DataFrame:
        return networks.sampling.sample(self, n, seed=seed, evidence=evidence)
