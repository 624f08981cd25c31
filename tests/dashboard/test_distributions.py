import json

import pandas as pd
import pytest

import probcore as pc
from probcore.dataset import read_example
from probcore.distributions import FAMILIES
from tests.support import open_page, page_text


def widget(widgets, label):
    return next(each for each in widgets if each.label == label)


def chart(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)


def sliders(family, **state):
    return open_page("distributions", distributions_start=None, distributions_family=family, **state)


def test_the_sliders_start_at_the_fit():
    app = open_page("distributions", read_example("horse_kicks"))
    assert "Poisson(rate = 0.61) fits the 200 values of “deaths”" in page_text(app)
    assert widget(app.slider, "Rate, λ").value == pytest.approx(0.61)


@pytest.mark.parametrize("family", FAMILIES)
def test_axes_hold_still_at_the_ends_of_the_sliders(family):
    app = sliders(family, distributions_draws=100)
    before = chart(app)["layout"]
    for end in ("min", "max"):
        for slider in app.slider:
            value = getattr(slider, end)
            slider.set_value((value, value) if isinstance(slider.value, tuple) else value)
        after = chart(app.run())["layout"]
        assert not app.exception and not app.warning
        assert (after["xaxis"], after["yaxis"]) == (before["xaxis"], before["yaxis"])


def test_typed_values_are_exact_refused_by_name_and_kept_by_the_sliders():
    app = sliders("normal", distributions_typed=True)
    widget(app.number_input, "Standard deviation, σ").set_value(0.0).run()
    assert "sd must be a number above 0" in page_text(app)
    for label, value in {"Mean, μ": 170.25, "Standard deviation, σ": 10.0, "Shade to": 170.25}.items():
        widget(app.number_input, label).set_value(value).run()
    assert "to 170.25 is 50.0%" in page_text(app)
    app.toggle[0].set_value(False).run()
    assert widget(app.slider, "Mean, μ").value == 170.25


def test_a_pinned_curve_stays_while_the_slider_moves():
    app = sliders("poisson")
    widget(app.button, "Pin curve").click().run()
    widget(app.slider, "Rate, λ").set_value(9.0).run()
    assert "Poisson(rate = 4)" in [trace["name"] for trace in chart(app)["data"]]
    assert "has mean 9 " in page_text(app)


def test_working_backwards_hands_its_answer_to_the_sliders():
    app = open_page("distributions", distributions_section="Work backwards")
    widget(app.button, "Adjust with sliders").click().run()
    assert widget(app.slider, "Standard deviation, σ").value == pytest.approx(9.1194, abs=1e-3)


def test_a_fit_is_handed_to_the_sliders_and_the_axes_can_follow_them():
    app = open_page("distributions", read_example("horse_kicks"), distributions_section="Fit a column")
    widget(app.button, "Adjust with sliders").click().run()
    widget(app.slider, "Rate, λ").set_value(1.8).run()
    widget(app.button, "Fit axes").click().run()
    assert (widget(app.slider, "Rate, λ").value, widget(app.slider, "Rate, λ").max) == (1.8, 5.4)


def test_a_preset_sets_the_covariance():
    app = open_page("distributions", distributions_section="Random vectors")
    widget(app.button, "Σ = 2 I").click().run()
    assert "Y has mean 0 and standard deviation 1.41" in page_text(app)


@pytest.mark.parametrize(
    ("section", "state", "expected"),
    [
        ("Fit a column", {}, "None of these families fits “age”"),
        ("Random vectors", {"two_view": "Surface"}, "Y has mean 0.6 and standard deviation 0.8"),
        ("Random vectors", {"vector": "Multinomial"}, "expect 6 of A"),
        ("Random vectors", {"vector": "Dirichlet"}, "50.0% A"),
        (
            "Random vectors",
            {"vector": "Three normals", "correlation_XY": 0.9, "correlation_XZ": 0.9, "correlation_YZ": -0.9},
            "eigenvalue -0.8",
        ),
        ("Limits", {}, "4,000 averages"),
        ("Limits", {"source": "No mean at all (Cauchy)"}, "needs a finite variance"),
        ("Limits", {"limit": "Law of large numbers"}, "close in on the mean, 1"),
        ("Limits", {"limit": "Binomial to Poisson", "limit_rate": 0.0}, "at most 0 percentage points"),
        ("Coins, dice and cards", {}, "exactly 1/2"),
        ("Coins, dice and cards", {"space": "coins"}, "exactly 7/8"),
        ("Coins, dice and cards", {"space": "cards", "size_cards": 2}, "exactly 1/17"),
    ],
)
def test_each_view_answers(section, state, expected):
    state = {f"distributions_{key}": value for key, value in state.items()}
    assert expected in page_text(open_page("distributions", distributions_section=section, **state))


@pytest.mark.parametrize("section", ["Sliders", "Fit a column"])
@pytest.mark.parametrize(
    "columns", [{"x": [1.5]}, {"x": [None, None]}, {"城市": ["北京", "上海"]}, {"*x*": [1.5, 2.5]}]
)
def test_awkward_tables_get_a_chart_or_a_message(section, columns):
    app = open_page("distributions", pc.Dataset(pd.DataFrame(columns)), distributions_section=section)
    assert app.get("plotly_chart") or app.warning or app.info


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"week": [0, 2, 4, 6, 11] * 10}, "“week” takes only a few set values"),
        ({"city": ["Oslo", "Rome"] * 10}, "no column of numbers"),
    ],
)
def test_an_example_curve_says_why_it_is_not_a_fit(columns, reason):
    text = page_text(open_page("distributions", pc.Dataset(pd.DataFrame(columns))))
    assert reason in text and "not drawn from your data" in text
