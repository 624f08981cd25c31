"""Where a blank may mean "none", an answer says which rows it is about."""

import numpy as np
import pandas as pd
import pytest

import probcore as pc


@pytest.fixture(scope="module")
def days():
    """Spells of five days. A dry day is blank."""
    rng, weather = np.random.default_rng(0), np.array(["rain", "fog", None])
    spells = [rng.choice(weather, 200, p=chances) for chances in ([0.15, 0.05, 0.8], [0.2, 0.4, 0.4])]
    event = np.concatenate(spells).repeat(5)
    return pd.DataFrame({"city": np.repeat(["dry", "wet"], 1_000), "event": event})


def counted(hits):
    return f"{hits.mean():.1%} ({hits.sum():,} of {len(hits):,})"


def test_every_answer_begins_with_the_share_that_is_filled_in(days):
    chain = pc.sequences.MarkovChain.fit(days, "event", sequence="city")
    answers = [
        pc.probability(days, "event = rain", "city = dry"),
        pc.conditional(days, "event", "city"),
        pc.pool_rates(days, "event", group="city", success="rain"),
        pc.distributions.compare_groups(days, "event", "city", "dry", "wet", success="rain"),
        pc.distributions.update_chance(days, "event", "rain"),
        pc.distributions.update_shares(days, "event"),
        *(chain, chain.forecast(), chain.long_run(), chain.absorption("fog")),
        *(chain.simulate(), chain.check()),
        pc.sequences.hidden_states(days, "event", sequence="city", states=1),
        pc.sequences.hidden_states(days, "event", sequence="city", states=2),
    ]
    for answer in answers:
        assert answer.summary.startswith(
            f"Among the {days.event.notna().mean():.1%} of rows where “event” is"
        )
        assert "all rows" not in answer.summary


def test_the_figure_that_counts_blanks_stands_beside_it(days):
    dry, wet = (days.event[days.city == city] == "rain" for city in ("dry", "wet"))
    assert pc.probability(days, "event = rain", "city = dry").summary.endswith(f"{counted(dry)}.")
    assert pc.conditional(days, "event", "city").summary.endswith(f"{counted(dry)} against {counted(wet)}.")
    assert pc.marginal(days, "event").summary.endswith(f"{counted(days.event == days.event.mode()[0])}.")
    moves = days.assign(next=days.groupby("city").event.shift(-1)).drop([999, 1_999])
    summary = pc.sequences.MarkovChain.fit(days, "event", sequence="city").summary
    state = "rain" if "After “rain”" in summary else "fog"
    assert summary.endswith(f"{counted(moves.next[moves.event == state] == state)}.")


def test_few_blanks_matter_only_where_the_condition_gathers_them(days):
    days = days.assign(event=days.event.fillna("none").mask(days.index < 100), day=days.index)
    assert pc.probability(days, "event = rain", "city = wet").summary.startswith("P(")
    assert pc.probability(days, "event = rain", "day < 150").summary.startswith("Among the 95.0% of rows")


@pytest.fixture(scope="module")
def readings():
    """`gappy` is blank in 40% of the rows."""
    rng = np.random.default_rng(0)
    x, noise, other = rng.normal(size=(3, 500))
    labels = {name: rng.choice(["a", "b"], 500) for name in ("state", "action", "next")}
    frame = pd.DataFrame({"x": x, "gappy": x + noise, "other": other + x / 2, **labels})
    return frame.assign(gappy=frame.gappy.mask(frame.index % 5 < 2))


ABOUT_A_NUMBER = {
    "average": lambda data, name: pc.tables.moments(data, name, "state"),
    "median": lambda data, name: pc.tables.distribution_function(data, name, "state"),
    "correlation": lambda data, name: pc.tables.covariance(data, ["x", name]),
    "policy": lambda data, name: pc.sequences.DecisionProcess.fit(
        data, "state", "action", name, "next"
    ).solve(),
    "order of a chain": lambda data, name: pc.sequences.MarkovChain.fit(data, "state", name),
    "order of hidden states": lambda data, name: pc.sequences.hidden_states(data, "x", name, states=1),
}


@pytest.mark.parametrize("view", ABOUT_A_NUMBER)
def test_a_number_with_many_blanks_is_named_first(readings, view):
    gappy, full = (ABOUT_A_NUMBER[view](readings, name).summary for name in ("gappy", "other"))
    assert gappy.startswith("Among the 60.0% of rows where “gappy” is filled in: ")
    assert "Among" not in full


def test_a_correlation_speaks_only_of_the_blanks_in_the_pair_that_it_names(readings):
    summary = pc.tables.covariance(readings.assign(gappy=readings.gappy[::-1].to_numpy())).summary
    assert summary.startswith("The clearest") and "gappy" not in summary


def test_a_blank_order_is_not_a_value_that_could_count_as_no(readings):
    spells = readings.assign(state=np.where(readings.gappy > 0, "high", "low"))
    assert pc.sequences.MarkovChain.fit(spells, "state", "gappy").summary.endswith("overall.")


def test_a_table_says_how_many_rows_its_condition_could_not_judge(readings):
    ending = f"A blank in “gappy” keeps out {counted(readings.gappy.isna())} of all rows."
    assert pc.marginal(readings, "state", where="gappy > 0").summary.endswith(ending)
    for where in ("x > 0", "gappy is blank", "gappy is not blank"):
        assert "keeps out" not in pc.marginal(readings, "state", where=where).summary
