"""Hugin's NET language, for discrete chance nodes."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from probcore import phrases
from probcore.networks.formats.draft import Draft, refusal
from probcore.networks.formats.grammar import parse, unquoted
from probcore.networks.formats.names import IDENTIFIER, PROPERTY, Spelling, plain_names, written
from probcore.networks.model import BayesNet

_GRAMMAR = r"""
    start: (block | potential)*
    block: NAME+ attributes
    potential: "potential" "(" names ["|" names] ")" attributes
    names: NAME*
    attributes: "{" attribute* "}"
    attribute: NAME "=" (STRING | BARE)* ";"

    NAME: /[^\s%"{}()|=;]+/
    BARE: /[^\s%"{}=;][^%"{}=;]*/
    %ignore /%[^\n]*/
"""
_NOT_A_KEYWORD = "(?!(?:net|node|potential|data|states|discrete|continuous|decision|utility)$)"
SPELLING = Spelling(_NOT_A_KEYWORD + IDENTIFIER, r"[A-Za-z0-9_.+<>-]+")


def read(content: bytes) -> Draft:
    blocks: list[Any] = parse(_GRAMMAR, content, "Hugin NET").children
    draft = Draft()
    for block in blocks:
        if block.data == "block":
            _declare(draft, block)
    for block in blocks:
        if block.data == "potential":
            head, given, attributes = block.children
            name, words = " ".join(head.children), _attributes(attributes).get("data")
            if words is None:
                raise refusal(
                    block.meta.line, f"{phrases.quoted(name)} has no data. Save the file with its tables."
                )
            draft.define_flat(name, list(map(str, given.children)) if given else [], words, block.meta.line)
    return draft


def write(net: BayesNet) -> Iterator[str]:
    nodes = written(net, SPELLING)
    yield f'net\n{{\n  name = "{plain_names([net.name])[0]}";\n}}'
    for node in nodes:
        states = " ".join(f'"{state}"' for state in node.states)
        yield f"node {node.name}\n{{\n  states = ( {states} );"
        if node.true_names:
            yield f'  {PROPERTY} = "{node.true_names}";'
        yield "}"
    for node in nodes:
        yield f"potential ( {node.name}{' | ' if node.parents else ''}{' '.join(node.parents)} )"
        yield f"{{\n  data = {_nested(node.table)};\n}}"


def _nested(table: np.ndarray) -> str:
    if table.ndim == 1:
        return f"( {' '.join(map(repr, table.tolist()))} )"
    return "(" + "\n    ".join(map(_nested, table)) + ")"


def _declare(draft: Draft, block: Any) -> None:
    *head, body = block.children
    attributes, line = _attributes(body), block.meta.line
    if head == ["net"]:
        draft.name = " ".join(attributes.get("name", []))
    elif head[:-1] in (["node"], ["discrete", "node"]):
        states = attributes.get("states", [])
        states = states if any(states) else attributes.get("state_values", [])
        draft.declare(str(head[-1]), states, line, "".join(attributes.get(PROPERTY, [])))
    else:
        raise refusal(
            line, f"{phrases.quoted(' '.join(head))} cannot be read. Only discrete chance nodes can."
        )


def _attributes(body: Any) -> dict[str, list[str]]:
    """Each attribute's words and strings, without the brackets around them."""
    return {
        str(name): [
            word
            for token in tokens
            for word in ([unquoted(token)] if token.type == "STRING" else re.findall(r"[^\s(),]+", token))
        ]
        for name, *tokens in (attribute.children for attribute in body.children)
    }
