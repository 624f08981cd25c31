import numpy as np
import pandas as pd
import pytest

import probcore as pc


@pytest.fixture(scope="module")
def leaky(titanic):
    return pc.Dataset(titanic.frame.assign(lifeboat=(titanic.frame["survived"] == "yes") * 7.0))


@pytest.mark.parametrize("textbook", [False, True])
def test_every_result_warns_of_a_giveaway(leaky, textbook):
    features = [*pc.classify.default_features(leaky, "survived"), "lifeboat"]
    model = pc.NaiveBayes.fit(leaky, "survived", features, textbook=textbook)
    test = pc.classify.cross_validate(leaky, "survived", features, textbook=textbook)
    results = [
        model,
        model.explain({"lifeboat": 7}),
        model.likelihoods("sex"),
        model.score(leaky),
        pc.classify.matching_rows(leaky, model, {"lifeboat": 7}, "yes"),
        test,
        test.reliability("yes"),
        test.decide("yes"),
        *([] if textbook else [model.overlap(), pc.classify.compare(leaky, "survived", features)]),
    ]
    for result in results:
        assert result.notes[0].startswith("“lifeboat” gives away “survived”"), type(result)


def test_the_textbook_model_does_not_take_many_levels_for_a_giveaway():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"y": random.choice(["a", "b"], 200), "tag": random.integers(1_000, size=200)})
    data = pc.read_csv(
        frame.to_csv(index=False).encode(), settings=pc.dataset.Settings(kinds={"tag": "label"})
    )
    assert not pc.NaiveBayes.fit(data, "y", textbook=True).warnings


def panel(states, years):
    """Each state keeps one law and about one size throughout, and the two are unrelated."""
    random, state = np.random.default_rng(0), np.repeat(np.arange(states), years)
    names = ["".join(letters) for letters in random.choice(list("abcdefgh"), (states, 8))]
    columns = {
        "state": np.array(names)[state],
        "year": np.tile(2000 + np.arange(years), states),
        "size": random.normal(size=states)[state] + random.normal(0, 0.01, len(state)),
        "law": np.array(["no", "yes"])[state % 2],
    }
    return pc.Dataset(pd.DataFrame(columns))


@pytest.mark.parametrize("years", [5, 12])
def test_the_rows_of_a_panel_unit_are_held_out_together(years):
    data = panel(40, years)
    assert "state" not in pc.NaiveBayes.fit(data, "law").features
    assert pc.classify.cross_validate(data, "law").accuracy < 0.7
    assert pc.classify.cross_validate(data, "law", group=False).accuracy > 0.95


def test_a_unit_may_still_be_the_target_or_a_chosen_feature():
    data = panel(40, 12)
    assert len(pc.NaiveBayes.fit(data, "state").classes) == 40
    assert pc.NaiveBayes.fit(data, "law", ["state"]).features == ["state"]


def test_a_few_series_or_many_categories_stay_features():
    assert pc.dependence.default_group(panel(6, 12)) is None
    jobs = np.random.default_rng(0).choice(
        [f"job {letter * 2}{other}" for letter in "abcdefgh" for other in "vwxyz"], 2_000
    )
    assert pc.dependence.default_group(pc.Dataset(pd.DataFrame({"job": jobs}))) is None


def test_the_starting_case_is_one_telling_value(titanic, survival):
    assert pc.classify.starting_case(titanic, survival) == {"sex": "female"}


def test_numbers_are_rounded_in_words(titanic, survival):
    assert "age = 3.2963," in survival.explain({"age": 3.296299934387207}).summary
    assert survival.explain({"age": 1234567.0}).steps[0].value == "1234567"
