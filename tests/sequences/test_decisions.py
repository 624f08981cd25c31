import itertools

import numpy as np
import pandas as pd
import pytest

import probcore as pc
from probcore.dataset import read_example
from probcore.sequences import UPKEEP_EXAMPLE, DecisionProcess, suggest_log

ROLES = ("state", "action", "reward", "next_state")


def from_log(rows, counts=None):
    table = pd.DataFrame(rows, columns=[*ROLES, *[counts] * bool(counts)])
    return DecisionProcess.fit(pc.Dataset(table, counts=counts), *ROLES)


@pytest.mark.parametrize("discount", [0, 0.5, 0.9, 0.999])
@pytest.mark.parametrize("seed", range(4))
def test_both_iterations_find_the_best_of_all_policies(discount, seed):
    rng = np.random.default_rng(seed)
    moves, rewards = rng.dirichlet(np.full(4, 0.3), (4, 3)), rng.normal(size=(4, 3, 4))
    process = DecisionProcess(list("pqrs"), list("xyz"), moves, rewards)
    states, expected = np.arange(4), (moves * rewards).sum(2)
    values = [
        np.linalg.solve(np.eye(4) - discount * moves[states, plan], expected[states, plan])
        for plan in itertools.product(range(3), repeat=4)
    ]
    by_policy, by_value = process.solve(discount, "policy"), process.solve(discount, "value")
    assert by_policy.choices.equals(by_value.choices)
    for policy in (by_policy, by_value):
        assert policy.values.to_numpy() == pytest.approx(np.max(values, axis=0), abs=1e-6)


def test_patience_changes_the_plan():
    process = DecisionProcess.from_outcomes(UPKEEP_EXAMPLE)
    assert [process.solve(discount).choices["worn"] for discount in (0.2, 0.9)] == ["run", "service"]


def test_the_example_log_recovers_the_process_that_made_it():
    data = read_example("machine_log")
    learned = DecisionProcess.fit(data, **suggest_log(data)).solve()
    stated = DecisionProcess.from_outcomes(UPKEEP_EXAMPLE).solve()
    assert learned.choices.to_dict() == stated.choices.to_dict()
    assert learned.values.to_dict() == pytest.approx(stated.values.to_dict(), rel=0.1)
    assert ("broken", "service") in learned.thin


def test_one_lucky_row_does_not_set_the_plan():
    policy = from_log([("s", "work", 1, "s")] * 30 + [("s", "gamble", 500, "s")]).solve()
    assert policy.choices["s"] == "work"
    assert "“gamble” when “s”" in " ".join(policy.notes)


def test_an_untried_action_is_not_taken_for_a_free_one():
    policy = from_log([("s", "pay", -5, "t"), ("t", "wait", -1, "end")] * 20).solve(0.5, "value")
    assert policy.choices.to_dict() == {"s": "pay", "t": "wait"}
    assert policy.values.to_dict() == pytest.approx({"s": -5.5, "t": -1, "end": 0})


def test_a_close_call_is_only_a_guess():
    rng = np.random.default_rng(0)
    policy = from_log([("s", action, rng.normal(), "s") for action in "ab" * 30]).solve()
    assert "too thin to be sure" in policy.summary


def test_counts_give_the_same_as_rows():
    rows = [(1, "a", 0, 2, 30), (1, "a", 1, 1, 12), (2, "b", 1, 1, 11), (1, "b", 0, 1, 15), (2, "a", 1, 2, 0)]
    expanded = from_log([row[:4] for row in rows for _ in range(row[4])]).solve().to_frame()
    pd.testing.assert_frame_equal(from_log(rows, "n").solve().to_frame(), expanded)


@pytest.mark.parametrize(
    ("outcomes", "cause"),
    [
        ([], "at least one row"),
        ([["s", "a", "s", 0.7, 1]], "“a” in “s” are 0.7"),
        ([["s", None, "s", 1, 1]], "Row 1 has no action"),
        ([["s", "a", "s", 1, None]], "Row 1 has no reward"),
    ],
)
def test_a_faulty_example_is_refused_by_row(outcomes, cause):
    with pytest.raises(pc.ProbcoreError, match=cause):
        DecisionProcess.from_outcomes(outcomes)


def test_faulty_logs_and_discounts_are_refused():
    with pytest.raises(pc.ProbcoreError, match="holds labels"):
        from_log([("s", "a", "high", "s"), ("s", "a", "low", "s")])
    with pytest.raises(pc.ProbcoreError, match="share no value"):
        from_log([("s", "a", 1, "x"), ("t", "a", 2, "y")])
    with pytest.raises(pc.ProbcoreError, match="discount"):
        DecisionProcess.from_outcomes(UPKEEP_EXAMPLE).solve(1)
