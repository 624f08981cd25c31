import probcore as pc
from pages.parts import ask, current_dataset, page, pick_tab, show_sentence
from pages.parts.data import changes, column, doubts, overview, reading, source

with page("Data", "Which table shall we look at, and was it read as you meant it?"):
    source.show()
    data, loaded = current_dataset(), changes.loaded_table()
    described = ask(pc.dataset.describe, data)
    show_sentence(described.summary)
    doubts.show(loaded)
    section = pick_tab(["Overview", "Adjust a column", "How it was read"], "data_section")
    changes.show_refusal()
    if section == "Overview":
        overview.show(data, described)
    elif section == "Adjust a column":
        column.show(loaded)
    else:
        reading.show(loaded)
