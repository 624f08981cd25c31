"""The textbook tests beside the default, each marked where its assumptions fail."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from probcore import phrases
from probcore.dataset import Table, as_dataset
from probcore.dependence.result import METHODS, IndependenceTest
from probcore.dependence.testing import independence
from probcore.errors import ProbcoreError
from probcore.results import repeatable


@dataclass(frozen=True, eq=False)
class Comparison:
    # The default test is first.
    tests: tuple[IndependenceTest, ...]
    # Why a test is absent.
    notes: tuple[str, ...]

    @property
    def summary(self) -> str:
        default, *others = self.tests
        found = default.verdict == "dependent"
        differing = [test.test_name for test in others if (test.verdict == "dependent") != found]
        if not differing:
            return f"The textbook tests agree with the default that {'a' if found else 'no'} link shows."
        return (
            f"The default test finds {'a' if found else 'no'} link, unlike these: "
            f"{phrases.listed(differing)}. Rely on the default, which is built to hold where they do not."
        )

    def to_frame(self) -> pd.DataFrame:
        default, rows = self.tests[0], []
        linked = "Rows are not independent, as this test assumes." * bool(default.linked_by)
        for test in self.tests:
            warning = "" if test is default else f"{test.caveat} {linked}".strip()
            remark = " ".join(test.remarks).strip()
            rows.append(
                (test.test_name, test.verdict, test.statistic, test.dof, test.p_value, warning, remark)
            )
        return pd.DataFrame(
            rows, columns=["test", "verdict", "statistic", "dof", "p_value", "warning", "remark"]
        )


@repeatable
def compare_methods(
    data: Table,
    x: str,
    y: str,
    given: str | Sequence[str] = (),
    level: float = 0.05,
    linked_by: str | Sequence[str] | None = None,
) -> Comparison:
    data = as_dataset(data)
    tests, notes = [independence(data, x, y, given, level=level, linked_by=linked_by)], []
    for method in list(METHODS)[1:]:
        try:
            tests.append(independence(data, x, y, given, method, level=level, linked_by=linked_by))
        except ProbcoreError as refusal:
            notes.append(str(refusal))
    return Comparison(tuple(tests), tuple(notes))
