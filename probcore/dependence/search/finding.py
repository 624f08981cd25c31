"""One finding, and the ranked list of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from probcore import phrases
from probcore.dependence.result import IndependenceTest
from probcore.dependence.search.contrast import Contrast
from probcore.dependence.search.overview import DependenceMap

# Each kind's title, and its gist in terms of the finding's columns.
KINDS = {
    "reversal": ("Reverses within groups", "the link between {} and {} turns round once {} is held fixed"),
    "hidden": ("Shows only within groups", "{} goes with {} once {} is held fixed"),
    "strongest": ("Goes together", "{} goes with {}"),
    "explained": ("Explained by a third column", "the link between {} and {} fades once {} is held fixed"),
    "copy": ("Same information", "{} and {} say the same"),
    "alike": ("Nearly the same", "{} and {} say nearly the same"),
    "determines": ("One fixes the other", "knowing {} gives {}"),
    "shared": ("Share a level", "{} and {} have a level in the same cases"),
    "exclusive": ("Levels of one column", "{} and {} never occur together"),
    "arithmetic": ("Tied by arithmetic", "{} and {} look tied by arithmetic"),
    "blanks": ("Blanks follow a pattern", "the blanks in {} go with {}"),
}
# These tell how the columns were made, which whoever made them knows, so they come after the others.
_ROUTINE = ("copy", "alike", "determines", "shared", "exclusive", "arithmetic")


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    # X and Y, and then the third column if there is one.
    columns: tuple[str, ...]
    text: str
    # The test that the text quotes; with a third column, the test given it.
    test: IndependenceTest = field(repr=False)
    interest: float = field(repr=False)
    contrast: Contrast | None = field(default=None, repr=False)
    # Holding the third column fixed may be all that makes the link, so it comes last of all.
    is_doubtful: bool = False

    @property
    def title(self) -> str:
        return "May mislead" if self.is_doubtful else KINDS[self.kind][0]

    @property
    def summary(self) -> str:
        return self.text

    @property
    def notes(self) -> tuple[str, ...]:
        return self.test.remarks

    @property
    def is_routine(self) -> bool:
        return self.kind in _ROUTINE

    @property
    def is_news(self) -> bool:
        return not (self.is_routine or self.is_doubtful)

    def rank(self, outcome: str | None) -> tuple[bool, bool, bool, float]:
        return self.is_doubtful, self.is_routine, not self.is_about(outcome), -self.interest

    def is_about(self, name: str | None) -> bool:
        return name in self.columns[:2]

    def to_frame(self) -> pd.DataFrame:
        return _frame([self])


class Findings(list[Finding]):
    """A list, most interesting first, that is also a result."""

    def __init__(
        self,
        found: Iterable[Finding],
        overview: DependenceMap,
        notes: Iterable[str],
        near_misses: Iterable[IndependenceTest] = (),
    ) -> None:
        super().__init__(found)
        self.sort(key=lambda finding: finding.rank(overview.outcome))
        # The outcome's links that would pass alone, but not allowing for the search. They are no findings.
        self.map, self.near_misses = overview, tuple(near_misses)
        self.notes = (*self._linked_rows_note(), *notes, *overview.notes)

    @property
    def summary(self) -> str:
        return f"{self._headline()} {self._miss_words()}".strip()

    def to_frame(self) -> pd.DataFrame:
        return _frame(self)

    def _headline(self) -> str:
        if not self.map.tests:
            return self.map.summary
        searched, outcome = f"{phrases.counted(self.map.tests, 'pair')} of columns", self.map.outcome
        if not self:
            return (
                f"Nothing stands out from chance in {searched}. That does not show that the columns are "
                "unrelated: a weak link needs more rows."
            )
        gist = KINDS[self[0].kind][1].format(*map(phrases.quoted, self[0].columns))
        found = f"{phrases.counted(len(self), 'finding')} from {searched}"
        if outcome is not None:
            about = sum(finding.is_about(outcome) for finding in self)
            found += f", {about or 'none'} of them about {phrases.quoted(outcome)}"
        doubt = ", though holding that fixed may be all that does it" * self[0].is_doubtful
        return f"{found}. First, {gist}{doubt}."

    def _miss_words(self) -> str:
        if not (misses := self.near_misses):
            return ""
        named = phrases.listed(f"{phrases.quoted(own.x)} ({phrases.p_value(own.p_value)})" for own in misses)
        tried, several = self.map.searched - 1, len(misses) > 1
        chance = 1 - (1 - misses[0].p_value) ** tried
        odds = f"about 1 time in {1 / chance:,.0f}" if chance < 0.5 else "more often than not"
        return (
            f"The nearest {'misses' if several else 'miss'} for {phrases.quoted(misses[0].y)}: {named}. With "
            f"{phrases.counted(tried, 'column')} tried, chance alone comes as near as "
            f"{'the first' if several else 'that'} {odds}, so take {'each' if several else 'it'} only as a "
            "lead, unless it is the one link that you set out to test."
        )

    def _linked_rows_note(self) -> list[str]:
        links = dict.fromkeys(name for f in self if not f.is_routine for name in f.test.linked_by)
        note = (
            f"Linked rows: in some findings both columns follow {phrases.names(links, last='or')}, so the "
            "rows are not separate cases. The p-values and intervals allow for that, but some of the effect "
            "may come from what the rows share."
        )
        return [note] if links else []


def _frame(found: list[Finding]) -> pd.DataFrame:
    figures = ["effect", "effect_low", "effect_high", "p_value", "n"]
    rows = [
        [f.kind, *(*f.columns, "")[:3], *(getattr(f.test, name) for name in figures), f.text] for f in found
    ]
    return pd.DataFrame(rows, columns=["kind", "x", "y", "given", *figures, "finding"])
