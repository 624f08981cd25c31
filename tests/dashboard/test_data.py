import pandas as pd
import pytest

import probcore as pc
from probcore.locations import DATA
from tests.support import open_page, page_text


def table(app):
    assert not app.exception, app.exception[0].stack_trace
    return app.session_state["visit"].answers.data


def control(app, label):
    widgets = [
        *app.selectbox,
        *app.text_input,
        *app.multiselect,
        *app.button,
        *app.checkbox,
        *app.number_input,
    ]
    return next(widget for widget in widgets if widget.label.startswith(label))


def adjusting(name, data=None):
    return open_page("data", data, data_section="Adjust a column", data_column=name)


def test_the_first_visit_describes_an_example_and_another_can_be_picked():
    app = open_page("data")
    assert "titanic.csv has 1,309 rows" in page_text(app)
    control(app, "Or pick an example").set_value("storms").run()
    assert "counting 1,000 cases" in page_text(app)


@pytest.mark.parametrize("section", ["Overview", "Adjust a column", "How it was read"])
@pytest.mark.parametrize(
    "text",
    ["a\nx\ny\n", "a,b\nx,1\n", "a,b\n,x\n,y\n", "城市,日期\n北京,2024-01-01\n上海,2024-03-01\n", None],
)
def test_odd_tables_are_shown(text, section):
    data = pc.read_csv(text.encode()) if text else pc.Dataset(pd.DataFrame({"a": [0.5, 2]}))
    app = open_page("data", data, data_section=section)
    assert f"has {data.n_rows} row" in page_text(app) and not app.warning


def test_a_filter_applies_and_a_bad_one_changes_nothing():
    app = open_page("data")
    control(app, "Keep only rows").set_value("sex = female").run()
    control(app, "Keep only rows").set_value("colour = red").run()
    assert "Nothing was changed. There is no column “colour”" in page_text(app)
    assert (table(app).n, control(app, "Keep only rows").value) == (466, "sex = female")


def test_a_count_column_is_asked_about_and_can_be_withdrawn():
    app = open_page("data", pc.read_csv(DATA / "storms.csv"))
    control(app, "Yes").click().run()
    assert table(app).n == 1000
    control(app, "Count column").select_index(0).run()
    assert table(app).n == 8 and "Does “days”" not in page_text(app)


def test_a_declined_question_goes_away():
    app = open_page("data", pc.read_csv(DATA / "storms.csv"))
    control(app, "No").click().run()
    assert table(app).n == 8 and "Does “days”" not in page_text(app)


def test_bins_can_be_set_in_each_way():
    app = adjusting("age")
    control(app, "Bins").set_value("quantiles").run()
    control(app, "How many").set_value(2).run()
    assert table(app)["age"].levels.tolist() == ["under 28.5", "28.5 or more"]
    control(app, "Bins").set_value("width").run()
    assert table(app)["age"].levels[1] == "10 to under 20"
    control(app, "Bins").set_value("edges").run()
    control(app, "Edges").set_value("young").run()
    assert "“young” is not a number" in page_text(app)
    control(app, "Edges").set_value("18").run()
    assert table(app)["age"].levels.tolist() == ["under 18", "18 or more"]


def test_levels_can_be_merged_merged_again_and_split():
    app = adjusting("weather", pc.dataset.read_example("seattle_weather"))
    for levels in (["rain", "snow"], ["wet", "drizzle"]):
        control(app, "Merge levels").set_value(levels)
        control(app, "Into a level").set_value("wet")
        app.button[[button.label for button in app.button].index("Merge")].click().run()
    assert table(app)["weather"].levels.tolist() == ["wet", "fog", "sun"]
    control(app, "Split").click().run()
    assert len(table(app)["weather"].levels) == 5


def test_kinds_markers_and_date_parts_can_be_set():
    app = adjusting("date", pc.dataset.read_example("seattle_weather"))
    control(app, "Add columns").set_value(["month"]).run()
    assert len(table(app)["date (month)"].levels) == 12
    control(app, "Blank markers").set_value("2012-01-01").run()
    control(app, "Read as").set_value("label").run()
    assert table(app)["date"].kind == "label" and table(app)["date"].blank.sum() == 1


def test_a_new_layout_resets_only_choices_that_no_longer_fit():
    data = pc.read_csv(b"a;b\n1,5;x\n2,5;y\n3,5;y\n", settings=pc.Settings(filter="b = y"))
    app = open_page("data", data, data_section="How it was read")
    assert "separated by semicolons" in page_text(app)
    control(app, "Encoding").set_value("cp1252").run()
    assert table(app).n == 2
    control(app, "Header").set_value(0).run()
    assert table(app).n == 4 and "were reset" in page_text(app)
    control(app, "Undo all").click().run()
    assert table(app).settings == pc.Settings()


def test_a_column_that_another_page_added_outlasts_a_change_or_is_said_to_be_dropped():
    app = open_page("data", pc.dataset.read_example("penguins"))
    answers, measures = app.session_state["visit"].answers, table(app).columns_of("number")[:2]
    model = answers.answer(answers.describe(pc.density.mean_shift, answers.data, measures))
    app.session_state["visit"].view = answers.describe(model.label, answers.data, "kind")
    control(app.run(), "Keep only rows").set_value("sex = female").run()
    visit = app.session_state["visit"]
    assert len(visit.answers.answer(visit.view)["kind"].places) == table(app).n_rows < 200
    assert "“kind” had to be worked out again" in page_text(app)
    control(app, "Keep only rows").set_value(f'"{measures[0]}" is blank').run()
    assert "“kind” had to be dropped" in page_text(app)
