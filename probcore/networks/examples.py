"""The built-in networks. Their sources are also in data/networks/SOURCES.md."""

from probcore import phrases
from probcore.errors import ProbcoreError
from probcore.locations import DATA
from probcore.networks.formats.files import read_network
from probcore.networks.model import BayesNet
from probcore.results import repeatable

EXAMPLES = {
    "asia": "Asia, a chest clinic",
    "sprinkler": "Sprinkler",
    "storms": "Storm → Lightning → Thunder",
    "five_nodes": "Five nodes, A to E",
}


@repeatable
def example(name: str) -> BayesNet:
    if name not in EXAMPLES:
        raise ProbcoreError(
            f"There is no network {phrases.quoted(name)}. Try {phrases.names(EXAMPLES, last='or')}."
        )
    return read_network(DATA / "networks" / f"{name}.xmlbif")
