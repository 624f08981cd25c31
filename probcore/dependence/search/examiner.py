"""Runs the full default test for a search, on all rows, within a fixed amount of work."""

from collections.abc import Sequence
from functools import cached_property

from probcore.dataset import Dataset
from probcore.dependence.result import IndependenceTest
from probcore.dependence.search.allowance import Allowance
from probcore.dependence.search.arithmetic import Formulas
from probcore.dependence.search.roles import is_margin, is_named_like_outcome, names_cases
from probcore.dependence.statistics.variables import is_number
from probcore.dependence.testing import default_test
from probcore.dependence.ties.links import links_of


class Examiner:
    """Work is counted in rows, not seconds, so that a search gives the same answer on any machine."""

    def __init__(
        self, data: Dataset, columns: Sequence[str], seed: int, outcome: str | None, searched: int = 0
    ) -> None:
        """`searched` is how many columns these were chosen from."""
        self.columns, self.allowance = columns, Allowance(max(searched, len(columns)), outcome)
        self.outcome, self.seed, self.formulas = outcome, seed, Formulas(data, columns, seed)
        self.data, self.links, self.work = data, links_of(data), 0.0
        self._tests: dict[tuple[str, ...], IndependenceTest] = {}

    @property
    def identifiers(self) -> list[str]:
        return [link.columns[0] for link in self.links if link.kind == "group"]

    @cached_property
    def case_names(self) -> list[str]:
        return [name for name in self.columns if name != self.outcome and names_cases(self.data, name)]

    @property
    def margins(self) -> list[str]:
        return [name for name in self.columns if name != self.outcome and is_margin(self.data[name])]

    def likely_outcomes(self) -> list[str]:
        """The stated outcome, or else the columns that are named like one."""
        if self.outcome is not None:
            return [self.outcome]
        return [name for name in self.data.columns if is_named_like_outcome(name)]

    def test(self, x: str, y: str, *given: str) -> IndependenceTest:
        if (x, y, *given) not in self._tests:
            numbers = sum(is_number(self.data[name]) for name in (x, y, *given)) if given else 0
            self.work += self.data.n_rows * (1 + 2 * numbers + len(self.links))
            self._tests[x, y, *given] = default_test(self.data, x, y, given, 0.05, self.links)
        return self._tests[x, y, *given]

    def passes(self, test: IndependenceTest) -> bool:
        """Whether a test of two columns shows a link, allowing for the search."""
        return test.p_value < self.allowance.for_pair(test.x, test.y)

    def oriented(self, x: str, y: str) -> tuple[str, str]:
        """The likelier outcome second, since sentences give the second column's shares."""

        def as_outcome(name: str) -> tuple[bool, ...]:
            return name == self.outcome, self.data[name].kind != "date", is_named_like_outcome(name)

        return (y, x) if as_outcome(x) > as_outcome(y) else (x, y)
