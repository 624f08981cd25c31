import json

import pytest

import probcore as pc
from pages.parts.session import Visit
from probcore import sharing
from tests.support import open_page, page_text


@pytest.mark.parametrize("outcome", [None, "age"])
def test_the_report_takes_its_findings_from_the_findings_page(outcome, monkeypatch):
    findings = open_page("findings", outcome=outcome)
    monkeypatch.setattr(sharing.Answers, "_work_out", lambda _, call, __: pytest.fail(f"{call} ran again"))
    visit = open_page("report", visit=findings.session_state["visit"], outcome=outcome).session_state["visit"]
    _, section = visit.remembered["report_findings"]
    assert section.summary in page_text(findings)


def test_a_pin_keeps_the_chart_that_was_on_screen():
    tables = open_page("tables", tables_chart="Heat map").button(key="pin_table").click().run()
    (chart,) = open_page("report", visit=tables.session_state["visit"]).get("plotly_chart")
    assert json.loads(chart.proto.spec)["data"][0]["type"] == "heatmap"


def reopened(app, data):
    """The Report page of a new visit to `data`, after opening the workspace of `app`."""
    visit = app.session_state["visit"]
    pins = tuple(section.pin for section in visit.pins.values())
    saved = sharing.Workspace(sharing.Source.of(visit.answers.data), pins).to_json()
    return open_page("report", data).file_uploader[0].upload("workspace.json", saved.encode()).run()


def test_a_reopened_pin_draws_its_chart_from_the_current_file():
    may, june = (pc.read_csv(b"plan,churn\n" + b"a,no\n" * n + b"a,yes\nb,no\nb,yes\n" * 4) for n in (1, 7))
    choices = {"tables_columns": ["churn"], "tables_given": ["plan"], "tables_figures": "Counts"}
    tables = (
        open_page("tables", may, tables_chart="Heat map", **choices).button(key="pin_table").click().run()
    )
    (section,) = reopened(tables, june).session_state["visit"].pins.values()
    assert section.figure.data[0].type == "heatmap"
    assert section.figure.data[0].z.tolist() == [[7, 4], [4, 4]]


def test_a_curve_pinned_over_a_column_belongs_to_that_file():
    faithful, storms = map(pc.dataset.read_example, ["old_faithful", "storms"])
    sliders = open_page("distributions", faithful, distributions_section="Sliders")
    pins = sliders.button(key="pin_distributions_sliders").click().run().session_state["visit"].pins
    assert "and nothing else yet" in page_text(
        open_page("report", visit=Visit(sharing.Answers(storms), pins=pins))
    )
    assert "pinned chart cannot be drawn" in page_text(reopened(sliders, storms))


def test_a_workspace_cannot_add_more_pins_than_could_be_saved_again():
    tables = open_page("tables").button(key="pin_table").click().run()
    source = sharing.Source.of(pc.dataset.read_example("titanic"))
    calls = [sharing.Call("probability", (sharing.TABLE, f"age < {n}")) for n in range(sharing.MOST_PINS)]
    saved = sharing.Workspace(source, tuple(sharing.Pin("Age", call, source) for call in calls))
    report = open_page("report", visit=tables.session_state["visit"])
    report.file_uploader[0].upload("workspace.json", saved.to_json().encode()).run()
    assert "Unpin some" in page_text(report)
    assert len(report.session_state["visit"].pins) == 1


def test_pins_from_another_file_stay_out_of_the_report_until_asked_for():
    pins = open_page("tables").button(key="pin_table").click().run().session_state["visit"].pins
    report = open_page("report", visit=Visit(sharing.Answers(pc.dataset.read_example("storms")), pins=pins))
    assert "and nothing else yet" in page_text(report)
    assert "and 1 pinned result" in page_text(report.checkbox[0].check().run())
