"""GeNIe's XDSL, for chance nodes with full tables and for deterministic nodes."""

from collections.abc import Iterator

from probcore import phrases
from probcore.networks.formats.draft import Draft, at_line, refusal
from probcore.networks.formats.elements import Element, parse_xml
from probcore.networks.formats.names import IDENTIFIER, PROPERTY, Spelling, plain_names, written
from probcore.networks.layout import lay_out
from probcore.networks.model import BayesNet

SPELLING = Spelling(IDENTIFIER, r"[A-Za-z0-9_]+")
_LOOK = '<interior color="e5f6f7" /><outline color="000080" /><font color="000000" name="Arial" size="8" />'


def read(content: bytes) -> Draft:
    smile = parse_xml(content, "smile")
    draft, nodes = Draft(_id(smile)), smile.one("nodes").children
    for node in nodes:
        if node.tag not in ("cpt", "deterministic"):
            raise refusal(
                node.line,
                f"{phrases.quoted(_id(node))} is a <{node.tag}> node. Only general chance nodes and "
                "deterministic ones can be read, so change its type in GeNIe.",
            )
        true_names = "".join(entry.text for entry in node.all("property") if _id(entry) == PROPERTY)
        draft.declare(_id(node), [_id(state) for state in node.all("state")], node.line, true_names)
    for node in nodes:
        table = node.one("probabilities" if node.tag == "cpt" else "resultingstates")
        parents, words = " ".join(node.texts("parents")).split(), table.text.split()
        if node.tag == "deterministic":
            declared = draft.node(_id(node), node.line)
            with at_line(table.line):
                results = [declared.index(state) for state in words]
            words = ["01"[index == result] for result in results for index in range(len(declared.states))]
        draft.define_flat(_id(node), parents, words, table.line)
    return draft


def write(net: BayesNet) -> Iterator[str]:
    nodes = dict(zip(net.nodes, written(net, SPELLING), strict=True))
    title = plain_names([net.name])[0]
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield f'<smile version="1.0" id="{title}" numsamples="10000">\n  <nodes>'
    for node in map(nodes.__getitem__, net.order):  # GeNIe wants parents before their children
        yield f'    <cpt id="{node.name}">'
        yield from (f'      <state id="{state}" />' for state in node.states)
        if node.parents:
            yield f"      <parents>{' '.join(node.parents)}</parents>"
        yield f"      <probabilities>{' '.join(node.rows())}</probabilities>"
        if node.true_names:
            yield f'      <property id="{PROPERTY}">{node.true_names}</property>'
        yield "    </cpt>"
    yield f'  </nodes>\n  <extensions>\n    <genie version="1.0" app="probcore" name="{title}">'
    for name, (x, row) in lay_out(net.parents).positions.items():
        left, top = round(160 * x), 40 + 100 * row
        yield f'      <node id="{nodes[name].name}"><name>{nodes[name].name}</name>{_LOOK}'
        yield f"        <position>{left} {top} {left + 130} {top + 44}</position></node>"
    yield "    </genie>\n  </extensions>\n</smile>"


def _id(element: Element) -> str:
    return element.attributes.get("id", "")
