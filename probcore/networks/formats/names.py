"""Names that a format cannot spell, or that other programs misread in it.

Such a name is written as a plain identifier, and the node carries its true names in a property that
other programs ignore. So the file opens anywhere, and comes back here unchanged.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote

import numpy as np

from probcore.networks.model import BayesNet

PROPERTY = "probcore_names"
IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_]*"
_SPELLED_OUT = {"<=": " le ", ">=": " ge ", "≤": " le ", "≥": " ge ", "<": " lt ", ">": " gt ", "+": " plus "}


@dataclass(frozen=True)
class Spelling:
    """Patterns for the names that a format takes as they are."""

    node: str
    state: str
    folds_case: bool = False  # whether some reader takes nodes `a` and `A` for the same


@dataclass(frozen=True, eq=False)
class Written:
    name: str
    states: list[str]
    parents: list[str]
    table: np.ndarray
    true_names: str  # empty where nothing had to change

    def rows(self, separator: str = " ") -> Iterator[str]:
        """The table with every digit that a float holds."""
        return (separator.join(map(repr, row)) for row in self.table.reshape(-1, len(self.states)).tolist())


def written(net: BayesNet, spelling: Spelling) -> list[Written]:
    """The nodes as a file gives them."""
    names = dict(zip(net.nodes, plain_names(net.nodes, spelling.node, spelling.folds_case), strict=True))
    nodes = []
    for name in net.nodes:
        node = net[name]
        true, plain = [name, *node.states], [names[name], *plain_names(node.states, spelling.state)]
        record = "" if true == plain else _record(plain, true)
        nodes.append(Written(plain[0], plain[1:], [names[p] for p in node.parents], node.table, record))
    return nodes


def plain_names(names: Sequence[str], pattern: str = IDENTIFIER, folds_case: bool = False) -> list[str]:
    kept = {name for name in names if re.fullmatch(pattern, name)}
    if folds_case:
        kept = set({name.lower(): name for name in sorted(kept)}.values())
    taken = {name.lower() for name in kept}
    plain = []
    for position, name in enumerate(names, 1):
        if name not in kept:
            name = _identifier(name) or f"x{position}"
            name = name if re.fullmatch(pattern, name) else f"x_{name}"
            while name.lower() in taken:
                name += f"_{position}"
            taken.add(name.lower())
        plain.append(name)
    return plain


def restored(plain: Sequence[str], record: str) -> list[str]:
    """A node's name and states. Each is looked up, so another program may reorder or rename them."""
    own, *states = (pair.partition(":") for pair in record.split(","))
    true_states = {unquote(name): unquote(true) for name, _, true in states}
    name = unquote(own[2]) if unquote(own[0]) == plain[0] else plain[0]
    return [name, *(true_states.get(state, state) for state in plain[1:])]


def _record(plain: Sequence[str], true: Sequence[str]) -> str:
    return ",".join(f"{quote(a, safe='')}:{quote(b, safe='')}" for a, b in zip(plain, true, strict=True))


def _identifier(name: str) -> str:
    name = re.sub(r"(?<!\w)[-−](?=\d)", " minus ", name)
    for sign, word in _SPELLED_OUT.items():
        name = name.replace(sign, word)
    letters = unicodedata.normalize("NFKD", name.replace("ß", "ss")).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[A-Za-z0-9]+", letters))
