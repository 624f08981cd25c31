import gc
import weakref

import pytest

import probcore as pc
from probcore.sharing import Answers
from probcore.sharing.calls import find_function


@pytest.fixture
def answers():
    return Answers(pc.dataset.read_example("titanic"))


def test_the_same_question_is_answered_once(answers):
    first, again, other = (
        answers.answer(answers.describe(pc.joint, answers.data, columns))
        for columns in (["sex", "survived"], ("sex", "survived"), ["survived", "sex"])
    )
    assert first is again and other.columns == ("survived", "sex")


def test_old_answers_are_let_go_but_a_held_one_keeps_its_origin(answers):
    calls = [answers.describe(pc.probability, answers.data, f"age < {age}") for age in range(100)]
    held, dropped = answers.answer(calls[0]), weakref.ref(answers.answer(calls[1]))
    for call in calls[2:]:
        answers.answer(call)
    gc.collect()
    assert dropped() is None
    assert answers.origin(held).key == calls[0].key


@pytest.mark.parametrize(
    "name",
    ["read_csv", "read_network", "BayesNet.write", "joint.__globals__", "cli.main", "sharing.code", ""],
)
def test_only_repeatable_functions_can_be_reached_by_name(name):
    with pytest.raises(pc.ProbcoreError, match="not a question"):
        find_function(name)
