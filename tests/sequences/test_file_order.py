import numpy as np
import pandas as pd

from probcore.sequences import MarkovChain, file_order_doubt


def cases(seed, rows=300):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {"ill": np.where(rng.random(rows) < 0.3, "yes", "no"), "age": rng.normal(60, 8, rows)}
    )


def test_separate_cases_are_doubted_and_do_not_fail_the_markov_property():
    tables = [cases(seed) for seed in range(40)]
    assert all("separate cases" in file_order_doubt(table, "ill") for table in tables)
    assert not any(MarkovChain.fit(table, "ill").is_too_simple for table in tables)


def test_a_clock_a_lone_column_or_a_pattern_makes_a_series():
    table = cases(0)
    assert file_order_doubt(table.assign(date=pd.date_range("2020", periods=300)), "ill") is None
    assert file_order_doubt(table[["ill"]], "ill") is None
    sticky = np.cumsum(np.random.default_rng(0).random(300) < 0.2) % 2
    assert file_order_doubt(table.assign(ill=sticky), "ill") is None


def test_a_pattern_that_skips_a_step_is_named_in_the_first_sentence():
    two_series = (np.cumsum(np.random.default_rng(1).random((150, 2)) < 0.25, axis=0) % 2).ravel()
    table = cases(0).assign(ill=two_series)
    assert file_order_doubt(table, "ill") is None
    assert MarkovChain.fit(table, "ill").summary.endswith("The one before that does matter.")
