import numpy as np
import pandas as pd
import pytest

import probcore as pc
from benchmarks.study_findings import noise_table
from probcore.results import Result
from tests.dependence.tables import labels, mixed_table

ROWS = 3000


def of_kind(frame, kind):
    return [finding for finding in pc.findings(frame) if finding.kind == kind]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_berkeleys_gap_reverses_by_department_and_a_still_differs():
    first = pc.findings(pc.dataset.read_example("berkeley_admissions"))[0]
    assert (first.kind, first.columns) == ("reversal", ("gender", "admit", "dept"))
    for fact in (
        "44.5% for gender = Male",
        "30.4%",
        "vanishes or reverses",
        "dept = A",
        "82.4%",
        "p = 0.00135",
    ):
        assert fact in first.text
    pooled, department_a = pc.plots.figure(first).data[:2]
    assert (*pooled.y, *department_a.y) == pytest.approx((557 / 1835, 1198 / 2691, 89 / 108, 512 / 825))


def test_a_reversal_between_numbers_is_found(rng):
    group, x, noise = rng.integers(3, size=ROWS), *rng.normal(size=(2, ROWS))
    (finding,) = of_kind(
        pd.DataFrame({"x": x + 3 * group, "y": 3 * group - x + noise, "g": labels(group)}), "reversal"
    )
    assert finding.columns == ("x", "y", "g")
    assert "3 of 3 groups" in finding.text


@pytest.mark.parametrize("rows", [ROWS, 60_000])
def test_a_link_that_shrinks_to_little_is_explained_whatever_p_is(rng, rows):
    z, ex, ey = rng.normal(size=(3, rows))
    frame = pd.DataFrame({"x": z + ex, "y": z + ey + 0.03 * ex, "z": z, "idle": rng.normal(size=rows)})
    (finding,) = of_kind(frame, "explained")
    assert finding.columns == ("x", "y", "z")
    assert rows == ROWS or finding.test.verdict == "dependent"


def test_a_link_that_shows_only_given_a_third_is_found_once(rng):
    x, y, idle = rng.integers(2, size=(3, ROWS))
    z = x ^ y ^ (rng.random(ROWS) < 0.2)
    (finding,) = pc.findings(
        pd.DataFrame({"x": labels(x), "y": labels(y), "z": labels(z), "idle": labels(idle)})
    )
    assert (finding.kind, set(finding.columns)) == ("hidden", {"x", "y", "z"})


def test_copies_and_columns_that_fix_others_are_named_and_explain_nothing(rng):
    town, celsius = rng.integers(12, size=ROWS), rng.normal(size=ROWS)
    frame = pd.DataFrame({"county": labels(town // 4), "town": labels(town), "celsius": celsius})
    frame = frame.assign(fahrenheit=32 + 1.8 * celsius, sales=celsius + rng.normal(size=ROWS))
    assert {(finding.kind, finding.columns) for finding in pc.findings(frame)} == {
        ("determines", ("town", "county")),
        ("copy", ("celsius", "fahrenheit")),
        ("strongest", ("celsius", "sales")),
    }


def test_blanks_that_depend_on_another_column_are_found():
    (finding,) = of_kind(pc.dataset.read_example("titanic"), "blanks")
    assert finding.columns == ("age", "passenger_class")
    assert f"{208 / 709:.1%}" in finding.text


def test_noise_seldom_gives_any_finding():
    assert sum(bool(pc.findings(noise_table(seed))) for seed in range(60)) <= 4


def test_findings_are_results_that_quote_the_independence_test_and_claim_no_cause():
    data = pc.dataset.read_example("penguins")
    found = pc.findings(data)
    assert isinstance(found, list)
    assert isinstance(found, Result)
    assert len(found.to_frame()) == len(found) > 5
    for finding in found:
        assert isinstance(finding, Result)
        assert pc.plots.figure(finding).data
        assert "cause" not in finding.text
        if finding.kind != "blanks":
            test = pc.independence(data, *finding.columns[:2], finding.columns[2:])
            assert (finding.test.p_value, finding.test.effect) == (test.p_value, test.effect)


def test_a_wide_table_is_screened_and_says_so(rng):
    frame = pd.DataFrame(rng.normal(size=(500, 120))).add_prefix("c")
    frame["c117"] += frame["c83"]
    found = pc.findings(frame)
    assert [finding.columns for finding in found] == [("c83", "c117")]
    assert "7,140 pairs" in found.summary
    assert any("40 of 120 columns" in note for note in found.notes)


def test_a_long_table_is_mapped_on_a_sample_but_reported_in_full(rng):
    x = rng.integers(2, size=300_000)
    found = pc.findings(pd.DataFrame({"x": x, "y": x ^ (rng.random(len(x)) < 0.3)}))
    assert found[0].test.n == 300_000
    assert any("250,000 of 300,000 rows" in note for note in found.notes)


@pytest.mark.parametrize("rows", [1, 2, 5, 30])
def test_tiny_tables_give_no_error(rows):
    frame = mixed_table(0, rows).assign(empty=np.nan, same="k")
    assert pc.findings(frame).summary.endswith(".")
    assert pc.findings(frame[["score"]]) == []


def test_a_target_separates_what_adds_from_what_only_echoes(rng):
    first, second, idle, *noise = rng.normal(size=(5, ROWS))
    frame = pd.DataFrame({"first": first, "second": second, "echo": first + 0.5 * noise[0], "idle": idle})
    result = pc.dependence.informants(frame.assign(goal=labels(2 * first + second + noise[1] > 0)), "goal")
    table = result.to_frame().set_index("column")
    assert list(table.index) == ["first", "echo", "second", "idle"]
    assert table["verdict"].tolist() == ["dependent"] * 3 + ["negligible"]
    assert list(table.index[table["verdict_given_others"] == "dependent"]) == ["first", "second"]
    assert result.summary.startswith("“first” tells most")


def test_a_target_sets_aside_what_restates_it_and_says_which_way_the_rest_run(rng):
    risk, noise, other = rng.normal(size=(3, ROWS))
    step = np.digitize(risk + noise + other, np.linspace(-3, 3, 11))
    frame = pd.DataFrame({"grade": step // 3 * 10, "fine": labels(step), "risk": -risk, "other": other / 2})
    result = pc.dependence.informants(frame, "grade")
    assert result.restating == ("fine",)
    assert "restating “grade”: “fine”" in result.summary
    table = result.table.set_index("column")
    assert table["verdict_given_others"].to_dict() == {"risk": "dependent", "other": "dependent"}
    assert table.loc["risk", "which_way"].startswith("Higher “risk” goes with lower “grade”")
    assert pc.dependence.informants(frame, "grade", set_aside=False).summary.startswith("“fine” tells most")
    assert pc.dependence.informants(frame, "grade", exclude="risk").table["column"].tolist() == ["other"]
    assert "No other column" in pc.dependence.informants(frame, "grade", exclude=["risk", "other"]).summary


def test_the_most_telling_column_is_not_also_listed_as_adding_nothing(rng):
    a, b, *noise = rng.normal(size=(4, ROWS))
    frame = pd.DataFrame({"both": a + b + noise[0] / 2, "a": a, "b": b, "goal": a + b + noise[1]})
    summary = pc.dependence.informants(frame, "goal").summary
    assert summary.startswith("“both” tells most")
    assert "“both”" not in summary.partition("tell much the same.")[2] != ""


def test_near_copies_make_one_finding_and_one_stands_for_them(rng):
    size, noise = rng.normal(size=(2, ROWS))
    frame = pd.DataFrame(size[:, None] + 0.15 * rng.normal(size=(ROWS, 5))).add_prefix("pop")
    strong, alike = pc.findings(frame.assign(sales=size + noise))
    assert (strong.kind, alike.kind) == ("strongest", "alike")
    assert set(strong.columns) == {alike.columns[0], "sales"}
    assert all(name in alike.text for name in frame)
    assert pc.findings(frame, outcome="pop3")[0].columns[0] == "pop3"


def test_what_tells_most_about_the_outcome_is_no_copy_and_can_reverse_a_link(rng):
    size, *noise = rng.normal(size=(5, ROWS))
    quality = -0.6 * size + 0.8 * noise[0]
    frame = pd.DataFrame({"carat": size, "width": size + noise[1] / 20, "depth": size + noise[2] / 20})
    frame = frame.assign(quality=quality, price=size + 0.2 * quality + noise[3] / 4)
    found = {finding.kind: finding.columns for finding in reversed(pc.findings(frame, outcome="price"))}
    assert found["strongest"] == ("carat", "price")
    assert found["reversal"] == ("quality", "price", "carat")
    assert "price" not in found["alike"]


def made_by(rng, formula):
    """Two unrelated amounts, a column made from them, and a real link that is weaker than its own."""
    a, b, c = np.exp(rng.normal(size=(3, ROWS)) / 2).round(2)
    rain, noise = rng.normal(size=(2, ROWS))
    frame = pd.DataFrame({"sales": a, "b": b, "c": c, "rain": rain, "delay": rain / 3 + noise})
    return frame.assign(rare=b * (rng.random(ROWS) < 0.9)).eval(formula).drop(columns="rare")


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("made = sales + b", "“made” is close to “"),
        ("made = sales + b + c", "“made” is close to “"),
        ("made = 100 * sales * b", "“made” is nearly in proportion to “"),
        ("made = 100 * sales / b", "“sales” is nearly in proportion to “made” × “b”"),
    ],
)
def test_arithmetic_is_named_as_such_and_comes_after_real_links(rng, formula, words):
    found = pc.findings(made_by(rng, formula))
    assert ("rain", "delay") in [finding.columns for finding in found if finding.kind == "strongest"]
    assert found[-1].kind == "arithmetic"
    assert any(words in finding.text for finding in found)
    assert "/" in formula or [finding.kind for finding in found].count("strongest") == 1


@pytest.mark.parametrize(
    ("name", "always_less", "kind"),
    [("all", False, "arithmetic"), ("all_sales", True, "arithmetic"), ("visitors", True, "strongest")],
)
def test_a_part_is_known_by_reaching_its_total_or_by_its_name(rng, name, always_less, kind):
    sales, rest = rng.poisson(np.exp(rng.normal(1.5, 0.8, (2, ROWS))))
    (finding,) = pc.findings(pd.DataFrame({"sales": sales, name: sales + rest + always_less}))
    assert finding.kind == kind


@pytest.mark.parametrize("formula", ["worked_out = price / area", "worked_out = price - area"])
def test_a_rate_or_a_difference_leaves_the_link_between_its_sources_real(rng, formula):
    area = np.exp(rng.normal(7, 0.4, ROWS)).round()
    frame = pd.DataFrame({"area": area, "price": (area * np.exp(rng.normal(0, 0.4, ROWS)) + 0.5).round()})
    first = pc.findings(frame.eval(formula), outcome="price")[0]
    assert (first.kind, first.columns) == ("strongest", ("area", "price"))


def test_a_reversal_from_holding_the_outcome_fixed_does_not_lead(rng):
    both, *noise = rng.normal(size=(4, ROWS))
    x, y = 0.45 * both + noise[:2]
    found = pc.findings(pd.DataFrame({"x": x, "y": y, "churn": labels(x + y + noise[2] / 2 > 0)}))
    assert [finding.kind for finding in found] == [*["strongest"] * 3, "reversal"]
    assert "both columns feed into" in found[-1].text


def test_a_column_and_one_that_it_fixes_do_not_tell_the_same_story_twice(rng):
    town = rng.integers(12, size=ROWS)
    frame = pd.DataFrame({"town": labels(town), "county": labels(town // 4), "y": rng.normal(town / 4)})
    assert [finding.columns for finding in pc.findings(frame)] == [("town", "y"), ("town", "county")]


def test_columns_that_are_blank_together_make_one_finding_and_a_few_blanks_make_none(rng):
    frame = pd.DataFrame(rng.normal(size=(ROWS, 4)), columns=["a", "b", "c", "d"])
    frame["site"] = labels(np.append(rng.integers(3, size=ROWS - 8), [3] * 8))
    frame.loc[frame["site"] == frame["site"].iloc[0], ["a", "b", "c"]] = np.nan
    frame.loc[ROWS - 8 :, "d"] = np.nan
    assert [finding.columns for finding in pc.findings(frame)] == [("a", "site")]


def test_pairs_left_untested_are_marked_and_never_those_of_the_outcome(rng, monkeypatch):
    monkeypatch.setattr("probcore.dependence.search.overview._LINKED_ROWS_IF_SHORT", 8 * 2_000)
    walks = pd.DataFrame(rng.normal(size=(500, 8)).cumsum(0)).add_prefix("c")
    overview = pc.dependence.dependence_map(
        walks.assign(date=pd.date_range("2020", periods=500)), outcome="c5"
    )
    untested = overview.pairs[~overview.pairs["checked"]]
    assert len(untested) and "c5" not in untested[["x", "y"]].to_numpy()
    assert f"{36 - len(untested)} pairs tested (of 36 in all)" in overview.summary
    assert list(pc.plots.figure(overview).data[-1].text).count("…") == len(untested)


@pytest.mark.parametrize("formula", ["a + b", "a * b", "a + b + fee"])
def test_a_total_and_its_parts_are_no_paradox(rng, formula):
    a, b = np.exp((rng.normal(size=ROWS) + rng.normal(size=(2, ROWS))) / 3)
    frame = pd.DataFrame({"a": a, "b": b, "fee": rng.poisson(0.2, ROWS)}).eval(f"total = {formula}")
    assert not {finding.kind for finding in pc.findings(frame.drop(columns="fee"))} & {"reversal", "hidden"}


@pytest.mark.parametrize("pairs", [8, 30])
def test_an_outcome_leads_however_strong_the_other_links(rng, pairs):
    base = rng.normal(size=(ROWS, pairs))
    frame = pd.DataFrame(np.hstack([base, base + rng.normal(size=base.shape)])).add_prefix("c")
    frame["hours"] = rng.normal(size=ROWS)
    frame["left"] = labels(frame["hours"] / 4 + rng.normal(size=ROWS) > 0)
    assert not any("left" in finding.columns for finding in pc.findings(frame))
    found = pc.findings(frame, outcome="left")
    assert found[0].columns == ("hours", "left")
    assert "1 of them about “left”" in found.summary
    assert (f"chosen from all {found.map.tests:,}" in found.map.summary) == (pairs == 30)


def test_a_lead_that_does_not_fit_in_memory_costs_no_other_finding(rng, monkeypatch):
    def refuse(*_):
        raise pc.ProbcoreError("No room.")

    monkeypatch.setattr("probcore.dependence.statistics.conditional.require_memory", refuse)
    z, *noise = rng.normal(size=(3, ROWS))
    found = pc.findings(pd.DataFrame({"x": z + noise[0], "y": z + noise[1], "z": z}))
    assert [finding.kind for finding in found] == ["strongest"] * 3
    assert any("time or memory" in note for note in found.notes)


def test_the_penguins_reversal_leads():
    first = pc.findings(pc.dataset.read_example("penguins"))[0]
    assert (first.kind, first.columns[0], first.columns[2]) == ("reversal", "bill_depth_mm", "species")


@pytest.mark.parametrize("as_counts", [False, True])
def test_a_shared_level_is_told_once_and_its_own_column_gets_the_credit(rng, as_counts):
    line = rng.choice(["none", "copper", "fibre"], ROWS)
    extras = {name: np.where(line == "none", "no line", rng.choice(["yes", "no"], ROWS)) for name in "abc"}
    frame = pd.DataFrame(extras).assign(line=line, left=rng.random(ROWS) < np.where(line == "none", 0.1, 0.5))
    found = pc.findings(pc.Dataset(frame.value_counts().reset_index(), "count") if as_counts else frame)
    assert [(finding.kind, finding.columns[2:]) for finding in found] == [
        ("strongest", ()),
        *[("explained", ("line",))] * 3,
        ("shared", ()),
    ]
    assert found[0].columns == ("line", "left")
    assert f"{(line == 'none').sum():,} cases with line = none" in found[-1].text


def test_a_link_beyond_a_shared_level_is_still_told(rng):
    size = rng.integers(4, size=ROWS)
    finish = np.where(size == 0, 0, np.where(rng.random(ROWS) < 0.7, size, rng.integers(1, 4, ROWS)))
    found = pc.findings(pd.DataFrame({"size": labels(size), "finish": labels(finish)}))
    assert [finding.kind for finding in found] == ["strongest", "shared"]


@pytest.mark.parametrize("price_matters", [False, True])
def test_a_reversal_that_a_fourth_column_undoes_says_so_and_does_not_lead(rng, price_matters):
    plan, (years, own, noise) = rng.integers(3, size=10_000), rng.normal(size=(3, 10_000))
    risk = 1.5 * plan - 1.5 * years - 0.6 * own * price_matters + noise
    frame = pd.DataFrame({"price": 3 * plan + 0.6 * years + own, "plan": labels(plan), "years": years})
    found = pc.findings(frame.assign(left=risk > 1.5), outcome="left")
    (reversal,) = (finding for finding in found if finding.columns == ("price", "left", "plan"))
    assert (reversal is found[0]) == price_matters
    assert ("also alike in “years”" in reversal.text) != price_matters


def test_a_low_a_high_and_their_rough_average_are_arithmetic(rng):
    level, (down, up) = rng.normal(0, 0.6, ROWS), rng.gamma(4, 0.5, (2, ROWS))
    low, high = level - down, level + up
    mean = low + (high - low) * rng.uniform(0.42, 0.58, ROWS)
    found = pc.findings(pd.DataFrame({"low": low, "mean": mean, "high": high}))
    assert [finding.kind for finding in found] == ["strongest", "arithmetic", "arithmetic"]
    assert "“mean” lies about midway" in found[-1].text


def test_a_balanced_grid_hides_no_link_and_a_few_named_groups_are_news(rng):
    grid = pd.MultiIndex.from_product([range(5), pd.date_range("2020", periods=730)])
    city, date = (grid.get_level_values(side) for side in (0, 1))
    a, b, noise = rng.normal(size=(3, len(grid)))
    frame = pd.DataFrame({"city": labels(city), "date": date, "quarter": labels(date.quarter), "a": a})
    found = pc.findings(frame.assign(b=a / 2 + b, heat=city + date.quarter / 2 + noise / 2))
    assert found[0].columns == ("city", "heat")
    assert "hidden" not in [finding.kind for finding in found]
