from pages.parts import page, pick_tab
from pages.parts.sequences import chain, decisions, hidden

SECTIONS = {"Markov chain": chain.show, "Hidden states": hidden.show, "Decisions": decisions.show}

with page("Sequences", "What comes next?"):
    SECTIONS[pick_tab(list(SECTIONS), "sequences_tab")]()
