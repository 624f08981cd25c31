import pandas as pd
import pytest

import probcore as pc
from tests.support import CASES, open_page, page_text

SECTIONS = ["One case", "Features", "How good", "Threshold", "Compare", "Score and save"]


def test_the_page_opens_on_a_case_and_follows_its_features():
    app = open_page("naive_bayes")
    assert "the chance that “survived” is “yes”" in page_text(app)
    assert "against 61.8% for always guessing “no”" in page_text(app)
    assert "“sex” is filled in as an example" in page_text(app)
    assert [metric.value for metric in app.metric] == ["72.6%", "72.6%", "72.7%"]
    assert "339 of the 466 cases with sex = female" in page_text(app)
    assert "Finding out “passenger_class” would tell most" in page_text(app)


def test_few_matching_rows_are_counted_and_one_click_clears_the_case():
    app = open_page("naive_bayes")
    app.selectbox(key="nb_value_label_passenger_class").set_value("1st")
    app.number_input[0].set_value(2.0).run()
    assert (app.metric[2].label, app.metric[2].value) == ("3 matching rows", "2 of 3")
    next(button for button in app.button if button.label == "Clear the case").click().run()
    assert "With nothing known about the case" in page_text(app.run())


def test_the_page_opens_on_the_column_of_interest():
    assert "the chance that “sex” is" in page_text(open_page("naive_bayes", outcome="sex"))


@pytest.mark.parametrize("section", SECTIONS)
@pytest.mark.parametrize("example", ["penguins", "messages", "storms"])
def test_every_section_answers(example, section):
    app = open_page("naive_bayes", pc.dataset.read_example(example), nb_section=section)
    assert not app.warning and app.get("download_button")


@pytest.mark.parametrize(
    ("view", "words"), [("Likelihood tables", "67.8% of the “yes”"), ("Overlap", "discount")]
)
def test_the_features_have_tables(view, words):
    assert words in page_text(open_page("naive_bayes", nb_section="Features", nb_features_view=view))


def test_costs_move_the_threshold():
    app = open_page("naive_bayes", nb_section="Threshold")
    app.number_input(key="nb_miss").set_value(4.0).run()
    assert "is at least 20.0%" in page_text(app)


def test_a_giveaway_is_flagged_until_it_is_removed():
    frame = pc.dataset.read_example("titanic").frame
    app = open_page("naive_bayes", pc.Dataset(frame.assign(lifeboat=(frame["survived"] == "yes") * 7.0)))
    assert "Set aside “lifeboat”" in page_text(app) and not app.warning
    next(button for button in app.button if button.label == "Use anyway").click().run()
    assert "“lifeboat” gives away “survived”" in page_text(app)
    app.multiselect(key="nb_features_survived").unselect("lifeboat").run()
    assert not app.warning


@pytest.mark.parametrize("section", SECTIONS)
@pytest.mark.parametrize(
    ("source", "words"),
    [
        (b"a,b\nx,y\n", "needs a column to predict"),
        (b"a\nx\ny\n", "No column is left"),
        (b"a,b,c\nx,,1\ny,,1\n", "No column is left"),
    ],
)
def test_unsuitable_tables_get_a_plain_message(source, words, section):
    assert words in page_text(open_page("naive_bayes", pc.read_csv(source), nb_section=section))


def test_six_rows_give_a_posterior_but_no_score():
    text = page_text(open_page("naive_bayes", pc.read_csv(CASES / "mail.csv")))
    assert "the chance that “kind” is “spam”" in text and "too few can be held out" in text


def test_labels_stay_text():
    frame = pd.DataFrame({"*net*": ["<b>x</b>", "红"] * 9, "$a$": [":red[y]", "01", "01"] * 6})
    app = open_page("naive_bayes", pc.Dataset(frame))
    assert "“$a$” is “:red[y]”" in page_text(app)
    assert "<b>" not in app.get("plotly_chart")[0].proto.spec


def test_a_panel_unit_is_said_to_be_no_feature_until_rows_are_not_kept_together():
    states = pd.DataFrame({"state": [f"st{letter}" for letter in "abcdefghijkl"], "law": ["no", "yes"] * 6})
    frame = states.merge(pd.DataFrame({"year": range(2000, 2012)}), how="cross")
    app = open_page("naive_bayes", pc.Dataset(frame))
    assert "“state” is not a feature" in page_text(app)
    app.selectbox(key="nb_group").set_value(None).run()
    assert "is not a feature" not in page_text(app) and "For a case with state = " in page_text(app)
