"""The Bayesian Interchange Format, version 0.15."""

import itertools
import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from probcore import phrases
from probcore.networks.formats.draft import Draft, at_line, numbers, refusal
from probcore.networks.formats.grammar import parse, unquoted
from probcore.networks.formats.names import IDENTIFIER, PROPERTY, Spelling, plain_names, written
from probcore.networks.model import BayesNet
from probcore.networks.node import describe_row

_GRAMMAR = r"""
    start: (network | variable | probability)*
    network: "network" names "{" PROPERTY* "}"
    variable: "variable" names "{" (type | PROPERTY)* "}"
    type: "type" "discrete" "[" SIZE "]" "{" names "}" ";"
    probability: "probability" "(" names [BAR names] ")" "{" (table | default | row | PROPERTY)* "}"
    table: "table" numbers
    default: "default" numbers
    row: "(" names ")" numbers
    names: (WORD | STRING | COMMA)*
    numbers: NUMBERS+ ";"

    BAR: "|"
    COMMA: ","
    SIZE: /\d{1,9}/
    NUMBERS: /[-+.\d][-+.\deE,\s]*/
    WORD: /(?:[^\s,;{}()|"\/]|\/(?![\/*]))+/
    PROPERTY: /property\b(?:"[^"]*"|[^;"])*;/
    %ignore /\/\/[^\n]*/
    %ignore /\/\*.*?\*\//s
"""
_NOT_A_KEYWORD = "(?!(?:network|variable|probability|property|type|discrete|table|default)$)"
SPELLING = Spelling(
    _NOT_A_KEYWORD + IDENTIFIER, rf"{_NOT_A_KEYWORD}(?:{IDENTIFIER}|0|[1-9][0-9]{{0,8}})", folds_case=True
)


def read(content: bytes) -> Draft:
    blocks: list[Any] = parse(_GRAMMAR, content, "BIF").children
    draft = Draft()
    for block in blocks:
        if block.data == "network":
            draft.name = " ".join(_names(block.children[0]))
        elif block.data == "variable":
            _declare(draft, block)
    for block in blocks:
        if block.data == "probability":
            _define(draft, block)
    return draft


def write(net: BayesNet) -> Iterator[str]:
    nodes = {node.name: node for node in written(net, SPELLING)}
    yield f"network {plain_names([net.name], SPELLING.node)[0]} {{\n}}"
    for node in nodes.values():
        yield f"variable {node.name} {{"
        yield f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};"
        if node.true_names:
            yield f'  property {PROPERTY} = "{node.true_names}";'
        yield "}"
    for node in nodes.values():
        yield f"probability ( {node.name}{' | ' if node.parents else ''}{', '.join(node.parents)} ) {{"
        conditions = itertools.product(*(nodes[parent].states for parent in node.parents))
        for states, row in zip(conditions, node.rows(", "), strict=True):
            yield f"  ({', '.join(states)}) {row};" if states else f"  table {row};"
        yield "}"


def _names(names: Any, one: bool = False) -> list[str]:
    """Names are parted by commas, and may then hold spaces; without commas, spaces part them."""
    runs = itertools.groupby(names.children, lambda token: token.type == "COMMA")
    groups = [[unquoted(token) for token in run] for is_comma, run in runs if not is_comma]
    return groups[0] if len(groups) == 1 and not one else [" ".join(words) for words in groups]


def _declare(draft: Draft, block: Any) -> None:
    head, *parts = block.children
    name, states, true_names = " ".join(_names(head)), [], ""
    for part in parts:
        if not isinstance(part, str):
            size, states = int(part.children[0]), _names(part.children[1], one=int(part.children[0]) == 1)
            if size != len(states):
                raise refusal(
                    part.meta.line, f"{phrases.quoted(name)} declares {size} states and lists {len(states)}."
                )
        elif found := re.match(rf'property\s+{PROPERTY}\s*=\s*"?([^";\s]*)', part):
            true_names = found[1]
    draft.declare(name, states, block.meta.line, true_names)


def _define(draft: Draft, block: Any) -> None:
    head, _, given, *parts = block.children
    line = block.meta.line
    name, *parents = _family(draft, head) or [""]
    parents += _family(draft, given) if given else []
    shape = draft.shape(name, parents, line)
    nodes = [draft.node(parent, line) for parent in parents]
    table, row_lines = np.full(shape, np.nan), {}
    entries = [part for part in parts if not isinstance(part, str)]
    for entry in sorted(entries, key=lambda entry: ("default", "table", "row").index(entry.data)):
        here, words = entry.meta.line, " ".join(entry.children[-1].children).replace(",", " ").split()
        if entry.data == "table":
            # Only here does the node's own state change slowest.
            table[...] = numbers(words, math.prod(shape), name, here).reshape(shape[-1], -1).T.reshape(shape)
            continue
        row: tuple[int, ...] = ()
        if entry.data == "row":
            states = _names(entry.children[0], one=len(parents) == 1)
            if len(states) != len(parents):
                raise refusal(
                    here, f"A row of {phrases.quoted(name)} must name one state for each of its parents."
                )
            with at_line(here):
                row = tuple(node.index(state) for node, state in zip(nodes, states, strict=True))
            if row in row_lines and row:
                raise refusal(here, f"{phrases.quoted(name)} has a second row{describe_row(nodes, row)}.")
        table[row], row_lines[row] = numbers(words, shape[-1], name, here), here
    if len(missing := np.argwhere(np.isnan(table))):
        raise refusal(
            line, f"{phrases.quoted(name)} has no row{describe_row(nodes, missing[0, :-1].tolist())}. Add it."
        )
    draft.define(name, parents, table, line, row_lines)


def _family(draft: Draft, names: Any) -> list[str]:
    whole = _names(names, one=True)
    return whole if all(name in draft for name in whole) else _names(names)
