import math

import pandas as pd
import pytest
from hypothesis import given, settings

import probcore as pc
from tests.dataset.test_events import DATA, EVENTS
from tests.support import ROOT


def test_a_question_is_counted_on_rows_that_have_its_columns():
    frame = pd.read_csv(ROOT / "data" / "titanic.csv").dropna(subset="age")
    rows = frame[(frame.sex == "female") | (frame.age < 18)]
    answer = pc.probability(
        pc.dataset.read_example("titanic"), {"survived": "yes"}, "sex = female or age < 18"
    )
    assert (answer.count, answer.n, answer.n_missing) == ((rows.survived == "yes").sum(), len(rows), 263)


def test_bayes_rule_is_worked_on_the_counts():
    answer = pc.probability(pc.dataset.read_example("storms"), "storm = yes", "lightning = yes")
    bayes = answer.steps[-1]
    assert bayes.formula == "P(A | B) = P(B | A) × P(A) ÷ P(B)"
    assert bayes.working == "250/650 × 650/1,000 ÷ 300/1,000"
    assert bayes.value == pytest.approx(5 / 6)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(EVENTS, EVENTS)
def test_every_rule_arrives_at_the_direct_count(event, condition):
    answer = pc.probability(DATA, event, condition)
    for step in answer.steps:
        if step.formula.startswith("P(A | B)"):
            assert step.value == pytest.approx(answer.probability)
    assert bool(answer.steps) == bool(answer.n)


def test_a_condition_without_rows_is_said_in_words():
    answer = pc.probability(DATA, "plan = pro", "age > 500")
    assert math.isnan(answer.probability)
    assert answer.summary.startswith("No row meets the condition")


@pytest.mark.parametrize("example", ["titanic", "penguins", "mauna_loa_co2", "storms", "old_faithful"])
def test_the_starting_question_has_an_answer(example):
    data = pc.dataset.read_example(example)
    assert pc.probability(data, *pc.tables.starting_question(data)).n > 0
