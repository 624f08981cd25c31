"""The answer to a question of independence. Whatever costs time is worked out on first use."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from probcore import phrases
from probcore.dataset import Dataset
from probcore.dependence.describing.cell_by_cell import Breakdown, breakdown
from probcore.dependence.describing.direction import direction
from probcore.dependence.describing.linked_direction import Correction, cell_claim, correction, trend_claim
from probcore.dependence.describing.trend import Trend, has_order, trend
from probcore.dependence.describing.two_by_two import Estimate
from probcore.dependence.statistics.pairs import pair_outcome
from probcore.dependence.statistics.variables import is_number
from probcore.dependence.ties.linked_rows import LinkedTest
from probcore.dependence.verdicts import ENOUGH_EXPECTED, NEGLIGIBLE, cases_needed, size, strength

_VAGUE = 0.5
METHODS = {
    "auto": "probcore's default test",
    "chi2": "Pearson's chi-square test",
    "g": "G test",
    "fisher": "Fisher's exact test",
    "cmh": "Cochran–Mantel–Haenszel test",
}


@dataclass(frozen=True, eq=False)
class IndependenceTest:
    data: Dataset = field(repr=False)
    x: str
    y: str
    given: tuple[str, ...]
    method: str
    level: float
    verdict: str
    p_value: float
    statistic: float
    dof: int
    effect: float
    effect_low: float
    effect_high: float
    n: int
    # What the effect measures: "cells", "pooled", "trend", "curve" or "regions".
    pattern: str
    # The cases expected in the rarest cell.
    rarest: float
    # Why the data cannot answer, where that is more than a lack of rows.
    obstacle: str = ""
    # Why a textbook p-value should not be relied on here.
    caveat: str = ""
    remarks: tuple[str, ...] = ()
    # The dates and identifiers that both columns follow.
    linked_by: tuple[str, ...] = ()
    # The comparisons behind the p-value, where tied rows called for them.
    linked_test: LinkedTest | None = field(default=None, repr=False)
    # The columns that the caller said tie rows together; None if they were looked for.
    stated_links: tuple[str, ...] | None = None
    later_remarks: Callable[["IndependenceTest"], list[str]] = field(default=lambda _: [], repr=False)

    @property
    def test_name(self) -> str:
        return METHODS[self.method]

    @property
    def n_missing(self) -> int:
        return self.data.n - self.n

    @cached_property
    def breakdown(self) -> Breakdown:
        return breakdown(self.data, self.x, self.y, self.given)

    @property
    def mutual_information(self) -> float:
        """In bits, between the columns' levels or bins."""
        return self.breakdown.mutual_information if self.n else 0.0

    @property
    def risk_difference(self) -> Estimate | None:
        return self.breakdown.risk_difference if self.n else None

    @property
    def odds_ratio(self) -> Estimate | None:
        return self.breakdown.odds_ratio if self.n else None

    @property
    def cases_needed(self) -> int | None:
        """Roughly how many cases would settle an inconclusive test; None if more of the same would not."""
        if self.verdict != "inconclusive" or self.obstacle:
            return None
        return cases_needed(self.n, self.effect, self.effect_high, self.rarest)

    @property
    def figures(self) -> str:
        interval = f"{size(self.effect_low)} to {size(self.effect_high)}"
        return f"effect {size(self.effect)}, 95% interval {interval}; {phrases.p_value(self.p_value)}"

    @property
    def strength(self) -> str:
        word = strength(self.effect)
        is_vague = self.effect_high - self.effect_low > _VAGUE and self.effect_low < NEGLIGIBLE
        return f"{word} in these rows, though its true size is very uncertain" if is_vague else word

    @cached_property
    def taken_out(self) -> str:
        """A sentence for when holding the given columns fixed removes most of a clear link."""
        if not self.given or not self.dof or self.method != "auto":
            return ""
        alone = pair_outcome(self.data.take(self.data.complete(self.given)), self.x, self.y).evidence
        if alone.low[0] < max(NEGLIGIBLE, 2 * self.effect) or alone.effect[0] < self.effect_high:
            return ""
        return (
            f"With nothing held fixed the effect would be {size(alone.effect[0])}, not {size(self.effect)}."
        )

    @property
    def effect_meaning(self) -> str:
        numbers = sum(is_number(self.data[name]) for name in (self.x, self.y))
        if self.pattern == "cells" or not numbers:
            measure = "Cramér's V, corrected for bias"
        elif self.pattern == "curve":
            measure = "the correlation between the best curves in the ranks"
        else:
            measure = (
                "the rank correlation, without its sign"
                if numbers == 2
                else "the correlation ratio of the ranks"
            )
        return f"From 0 (no link) to 1 (one fixes the other): {measure}."

    @property
    def is_tested(self) -> bool:
        """False where no test could be made, and `p_value` is 1 for want of one."""
        return not (self.obstacle and self.p_value == 1)

    @cached_property
    def _plain_trend(self) -> Trend | None:
        return trend(self.data, self.x, self.y, self.given)

    @cached_property
    def _plain_direction(self) -> str:
        shown = self._plain_trend if self.verdict == "dependent" else None
        return direction(shown, self.effect) if shown else ""

    @cached_property
    def _correction(self) -> Correction:
        if self.linked_test is None or self.verdict != "dependent":
            return Correction()
        test, shown = self.linked_test, self._plain_trend
        claim = (
            trend_claim(test, shown) if shown and self._plain_direction else cell_claim(test, self.breakdown)
        )
        return correction(test, claim, shown)

    @property
    def rows_mislead(self) -> bool:
        """Whether what the rows as they are show is not the link that the p-value supports."""
        return self._correction.overruled

    @property
    def trend(self) -> Trend | None:
        return None if self.rows_mislead else self._plain_trend

    @property
    def direction(self) -> str:
        """A sentence on which way a link with a number or an ordered label runs, if it runs one way."""
        if self.rows_mislead:
            return self._correction.words
        return self._plain_direction and self._plain_direction + self._correction.words

    @property
    def trend_to_show(self) -> Trend | None:
        """Within groups, a number moves too little to cross the table's bins, so cells would look flat."""
        return self.trend if self.given and self.direction else None

    @property
    def where(self) -> str:
        """A sentence on which way the dependence runs, or else on where it lies."""
        if self.direction:
            return self.direction
        uneven = self.verdict == "dependent" and self.trend is not None and has_order(self.trend.x)
        return "It is no steady rise or fall. " * uneven + self.breakdown.summary + self._correction.words

    @cached_property
    def reason(self) -> str:
        if self.verdict == "dependent":
            return f"The link is {self.strength} ({self.figures}). {self.where}"
        if self.verdict == "negligible":
            return (
                f"No link shows in {phrases.counted(self.n, 'case')} ({phrases.p_value(self.p_value)}), "
                f"and the effect is at most {size(self.effect_high)} on a scale from 0 to 1."
            )
        if self.obstacle:
            return self.obstacle
        if self.effect_high < NEGLIGIBLE and self.rarest < ENOUGH_EXPECTED:
            doubt = "some combinations are too rare for a doubling or halving of them to show"
        else:
            doubt = f"an effect of up to {size(self.effect_high)}, on a scale from 0 to 1, could be hiding"
        return (
            f"No link shows ({phrases.p_value(self.p_value)}), but {doubt}. It would take roughly "
            f"{self.cases_needed:,} cases to tell; there are {self.n:,}."
        )

    @property
    def summary(self) -> str:
        x, y = phrases.quoted(self.x), phrases.quoted(self.y)
        among = f" among cases alike in {phrases.names(self.given)}" if self.given else ""
        headline = {
            "dependent": f"{x} goes with {y}{among}.",
            "negligible": f"Any link between {x} and {y}{among} is too small to matter.",
            "inconclusive": f"The data cannot tell whether {x} goes with {y}{among}.",
        }[self.verdict]
        source = "" if self.method == "auto" else f" ({self.test_name}.)"
        return f"{headline} {self.reason} {self.taken_out}".strip() + source

    @cached_property
    def notes(self) -> tuple[str, ...]:
        blanks = f"{phrases.counted(self.n_missing, 'case')} with a blank left out; {self.n:,} used."
        notes = [self.caveat, blanks * bool(self.n_missing), *self.remarks, *self.later_remarks(self)]
        return tuple(filter(None, notes))

    def to_frame(self) -> pd.DataFrame:
        row: dict[str, object] = {
            "x": self.x,
            "y": self.y,
            "given": ", ".join(self.given),
            "test": self.test_name,
        }
        figures = "verdict p_value statistic dof effect effect_low effect_high mutual_information n n_missing"
        row |= {name: getattr(self, name) for name in figures.split()}
        for name, estimate in {
            "risk_difference": self.risk_difference,
            "odds_ratio": self.odds_ratio,
        }.items():
            if estimate is not None:
                row |= {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
        return pd.DataFrame([row])
