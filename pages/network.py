import importlib

from pages.parts import page, pick_tab
from pages.parts.network.current import pick_network

# A section's module loads when it is first opened, so the graph does not wait for the rest.
SECTIONS = {
    "Graph": "beliefs",
    "Questions": "questions",
    "What if": "intervene",
    "Independence": "separation",
    "Edit": "edit",
    "Learn": "learn",
    "Fit": "fit",
    "Against the data": "against_data",
    "Other kinds": "other_kinds",
}

with page("Network", "How do the columns hang together, and what follows from what you know?"):
    pick_network()
    section = SECTIONS[pick_tab(list(SECTIONS), "network_section")]
    importlib.import_module(f"pages.parts.network.{section}").show()
