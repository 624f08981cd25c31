import numpy as np
import pandas as pd
import pytest
from scipy import stats

import probcore as pc
from probcore.synthesis import METHODS, scorecard, side_by_side
from probcore.synthesis.grouping import Grouping
from probcore.synthesis.measures import Yardstick, _p_value
from probcore.synthesis.scoring import Scorecard, Scores
from tests.support import reference_file

PENGUINS = pc.dataset.read_example("penguins")


@pytest.fixture(scope="module")
def orders():
    rng, rows = np.random.default_rng(0), 1_500
    plan = rng.choice(["基本", "plus"], rows)
    return pd.DataFrame(
        {
            "order_id": [f"A{i:05}" for i in range(rows)],
            "plan": plan,
            "price": (rng.lognormal(size=rows) + 20 * (plan == "plus")).round(2),
            "seats": np.where(plan == "plus", rng.integers(1, 400, rows) * 5, np.nan),
            "refund": np.where(rng.random(rows) < 0.9, 0, rng.random(rows) + 1),
            "monday": pd.Timestamp("2024-01-01") + pd.to_timedelta(7 * rng.integers(500, size=rows), "D"),
            "renewed": rng.integers(2, size=rows),
            "postcode": rng.choice(["01234", "00501", "1234"], rows),
            "comment": [
                f"the customer number {i} rang about the late delivery of a parcel" for i in range(rows)
            ],
            "currency": "EUR",
            "unused": None,
        }
    )


def test_each_kind_of_column_comes_back_as_its_kind(orders):
    rows = pc.synthesize(orders, 4_000)
    assert list(rows) == list(orders)
    assert rows["order_id"].is_unique
    assert not rows["order_id"].isin(orders["order_id"]).any()
    assert not rows["comment"].isin(orders["comment"]).any()
    assert rows["price"].equals(rows["price"].round(2))
    assert rows["price"].between(orders["price"].min(), orders["price"].max()).all()
    assert not rows["price"].isin(orders["price"]).all()
    assert rows["seats"].dtype == "Int64"
    assert (rows["seats"].dropna() % 5 == 0).all()
    assert (rows["monday"].dt.day_name() == "Monday").all()
    assert set(rows["renewed"]) == {0, 1}
    assert set(rows["postcode"]) == {"01234", "00501", "1234"}
    assert set(rows["currency"]) == {"EUR"}
    assert rows["unused"].isna().all()


def test_links_blanks_and_point_masses_are_kept(orders):
    rows = pc.synthesize(orders, 4_000)
    assert (rows["seats"].isna() == (rows["plan"] == "基本")).mean() > 0.99
    assert ((rows["price"] > 20) == (rows["plan"] == "plus")).mean() > 0.95
    assert (rows["refund"] == 0).mean() == pytest.approx((orders["refund"] == 0).mean(), abs=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_every_generator_keeps_the_penguins_links(method):
    card = scorecard(PENGUINS, method)
    assert card.links_kept(method) > 0.4
    assert card.generators[method].copied < 0.05


@pytest.mark.parametrize("method", METHODS)
def test_a_seed_repeats_and_another_differs(monkeypatch, method):
    if method != "network":
        monkeypatch.setattr(f"probcore.synthesis.{method}._STEPS", 8)
    first, again, other = (pc.synthesize(PENGUINS, 50, method, seed) for seed in (0, 0, 1))
    assert first.equals(again)
    assert not first.equals(other)


def test_on_adult_the_default_has_at_most_half_the_distance_of_shuffled_columns():
    card = scorecard(pc.read_csv(reference_file("test_only/adult.csv")))
    assert card.real.two_way < card.generators["network"].two_way <= card.shuffled.two_way / 2
    assert card.real.told_apart == pytest.approx(0.5, abs=0.04)
    assert card.shuffled.told_apart > 0.85


def test_a_table_of_counts_gives_its_cases():
    storms = pc.dataset.read_example("storms").frame
    rows = pc.synthesize(pc.Dataset(storms.assign(days=storms["days"] * 10**9), counts="days"), 20_000)
    assert "days" not in rows
    assert pc.probability(rows, {"lightning": "yes"}, {"storm": "yes"}).probability == pytest.approx(
        5 / 13, abs=0.02
    )


def test_the_measures_by_hand():
    training, held_out = np.array([[0, 0, 1, 1], [0, 0, 1, np.nan]]), np.array([[0.0, 0, 1, 1], [0, 0, 1, 1]])
    yardstick, rows = (
        Yardstick(training, held_out, [False, False]),
        np.array([[0, 0, 0, 1], [0, 1, 1, np.nan]]),
    )
    one_way, two_way = yardstick.distances(rows)
    assert (one_way.tolist(), two_way.tolist()) == ([0.25, 0.25], [0.75])
    assert yardstick.copied(rows) == 0.5


@pytest.mark.parametrize("seed", range(20))
def test_a_decoded_value_lies_in_its_group(seed):
    rng = np.random.default_rng(seed)
    values = (rng.standard_cauchy(300) * 10.0 ** rng.integers(-3, 12)).round(rng.integers(-1, 12))
    values[rng.random(300) < rng.random()] = rng.choice([0, np.nan])
    grouping = Grouping(values, numeric=bool(seed % 4), most=6)
    codes = grouping.encode(values)
    again = grouping.decode(codes, rng)
    assert set(codes) == set(range(grouping.size))
    assert np.array_equal(np.isnan(again), np.isnan(values))
    # Only a value rounded onto the very edge may cross it.
    assert (grouping.encode(again) == codes).mean() > 0.95


def test_the_scorecard_says_what_it_did_and_that_rows_are_not_anonymous(orders):
    notes = scorecard(orders, columns=list(orders)[:-1]).notes
    assert notes[0].startswith("Synthetic does not mean anonymous")
    assert all(f"“{name}”" in " ".join(notes) for name in ["order_id", "comment", "currency", "unused"])


@pytest.mark.parametrize("seed", range(5))
def test_links_are_claimed_only_where_they_are(seed):
    noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(300, 8))).add_prefix("x")
    assert "no clear links" in scorecard(noise.round().clip(-1, 1).iloc[:, :2]).summary
    assert scorecard(noise.assign(twin=2 * noise["x0"])).links_kept("network") > 0.3


def test_one_column_has_no_links_to_keep():
    card = scorecard(PENGUINS, columns=["body_mass_g"])
    assert "no clear links" in card.summary
    assert len(pc.plots.figure(card).data) == 3
    with pytest.raises(pc.ProbcoreError, match="different rows"):
        side_by_side([card, scorecard(PENGUINS, columns=["body_mass_g"], seed=1)])


@pytest.mark.parametrize(
    ("frame", "choices", "message"),
    [
        (PENGUINS.frame.head(5), {}, "only 5 rows"),
        (pd.DataFrame({"a": ["x"] * 50, "b": None}), {}, "nothing to learn"),
        (pd.DataFrame(np.random.default_rng(0).random((30, 151))), {}, "too many"),
        (PENGUINS, {"method": "magic"}, "no generator"),
        (PENGUINS, {"n": 0}, "from 1 to"),
        (PENGUINS, {"n": 10**9}, "from 1 to"),
        (PENGUINS, {"columns": ["beak"]}, "no column"),
    ],
)
def test_refusals_name_the_cause(frame, choices, message):
    with pytest.raises(pc.ProbcoreError, match=message):
        pc.synthesize(frame, **{"n": 10} | choices)


def test_a_few_fractional_ages_do_not_make_the_others_fractional():
    ages = pc.synthesize(pc.dataset.read_example("titanic"), 20_000)["age"].dropna()
    assert (ages[ages > 2] * 10 % 1 == 0).all()
    assert (ages[ages > 72] % 1 == 0).all()


def test_dates_with_times_and_extreme_numbers_stay_in_range():
    rng = np.random.default_rng(0)
    seconds = pd.to_timedelta(rng.integers(10**7, size=200), "s")
    frame = pd.DataFrame(
        {
            "at": pd.Timestamp("2024-01-01") + seconds,
            "huge": rng.normal(size=200) * 1e300,
            "tiny": rng.random(200) * 1e-12,
        }
    )
    rows = pc.synthesize(frame, 500)
    assert all(rows[name].between(frame[name].min(), frame[name].max()).all() for name in frame)
    assert rows.nunique().min() > 200
    assert (rows["at"].dt.microsecond == 0).all()


@pytest.mark.parametrize(
    ("copied", "by_chance", "ending"),
    [
        (0, 0, "None is a copy of a row that it learned from."),
        (0.1, 0.08, "against 8.0% by coincidence among real rows that it did not see."),
    ],
)
def test_copies_are_set_against_coincidence(copied, by_chance, ending):
    real, drawn = Scores(0.1, 0.1, 0.5, by_chance, 0.1), Scores(0.1, 0.1, 0.5, copied, 0.1)
    assert Scorecard(real, real, {"network": drawn}, {}, ()).summary.endswith(ending)


@pytest.mark.parametrize("table", [[[30, 10, 5], [12, 25, 9]], [[3, 0], [40, 60]], [[1, 1], [2, 200]]])
def test_a_pair_is_linked_by_the_more_cautious_of_scipys_two_tests(table):
    tests = [stats.chi2_contingency(table, correction=False, lambda_=power) for power in (1, 0)]
    assert _p_value(np.array(table)) == pytest.approx(max(test.pvalue for test in tests))


def test_the_share_kept_can_be_read_off_the_chart():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 8))).add_prefix("x")
    card = scorecard(table.assign(twin=2 * table["x0"]))
    figure = pc.plots.figure(card)
    (bars,) = (
        bar
        for bar, title in zip(figure.data, figure.layout.annotations, strict=True)
        if "Pairs" in title.text
    )
    real, drawn, shuffled = bars.x
    assert f"keep about {(shuffled - drawn) / (shuffled - real):.0%} " in card.summary
    assert "in the 1 of 36 pairs" in card.summary
