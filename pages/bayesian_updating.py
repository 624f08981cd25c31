from pages.parts import page, pick_tab
from pages.parts.updating import beliefs, compare, pooling

SECTIONS = {
    "Update a belief": beliefs.show,
    "Compare two groups": compare.show,
    "Rank many groups": pooling.show,
}

with page(
    "Bayesian updating", "What should we believe after seeing the data, and which group is really best?"
):
    SECTIONS[pick_tab(list(SECTIONS), "updating_section")]()
