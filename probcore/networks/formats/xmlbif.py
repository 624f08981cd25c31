"""XMLBIF, version 0.3."""

from collections.abc import Iterator
from xml.sax.saxutils import escape

from probcore import phrases
from probcore.networks.formats.draft import Draft, refusal
from probcore.networks.formats.elements import parse_xml
from probcore.networks.formats.names import PROPERTY, Spelling, plain_names, written
from probcore.networks.model import BayesNet

# Anything but control characters, which XML forbids, and spaces that readers would trim or merge.
_TEXT = r"[^\s\x00-\x1f\ufffe\uffff]+(?: [^\s\x00-\x1f\ufffe\uffff]+)*"
SPELLING = Spelling(_TEXT, _TEXT)


def read(content: bytes) -> Draft:
    network = parse_xml(content, "bif").one("network")
    draft = Draft("".join(network.texts("name")))
    for variable in network.all("variable"):
        name, kind = variable.one("name").text, variable.attributes.get("type", "nature")
        if kind.lower() in ("decision", "utility"):
            raise refusal(
                variable.line, f"{phrases.quoted(name)} is a {kind} node. Only chance nodes can be read."
            )
        pairs = (text.partition("=") for text in variable.texts("property"))
        true_names = "".join(value.strip() for key, _, value in pairs if key.strip() == PROPERTY)
        draft.declare(name, variable.texts("outcome", "value"), variable.line, true_names)
    for definition in network.all("definition", "probability"):
        table = definition.one("table")
        draft.define_flat(
            definition.one("for").text, definition.texts("given"), table.text.split(), table.line
        )
    return draft


def write(net: BayesNet) -> Iterator[str]:
    nodes = written(net, SPELLING)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<BIF VERSION="0.3">\n<NETWORK>'
    yield f"<NAME>{escape(plain_names([net.name], _TEXT)[0])}</NAME>"
    for node in nodes:
        yield f'<VARIABLE TYPE="nature">\n  <NAME>{escape(node.name)}</NAME>'
        yield from (f"  <OUTCOME>{escape(state)}</OUTCOME>" for state in node.states)
        if node.true_names:
            yield f"  <PROPERTY>{PROPERTY} = {node.true_names}</PROPERTY>"
        yield "</VARIABLE>"
    for node in nodes:
        yield f"<DEFINITION>\n  <FOR>{escape(node.name)}</FOR>"
        yield from (f"  <GIVEN>{escape(parent)}</GIVEN>" for parent in node.parents)
        yield f"  <TABLE>{' '.join(node.rows())}</TABLE>\n</DEFINITION>"
    yield "</NETWORK>\n</BIF>"
