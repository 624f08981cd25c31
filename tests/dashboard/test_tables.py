import probcore as pc
from pages.parts.session import Visit
from probcore.sharing import Answers
from tests.support import CASES, open_page, page_text


def test_the_page_opens_with_an_answer_and_totals():
    app = open_page("tables")
    assert "72.7% (339 of 466) when sex = female" in page_text(app)
    app.segmented_control(key="tables_figures").set_value("Counts").run()
    assert app.dataframe[0].value.to_numpy().tolist()[-1] == ["(all)", 809, 500, 1309]


def test_every_chart_draws_a_table_with_an_empty_group():
    gaps = pc.read_csv(CASES / "gaps.csv")
    for chart in ("Bars", "Heat map", "Mosaic"):
        app = open_page(
            "tables", gaps, tables_columns=["churn"], tables_given=["plan", "region"], tables_chart=chart
        )
        assert ("no data" in app.get("plotly_chart")[0].proto.spec) == (chart != "Mosaic")


def test_a_condition_without_rows_and_a_mistyped_one_are_said_in_words():
    assert "No row meets the condition age > 500" in page_text(open_page("tables", tables_where="age > 500"))
    assert "no level “woman”" in page_text(open_page("tables", tables_where="sex = woman"))


def test_the_rows_behind_a_cell_can_be_seen():
    app = open_page("tables", tables_behind=True, tables_cell_0="female", tables_cell_1="yes")
    assert len(app.dataframe[-1].value) == 339


def test_choices_of_columns_that_are_gone_give_way():
    app = open_page("tables", tables_columns=["sex", "age"], tables_given=["survived"])
    app.session_state["visit"] = Visit(Answers(pc.dataset.read_example("penguins")))
    app.run()
    assert [box.value for box in app.multiselect] == [["sex"], ["species"]]


def test_a_question_can_be_built_by_clicking():
    app = open_page("tables", tables_section="Ask a question", tables_condition="")
    app.selectbox(key="tables_build_column").set_value("passenger_class").run()
    next(button for button in app.button if button.label == "Add to the condition").click().run()
    assert "P(survived = yes | passenger_class = 1st) is 61.9%: 200 of 323" in page_text(app)


def test_the_page_opens_on_the_column_of_interest():
    assert open_page("tables", outcome="passenger_class").multiselect[0].value == ["passenger_class"]
