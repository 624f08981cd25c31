"""Which columns tell most about one column, and which still do once the others are known."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Table, as_dataset
from probcore.dependence.result import IndependenceTest
from probcore.dependence.scan import MOST_COLUMNS, scan_pairs, testable_columns
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.overview import LINKED_ROWS
from probcore.dependence.search.screen import row_sample
from probcore.dependence.verdicts import size
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable

_MOST_FOLLOWED = 10
_MOST_GIVEN = 3
_ROWS = 100_000
_LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Informants:
    target: str
    # A row per column, most telling first.
    table: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...]

    @property
    def summary(self) -> str:
        target, linked = phrases.quoted(self.target), self.table[self.table["verdict"] == "dependent"]
        if linked.empty:
            return f"No column tells about {target} beyond chance, out of {len(self.table):,}."
        first, after = linked.iloc[0], linked["verdict_given_others"]
        sentences = [
            f"{phrases.quoted(first['column'])} tells most about {target} (effect {size(first['effect'])})."
        ]
        groups = {
            "Still telling, given the others": linked["column"][after == "dependent"],
            "Adding next to nothing to them": linked["column"][after == "negligible"],
            "Not shown to add anything": linked["column"][after == "inconclusive"],
        }
        if len(linked) > 1:
            sentences += [
                f"{words}: {phrases.names(names)}." for words, names in groups.items() if len(names)
            ]
        return " ".join(sentences)

    def to_frame(self) -> pd.DataFrame:
        return self.table


@repeatable
def informants(data: Table, target: str, seed: int = 0, progress: Progress | None = None) -> Informants:
    """Each column against `target` alone; then the best ones, each given the strongest of the others."""
    data = as_dataset(data)
    others = [name for name in testable_columns(data) if name != data[target].name][:MOST_COLUMNS]
    if not others:
        raise ProbcoreError(
            f"There is no label, number or date column to compare with {phrases.quoted(target)}."
        )
    sample = row_sample(data, _ROWS, seed)
    pairs = np.column_stack([np.arange(len(others)), np.full(len(others), len(others))])
    scan = scan_pairs(sample, [*others, target], pairs, _LEVEL, 2 * LINKED_ROWS).rename(
        columns={"x": "column"}
    )
    table = scan[["column", "effect", "effect_low", "effect_high", "p_value", "q_value", "verdict"]]
    followed = list(table["column"][table["verdict"] == "dependent"][:_MOST_FOLLOWED])
    level = _LEVEL / max(len(others), 1)
    rows = [
        (test.x, test.effect, test.effect_high, test.p_value, _verdict(test, level), ", ".join(test.given))
        for test in _given_the_others(Examiner(sample), followed, target, level, progress)
    ]
    figures = [f"{name}_given_others" for name in ("effect", "effect_high", "p_value", "verdict")]
    table = table.merge(pd.DataFrame(rows, columns=["column", *figures, "others"]), "left", "column")
    notes = [
        f"“The others” are up to {_MOST_GIVEN} of the most telling columns that add something themselves, "
        f"so of two columns that say the same, one is kept. Up to {_MOST_FOLLOWED} columns are followed up."
    ]
    if sample is not data:
        notes.append(f"These figures come from a random {_ROWS:,} of {data.n_rows:,} rows (seed {seed}).")
    return Informants(target, table, tuple(notes))


def _given_the_others(
    examiner: Examiner, columns: list[str], target: str, level: float, progress: Progress | None
) -> list[IndependenceTest]:
    """Forward selection, and then a second look at each column given those that were kept."""
    kept: list[str] = []

    def test(name: str) -> IndependenceTest:
        return examiner.test(name, target, *[other for other in kept if other != name][:_MOST_GIVEN])

    for done, name in enumerate(columns):
        if test(name).p_value < level:
            kept.append(name)
        if progress:
            progress(done / (len(columns) + _MOST_GIVEN))
    # An early choice may have been standing in for later ones.
    for name in kept[:_MOST_GIVEN][::-1]:
        if test(name).p_value >= level and test(name).effect_high < examiner.test(name, target).effect:
            kept.remove(name)
    return [test(name) for name in columns]


def _verdict(test: IndependenceTest, level: float) -> str:
    return "inconclusive" if test.verdict == "dependent" and test.p_value >= level else test.verdict
