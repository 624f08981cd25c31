from pages.parts import page, pick_tab
from pages.parts.distributions import backwards, fit, limits, sliders, spaces, vectors

SECTIONS = {
    "Sliders": sliders.show,
    "Fit a column": fit.show,
    "Work backwards": backwards.show,
    "Random vectors": vectors.show,
    "Limits": limits.show,
    "Coins, dice and cards": spaces.show,
}

with page("Distributions", "What shape does a quantity have, and how likely is a range of it?"):
    SECTIONS[pick_tab(list(SECTIONS), "distributions_section")]()
