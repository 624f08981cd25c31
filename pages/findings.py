from pages.parts import current_dataset, offer_example, page, pick_tab
from pages.parts.findings import overview, target
from probcore.dependence.scan import testable_columns

SECTIONS = {
    "What stands out": overview.show,
    "Every pair": overview.show_pairs,
    "About one column": target.show,
}

with page("Findings", "What goes with what in this table, and is it real?"):
    data = current_dataset()
    if len(testable_columns(data)) < 2:
        offer_example("Findings need two columns of labels, numbers or dates that vary.", "titanic")
    SECTIONS[pick_tab(list(SECTIONS), "findings_section")](data)
