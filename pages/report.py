from pages.parts import page
from pages.parts.report import contents, workspace

with page("Report", "Hand your results on, or save your work for later."):
    contents.show_downloads()
    workspace.show()
    contents.show_pins()
