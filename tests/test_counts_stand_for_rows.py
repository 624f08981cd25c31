"""The route for warehouse-sized data: one GROUP BY, and the same answers as from the rows."""

import tracemalloc

import duckdb
import numpy as np
import pandas as pd
import pytest

import probcore as pc
from benchmarks.uploads import orders
from probcore.networks.learning import check_claims

QUESTIONS = {
    "table": lambda data: pc.conditional(data, "returned", ["plan", "age"]).to_frame(),
    "chi-square": lambda data: pc.independence(data, "returned", "plan", ["region"], "chi2").to_frame(),
    "default test of labels": lambda data: pc.independence(data, "returned", "channel", ["plan"]).to_frame(),
    "default test of numbers": lambda data: pc.independence(data, "returned", "items", ["age"]).to_frame(),
    "scan": pc.dependence_scan,
    "naive Bayes": lambda data: pc.NaiveBayes.fit(data, "returned").posterior(
        pd.DataFrame({"plan": ["basic", "premium"], "age": [20, 70], "region": ["north", None]})
    ),
    "network": lambda data: pc.learn_network(data).to_frame(),
    "claims": lambda data: check_claims(data, pc.learn_network(data)).to_frame(),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warehouse")
    database = duckdb.connect().register("orders", orders(20_000))
    database.execute("""create view v as select returned, region, plan, nullif(channel, 'phone') as channel,
                        age // 5 * 5 as age, items from orders""")
    database.sql("from v").write_csv(str(folder / "rows.csv"))
    for name, scale in [("counts", 1), ("billions", 10**7)]:
        query = f"select *, count(*) * {scale} as n from v group by all order by age desc, items"
        database.sql(query).write_csv(str(folder / f"{name}.csv"))
    return folder


@pytest.mark.parametrize("question", QUESTIONS)
def test_counts_give_the_same_answer_as_their_rows(folder, question):
    rows, counts = pc.read_csv(folder / "rows.csv"), pc.read_csv(folder / "counts.csv", counts="n")
    assert counts.n_rows < counts.n == rows.n
    pd.testing.assert_frame_equal(QUESTIONS[question](counts), QUESTIONS[question](rows), rtol=1e-5)


@pytest.mark.parametrize("question", QUESTIONS)
def test_billions_are_neither_overflowed_nor_expanded(folder, question):
    data = pc.read_csv(folder / "billions.csv", counts="n")
    assert data.n == 200_000_000_000
    tracemalloc.start()
    figures = QUESTIONS[question](data).select_dtypes("number")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000_000
    assert not np.isinf(figures).any(axis=None)
    assert (figures.filter(regex="count|^n$|prob|p_value|statistic|^yes$").fillna(0) >= 0).all(axis=None)


def test_a_statistic_grows_in_proportion_to_the_counts(folder):
    small, large = (
        pc.independence(
            pc.read_csv(folder / f"{name}.csv", counts="n"), "returned", "plan", ["region"], "chi2"
        )
        for name in ("counts", "billions")
    )
    assert large.statistic == pytest.approx(small.statistic * 10**7)


@pytest.mark.parametrize("columns", [9, 13], ids=["every claim tested", "claims screened"])
def test_a_long_table_of_counts_tests_claims_on_the_same_sample_as_its_rows(columns):
    rng, names = np.random.default_rng(0), [f"c{place}" for place in range(columns)]
    counts = pd.DataFrame(rng.choice(list("abcd"), (40_000, columns)), columns=names)
    net = pc.learn_network(counts.head(500))
    # The link lies only in the counts, so a sample that ignored them would miss it.
    counts["n"] = np.where(counts.c0 == counts.c1, 3, 1)
    rows = counts.loc[counts.index.repeat(counts.n), names]
    counted, listed = (check_claims(data, net) for data in (pc.Dataset(counts, counts="n"), rows))
    assert counted.notes[0] == f"The tests use a sample of 30,000 of the table's {len(rows):,} cases."
    assert {counted.rejected[0].x, counted.rejected[0].y} == {"c0", "c1"}
    pd.testing.assert_frame_equal(counted.to_frame(), listed.to_frame(), rtol=1e-5)
