import numpy as np
import pandas as pd
import pytest

import probcore as pc
from probcore.classify import recodes_of
from probcore.networks.kinds.columns import usual_parents


def patients(rows=400, share=0.3):
    rng = np.random.default_rng(0)
    ill = rng.random(rows) < share
    return pd.DataFrame(
        {
            "grade": np.where(rng.random(rows) < 0.2 + 0.5 * ill, "high", "low"),
            "age": rng.normal(60, 8, rows).round(1),
            "ill": ill.astype(int),
            "censor": 1 - ill,
            "status": pd.Series(np.where(ill, "relapsed", "clear")).mask(rng.random(rows) < 0.1),
        }
    )


@pytest.mark.parametrize(("rows", "share"), [(60, 0.3), (400, 0.3), (40_000, 0.002)])
def test_a_flipped_or_renamed_outcome_is_a_recode(rows, share):
    assert recodes_of(patients(rows, share), "ill") == ["censor", "status"]


def test_a_table_of_counts_has_the_same_recodes():
    counts = patients().drop(columns="age").value_counts().reset_index()
    assert recodes_of(pc.Dataset(counts, counts="count"), "ill") == ["censor", "status"]


def test_a_number_is_recoded_by_its_logarithm_and_its_bands_but_not_by_a_close_companion():
    rng = np.random.default_rng(0)
    price = np.sort(rng.lognormal(3, 1, 500))
    table = pd.DataFrame(
        {"price": price, "log": -np.log(price), "band": np.where(price > 20, "dear", "cheap")}
    )
    table["trend"] = np.arange(500) + rng.normal(0, 2, 500)
    assert recodes_of(table, "price") == ["log", "band"]


def test_strong_predictors_and_lucky_matches_are_kept():
    rng = np.random.default_rng(0)
    kind = rng.choice(["bird", "fish", "mammal"], 300)
    table = pd.DataFrame({"kind": kind, "feathers": kind == "bird"})
    table["guess"] = np.where(rng.random(300) < 0.1, "fish", kind)
    assert recodes_of(table, "kind") == recodes_of(table, "feathers") == []
    once = np.arange(300) == 7
    assert recodes_of(pd.DataFrame({"a": once, "b": once}), "a") == []


def test_naive_bayes_answers_as_if_the_recodes_were_not_in_the_file():
    table = patients()
    test = pc.classify.cross_validate(table, "ill")
    assert test.summary == pc.classify.cross_validate(table[["grade", "age", "ill"]], "ill").summary
    assert test.notes[0].startswith("Set aside “censor” and “status”")
    assert pc.NaiveBayes.fit(table, "ill", ["grade", "censor"]).features == ["grade", "censor"]


def test_a_network_sets_recodes_aside_unless_they_are_asked_for():
    table = patients()
    net = pc.learn_network(table, outcome="ill")
    assert net.arcs == pc.learn_network(table[["grade", "age", "ill"]], outcome="ill").arcs
    assert net.focus.neighbours == ("grade",)
    assert [note for note in net.notes if "censor" in note] == [net.notes[0]]
    assert "censor" not in usual_parents(table, "ill")
    for choice in ({"set_aside": False}, {"columns": list(table)}, {"required": [("ill", "censor")]}):
        assert "censor" in pc.learn_network(table, outcome="ill", **choice)
