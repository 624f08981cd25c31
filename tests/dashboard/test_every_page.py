"""What must hold on every section of every page."""

import json
import re

import pytest

import probcore as pc
from probcore import sharing
from tests.support import ROOT, open_page, page_text

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("[a-z]*.py"))
AWKWARD = {
    "one row": b"plan,age,note\nbasic,31,ok\n",
    "one column": b"plan\n" + b"basic\nplus\nplus\n" * 10,
    "blank and constant": b"empty,same,age,plan\n" + b",x,3.5,a\n,x,,b\n,x,9.1,\n,x,4.2,a\n" * 6,
    "named like our figures": b"probability,low,high,n,index,level\n"
    + b"".join(
        b"%c,%d.5,%d.25,%c,%c,%c\n" % (97 + i % 2, i, i * i % 17, 97 + i % 3, 97 + i % 5, 97 + i // 30)
        for i in range(60)
    ),
}


def sections(page, data):
    """The page, once on each of its sections."""
    app = open_page(page, data)
    yield app
    for options, key in [
        (tabs.options, tabs.key) for tabs in app.segmented_control if tabs.label == "Section"
    ][:1]:
        for option in options[1:]:
            app.segmented_control(key=key).set_value(option).run()
            assert not app.exception, (option, app.exception[0].message, app.exception[0].stack_trace)
            yield app


@pytest.mark.parametrize("table", AWKWARD)
@pytest.mark.parametrize("page", PAGES)
def test_an_awkward_table_gets_a_result_or_a_plain_message(page, table):
    for app in sections(page, pc.read_csv(AWKWARD[table])):
        assert not re.search(r"\b(nan|NaN|inf)\b", page_text(app))


@pytest.mark.parametrize("page", [page for page in PAGES if page not in ("data", "report")])
def test_whatever_is_pinned_is_reproduced_by_the_workspace_and_the_script(page, capsys):
    data = pc.dataset.read_example("seattle_weather" if page == "sequences" else "penguins")
    for app in sections(page, data):
        for key in [button.key for button in app.button if button.label == "Pin to report"]:
            app.button(key=key).click().run()
            assert not app.exception, app.exception[0].stack_trace
    pinned = list(app.session_state["visit"].pins.values())
    assert pinned and sharing.report_html(data, pinned).count("<section id=") == len(pinned)

    saved = sharing.Workspace(sharing.Source.of(data), tuple(section.pin for section in pinned)).to_json()
    reopened = sharing.Workspace.from_json(saved).pins
    for before, after in zip(pinned, sharing.ask_again(reopened, data), strict=True):
        if before.pin.chart:
            assert json.loads(after.figure.to_json()) == json.loads(before.figure.to_json())
    exec(sharing.script(reopened), {})
    printed = " ".join(capsys.readouterr().out.split())
    for section in pinned:
        rows = [" ".join(row) for row in section.table.to_numpy()]
        assert [text for text in [section.summary, *rows] if " ".join(text.split()) not in printed] == []
