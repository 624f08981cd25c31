from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import confint_proportions_2indep

import probcore as pc
from tests.dependence.tables import from_counts
from tests.support import CASES, reference_file, reference_values


def test_every_statistic_matches_r():
    read = cache(lambda file, counts: pc.read_csv(reference_file(file), counts=counts))
    compared = 0
    for case in reference_values()["tests"]:
        data = read(case["file"], case["counts_column"])
        for key, method in {"pearson": "chi2", "g": "g", "fisher": "fisher", "cmh": "cmh"}.items():
            if expected := case[key]:
                test = pc.independence(data, case["x"], case["y"], case["given"], method)
                found = {"statistic": test.statistic, "dof": test.dof, "p": test.p_value}
                assert test.n == case["n"]
                for name, value in expected.items():
                    slack = 1e-300 if name == "p" else 1e-8
                    assert found[name] == pytest.approx(value, rel=1e-7, abs=slack), (case, method)
                compared += 1
    assert compared > 200


def test_i1_an_empty_level_is_dropped():
    test = pc.independence(pc.read_csv(CASES / "shifts.csv", counts="n"), "shift", "result", method="chi2")
    assert (test.statistic, test.dof, test.p_value) == pytest.approx((50 / 3, 1, 4.45571e-5), rel=1e-5)
    assert test.verdict == "dependent"


def test_i2_each_stratum_has_its_own_degrees_of_freedom():
    data = pc.read_csv(CASES / "strata.csv", counts="n")
    test = pc.independence(data, "drug", "outcome", ["site"], "chi2")
    assert (test.statistic, test.dof, test.p_value) == pytest.approx((40 / 3, 3, 0.0039685), rel=1e-4)
    assert pc.independence(data, "drug", "outcome", ["site"], "g").statistic == pytest.approx(13.591923)


@pytest.mark.parametrize(
    ("method", "name", "p"),
    [("chi2", "Pearson", 0.0266664), ("g", "G test", 0.0250664), ("fisher", "Fisher", 0.0561609)],
)
def test_i3_no_continuity_correction_and_the_test_is_named(method, name, p):
    test = pc.independence(from_counts([[14, 6], [7, 13]]), "x", "y", method=method)
    assert test.p_value == pytest.approx(p, rel=1e-5)
    assert name in test.summary


def test_i4_a_tiny_p_value_is_a_bound_and_never_zero():
    table = np.array([[90, 10], [10, 90]])
    test = pc.independence(from_counts(table), "x", "y", method="chi2")
    assert (test.statistic, test.p_value) == pytest.approx((128, 1.12243e-29), rel=1e-5, abs=0)
    test = pc.independence(from_counts(100 * table), "x", "y", method="chi2")
    assert test.statistic == pytest.approx(12800)
    assert "p < 1e-300" in test.summary


@pytest.mark.parametrize("method", pc.dependence.METHODS)
def test_i5_no_degrees_of_freedom_is_inconclusive(method):
    frame = pd.DataFrame({"x": ["a"] * 20 + ["b"] * 20, "y": list("p" * 14 + "q" * 6 + "p" * 7 + "q" * 13)})
    frame = frame.assign(same="k", row=[f"r{i}" for i in range(40)])
    for x, given, cause in (("same", [], "same"), ("x", ["row"], "row")):
        test = pc.independence(frame, x, "y", given, method)
        assert (test.verdict, test.dof, test.p_value) == ("inconclusive", 0, 1)
        assert cause in test.reason


@pytest.mark.parametrize("question", [("x", "x", []), ("x", "y", ["x"]), ("y", "x", "x")])
def test_i6_a_column_in_two_roles_is_refused(question):
    with pytest.raises(pc.ProbcoreError, match="“x”"):
        pc.independence(from_counts([[1, 2], [3, 4]]), *question)


@pytest.mark.parametrize(
    "options", [{"method": "yates"}, {"level": 5}, {"given": ["w"]}, {"method": "g", "seed": -1}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(pc.ProbcoreError):
        pc.independence(from_counts([[1, 2], [3, 4]]), "x", "y", **options)


def test_fisher_matches_scipy_and_copes_with_billions():
    for table in np.random.default_rng(0).integers(1, 40, (20, 2, 2)):
        found = pc.independence(from_counts(table), "x", "y", method="fisher").p_value
        assert found == pytest.approx(stats.fisher_exact(table).pvalue)
    huge = from_counts([[10**9, 10**9], [10**9, 10**9 + 10**5]])
    exact, pearson = (pc.independence(huge, "x", "y", method=method).p_value for method in ("fisher", "chi2"))
    assert exact == pytest.approx(pearson, rel=1e-3)


def test_fisher_beyond_two_by_two_is_simulated():
    # The job satisfaction table of R's ?fisher.test, where fisher.test(Job) gives 0.7827.
    job = from_counts([[1, 3, 10, 6], [2, 3, 10, 7], [1, 6, 14, 12], [0, 1, 9, 11]])
    assert pc.independence(job, "x", "y", method="fisher").p_value == pytest.approx(0.7827, abs=0.015)


def test_risk_difference_and_odds_ratio_match_statsmodels():
    single = pc.independence(from_counts([[14, 6], [7, 13]]), "x", "y")
    gap, odds = single.risk_difference, single.odds_ratio
    assert (gap.value, odds.value) == pytest.approx((0.35, 14 * 13 / 42))
    assert (gap.low, gap.high) == pytest.approx(confint_proportions_2indep(13, 20, 6, 20, "newcomb"))
    assert (odds.low, odds.high) == pytest.approx(
        confint_proportions_2indep(13, 20, 6, 20, "logit", "odds-ratio")
    )
    tables = np.random.default_rng(1).integers(3, 60, (4, 2, 2))
    odds, oracle = (
        pc.independence(from_counts(tables), "x", "y", "z").odds_ratio,
        StratifiedTable(list(tables)),
    )
    assert (odds.value, odds.low, odds.high) == pytest.approx(
        (oracle.oddsratio_pooled, *oracle.oddsratio_pooled_confint())
    )


def test_the_stratified_risk_difference_of_equal_strata_has_walds_interval():
    gap = pc.independence(from_counts([[[70, 30], [40, 60]]] * 2), "x", "y", "z").risk_difference
    half = 1.959964 * np.sqrt((0.3 * 0.7 + 0.6 * 0.4) / 200)
    assert (gap.low, gap.value, gap.high) == pytest.approx((0.3 - half, 0.3, 0.3 + half))


def test_an_empty_cell_gives_an_unbounded_odds_ratio_and_no_nan():
    odds = pc.independence(from_counts([[10, 0], [3, 9]]), "x", "y").odds_ratio
    assert odds.value == odds.high == np.inf
    assert 1 < odds.low < 10


def test_the_comparison_marks_failed_assumptions():
    comparison = pc.dependence.compare_methods(from_counts([[980, 9], [9, 1]]), "x", "y")
    table = comparison.to_frame().set_index("test")
    assert table.loc["Pearson's chi-square test", "verdict"] == "dependent"
    assert "5 cases expected" in table.loc["Pearson's chi-square test", "warning"]
    assert table["verdict"].iloc[0] == "inconclusive"
    assert "Pearson" in comparison.summary
