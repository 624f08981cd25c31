"""What follows from how the columns were made must not pass for news, and real links must survive that."""

import numpy as np
import pandas as pd
import pytest

import probcore as pc
from benchmarks.study_findings import false_alarms
from probcore.dependence.search.allowance import BLANKS, Allowance
from probcore.dependence.search.third_findings import _reversal
from tests.dependence.tables import labels

ROWS = 2000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def news(found):
    return [finding.columns for finding in found if finding.is_news]


def thirds(found):
    return {finding.columns[2] for finding in found if len(finding.columns) == 3}


def counted(frame):
    return pc.Dataset(frame.value_counts().reset_index(), "count")


def births(rng):
    smokes = rng.random(ROWS) < 0.3
    weight = rng.normal(7.3, 1, ROWS) - 3 * (rng.random(ROWS) < np.where(smokes, 0.25, 0.04))
    return pd.DataFrame({"smokes": smokes, "weight": weight})


@pytest.mark.parametrize("how", ["rounded", "mistyped", "bands", "counts"])
def test_a_number_cut_into_ranges_is_neither_news_nor_held_fixed(rng, how):
    frame = births(rng)
    cut = np.digitize(frame["weight"], [5.5, 7, 8.5] if how == "bands" else [5.5])
    slips = (rng.random(ROWS) < 0.01) & (how == "mistyped")
    frame = frame.assign(low=labels(cut ^ slips), weight=frame["weight"].round(1))
    found = pc.findings(counted(frame) if how == "counts" else frame, outcome="weight")
    assert news(found) == [("smokes", "weight")]
    assert (found[-1].kind, found[-1].columns) == ("determines", ("weight", "low"))
    assert pc.dependence.informants(frame, "weight").restating == ("low",)


def test_a_cut_of_a_second_measurement_explains_nothing(rng):
    frame = births(rng)
    found = pc.findings(frame.assign(low=frame["weight"] + rng.normal(0, 0.3, ROWS) < 5.5), outcome="weight")
    assert ("smokes", "weight") in news(found)
    assert "low" not in thirds(found)


@pytest.mark.parametrize("values", [5, 1000])
def test_a_steep_response_is_no_cut(rng, values):
    dose = rng.integers(values, size=ROWS) / (values - 1)
    frame = pd.DataFrame({"dose": dose, "dead": dose + rng.logistic(0, 0.025, ROWS) > 0.5})
    assert news(pc.findings(frame, outcome="dead")) == [("dose", "dead")]


@pytest.mark.parametrize("name", ["SE", "rate_std_err", "wobble"])
def test_a_rate_is_compared_within_causes_and_not_given_its_own_error(rng, name):
    cause, rural = np.repeat(np.arange(10), 40), np.tile([0, 1], 200)
    rate = 10 * 1.5**cause * np.exp(0.1 * rural + rng.normal(0, 0.1, 400))
    error = np.sqrt(rate / np.where(rural, 1, 6) / rng.uniform(1, 2, 400))
    frame = pd.DataFrame({"area": np.where(rural, "rural", "urban"), "cause": labels(cause), "rate": rate})
    found = pc.findings(frame.assign(**{name: error}), outcome="rate")
    (finding,) = (own for own in found if own.is_news and own.columns[:2] == ("area", "rate"))
    assert finding.columns[2] == "cause"
    assert "urban goes with lower" in finding.text
    assert name not in thirds(own for own in found if own.kind != "explained" and not own.is_doubtful)
    assert name == "wobble" or name not in thirds(found)


@pytest.mark.parametrize("shares", [[1 / 6] * 6, [0.3, 0.2, 0.2, 0.1, 0.1, 0.1]])
def test_raters_are_no_paradox_given_their_average(rng, shares):
    ratings = (5 + 1.5 * rng.normal(size=(ROWS, 1)) + 1.5 * rng.normal(size=(ROWS, 6))).round()
    found = pc.findings(pd.DataFrame(ratings).add_prefix("r").assign(overall=(ratings @ shares).round(2)))
    assert "overall" not in {name for columns in news(found) for name in columns} | thirds(found)
    assert "average or a weighted sum" in found[-1].text


def test_a_score_of_points_is_not_held_fixed(rng):
    signs = pd.DataFrame(rng.random((ROWS, 4)) < 0.4).add_prefix("sign")
    assert {finding.kind for finding in pc.findings(signs.assign(risk=signs @ [1, 2, 2, 3]))} == {
        "arithmetic"
    }


@pytest.mark.parametrize(("shared", "kind"), [(0, "hidden"), (0.6, "reversal")])
def test_a_link_given_a_consequence_comes_last_with_a_warning(rng, shared, kind):
    both, *noise = rng.normal(size=(4, ROWS))
    x, y = shared * both + noise[:2]
    frame = pd.DataFrame({"x": x, "y": y, "z": x + y + noise[2], "again": 2 * x})
    *others, last = pc.findings(frame)
    assert (last.kind, last.is_doubtful, last.title) == (kind, True, "May mislead")
    assert last.text.startswith("Take care")
    assert "Simpson" not in last.text
    assert not thirds(others)


def test_a_link_within_grades_that_both_columns_earn_is_doubted(rng):
    x, y, noise = rng.normal(size=(3, ROWS))
    found = pc.findings(pd.DataFrame({"a": x, "b": y, "grade": labels(np.digitize(x + y + noise, [-1, 1]))}))
    assert [finding.is_doubtful for finding in found] == [False, False, True]


def test_a_reversal_by_age_still_leads(rng):
    age, *noise = rng.normal(size=(3, ROWS))
    x = age + noise[0] / 2
    first = pc.findings(pd.DataFrame({"x": x, "y": 2 * age - x + noise[1] / 2, "age": 50 + 10 * age}))[0]
    assert (first.kind, first.columns) == ("reversal", ("x", "y", "age"))


def test_a_link_between_long_tailed_labels_is_not_credited_to_an_idle_third(rng):
    country, firm = np.minimum(rng.zipf(2, (2, 8000)), 100)
    firm = np.where((country == 2) & (rng.random(8000) < 0.3), 2, firm)
    frame = pd.DataFrame({"country": country, "firm": firm}).map("n{}".format)
    assert not thirds(pc.findings(frame.assign(cot=rng.random(8000) < 0.02)))


def trial(ill_on_drug):
    """Two arms of 300 with 80 ill on the placebo, and 20 columns that are even in every cell."""
    arm = np.arange(300)
    frame = pd.DataFrame({"drug": np.repeat([0, 1], 300), "ill": np.r_[arm < 80, arm < ill_on_drug]})
    rng, cells = np.random.default_rng(0), frame.groupby(["drug", "ill"])["drug"]
    even = {f"c{at}": cells.transform(lambda own: rng.permutation(len(own)) % 2) for at in range(20)}
    return frame.assign(**even)


def test_an_outcomes_pairs_are_a_family_of_their_own():
    assert not pc.findings(trial(45))
    found = pc.findings(trial(45), outcome="ill")
    assert (news(found), found.near_misses) == ([("drug", "ill")], ())


def test_a_near_miss_is_named_but_is_no_finding():
    found = pc.findings(trial(55), outcome="ill")
    assert not found
    assert "The nearest miss for “ill”: “drug” (p = 0.01" in found.summary
    assert "With 21 columns tried" in found.summary
    assert "miss" not in pc.findings(trial(75), outcome="ill").summary


@pytest.mark.parametrize("outcome", [None, "0"])
@pytest.mark.parametrize("columns", [3, 30])
def test_the_levels_add_up_to_at_most_one_in_twenty(columns, outcome):
    allowance, pairs = Allowance(columns, outcome), np.transpose(np.triu_indices(columns, 1)).astype(str)
    spent = sum(allowance.for_pair(*pair) + (columns - 2) * allowance.for_triple for pair in pairs)
    assert spent + BLANKS <= 0.05 + 1e-12


def test_noise_seldom_gives_any_finding_about_an_outcome():
    assert false_alarms(60, outcome=True).total() <= 4


@pytest.mark.parametrize("layout", ["all", "no base", "apart", "counts"])
def test_dummies_of_one_variable_are_told_once(rng, layout):
    body = rng.integers(4, size=ROWS)
    frame = pd.get_dummies(pd.Series(["coupe", "open", "sedan", "wagon"])[body].to_numpy(), dtype=int)
    frame = frame.assign(doors=np.where(body < 2, 2, 4), price=rng.normal(body == 1).round(1))
    frame = frame.drop(columns=["wagon"] * (layout == "no base")).assign(radio=rng.integers(2, size=ROWS))
    if layout == "apart":
        frame = frame[["coupe", "radio", "open", "price", "sedan", "doors", "wagon"]]
    found = pc.findings(counted(frame) if layout == "counts" else frame)
    assert set(news(found)[0]) == {"open", "price"}
    assert all("price" in columns[:2] for columns in news(found))
    (told,) = (finding for finding in found if finding.kind == "exclusive")
    assert "Together they give “doors”" in told.text


@pytest.mark.parametrize(
    ("names", "kind"), [(["vaccinated", "measles"], "strongest"), (["area_north", "area_south"], "exclusive")]
)
def test_two_things_that_never_meet_are_news_unless_named_alike(rng, names, kind):
    which = rng.integers(3, size=ROWS)
    (finding,) = pc.findings(pd.DataFrame({name: which == at for at, name in enumerate(names)}))
    assert finding.kind == kind


@pytest.mark.parametrize("wording", ["nk", "Don't know", "skipped"])
def test_a_level_in_much_the_same_cases_is_told_once(rng, wording):
    answers = rng.random((5, ROWS)) < 0.4
    answers[1] ^= answers[0] & (rng.random(ROWS) < 0.9) & ~answers[1]
    unknown = (rng.random(ROWS) < 0.15) ^ (rng.random((5, ROWS)) < 0.02)
    frame = pd.DataFrame(np.where(unknown, wording, np.where(answers, "y", "n")).T, columns=list("abcde"))
    real, shared = pc.findings(frame)
    assert (real.columns, shared.kind) == (("a", "b"), "shared")
    assert f"Leave out the cases with a = {wording} or b = {wording}" in real.text
    assert f"have b = {wording}" not in real.text
    assert "largely" in shared.text


def test_columns_that_agree_in_every_level_share_none(rng):
    party = np.where(rng.random((3, ROWS)) < 0.8, rng.integers(3, size=ROWS), rng.integers(3, size=(3, ROWS)))
    found = pc.findings(pd.DataFrame(labels(party).T, columns=["first", "second", "third"]))
    assert [finding.kind for finding in found] == ["strongest"] * 3


def test_a_label_that_is_nearly_unique_is_left_out_and_named(rng):
    house = np.r_[np.arange(800), rng.integers(800, size=130)]
    area, lot = rng.normal(size=(2, 800))[:, house]
    frame = pd.DataFrame({"place": [f"{at} Elm" for at in house], "area": area, "lot": lot})
    data = pc.Dataset(frame.assign(price=area + rng.normal(size=930)))
    found = pc.findings(data)
    assert data["place"].kind == "label"
    assert [finding.columns for finding in found] == [("area", "price")]
    assert any("nearly every case: “place”" in note for note in found.notes)
    assert pc.dependence.informants(data, "area").identifiers == ("place",)


def test_a_reversal_must_survive_the_size_of_the_search():
    data = pc.dataset.read_example("berkeley_admissions")
    pooled, within = (pc.independence(data, "gender", "admit", given) for given in ([], ["dept"]))
    assert _reversal(pooled, within, 1.1 * within.p_value, doubtful=False).kind == "reversal"
    assert _reversal(pooled, within, 0.9 * within.p_value, doubtful=False) is None
