"""Which columns tell most about one column, and which still do once the others are known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Table, as_dataset, row_sample
from probcore.dependence.describing.direction import is_reversed
from probcore.dependence.question import checked_columns
from probcore.dependence.result import IndependenceTest
from probcore.dependence.scan import MOST_COLUMNS, scan_pairs, testable_columns
from probcore.dependence.search.copies import QUICK_ROWS, copy_words, may_copy, restates
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.overview import LINKED_ROWS, MOST_MAPPED
from probcore.dependence.verdicts import size
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable

_MOST_FOLLOWED = 10
_MOST_GIVEN = 3
_MOST_NAMED = 6
_ROWS = 100_000
_LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Informants:
    target: str
    # A row per column, most telling first.
    table: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...]
    # Columns left out because they all but restate the target, or only say whose row it is.
    restating: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    # How much the target differs between the groups of each identifier, where it clearly does.
    group_effects: Mapping[str, float] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        target, linked = phrases.quoted(self.target), self.table[self.table["verdict"] == "dependent"]
        reasons = {
            f"as all but restating {target}": self.restating,
            "as only saying which rows belong together": self.identifiers,
        }
        aside = [
            f"Set aside, {why}: {phrases.names(names, _MOST_NAMED)}."
            for why, names in reasons.items()
            if names
        ]
        if linked.empty:
            other = "other " * bool(aside)
            answer = [f"No {other}column tells about {target} beyond chance, out of {len(self.table):,}."]
        else:
            name, effect, which_way = linked.iloc[0][["column", "effect", "which_way"]]
            lead = f"{phrases.quoted(name)} tells most about {target} (effect {size(effect)}). {which_way}"
            answer = [lead, *_what_the_rest_add(linked)]
        answer += [
            f"{target} {'also ' * (not linked.empty)}differs from one {phrases.quoted(name)} to another "
            f"(effect {size(effect)})."
            for name, effect in self.group_effects.items()
        ]
        return " ".join(answer + aside)

    def to_frame(self) -> pd.DataFrame:
        return self.table


@repeatable
def informants(
    data: Table,
    target: str,
    seed: int = 0,
    progress: Progress | None = None,
    exclude: str | Sequence[str] = (),
    set_aside: bool = True,
) -> Informants:
    """Each column against `target` alone; then the best ones, each given the strongest of the others.

    A column that restates the target would leave nothing for the others to tell, so it is `set_aside`.
    """
    data = as_dataset(data)
    unwanted = {data[target].name, *checked_columns(data, exclude)}
    usable = [name for name in testable_columns(data) if name not in unwanted]
    others = usable[:MOST_COLUMNS]
    if not others:
        raise ProbcoreError(
            f"There is no label, number or date column left to compare with {phrases.quoted(target)}."
        )
    sample = row_sample(data, _ROWS, seed)
    pairs = np.column_stack([np.arange(len(others)), np.full(len(others), len(others))])
    scan = scan_pairs(sample, [*others, target], pairs, _LEVEL, 2 * LINKED_ROWS).rename(
        columns={"x": "column"}
    )
    table = scan[["column", "effect", "effect_low", "effect_high", "p_value", "q_value", "verdict"]]
    examiner = Examiner(sample, [target, *table["column"][:MOST_MAPPED]], seed, target)
    naming = dict.fromkeys([*examiner.identifiers, *examiner.case_names])
    identifiers = tuple(name for name in naming if name in others and set_aside)
    groups = table[
        table["column"].isin(set(identifiers) & set(examiner.identifiers)) & (table["verdict"] == "dependent")
    ]
    table = table[~table["column"].isin(identifiers)]
    restating = _restating(examiner, table, target) if set_aside else ()
    table = table[~table["column"].isin(restating)]
    followed = list(table["column"][table["verdict"] == "dependent"][:_MOST_FOLLOWED])
    level = _LEVEL / max(len(others), 1)
    tests = _given_the_others(examiner, followed, target, level, progress)
    table = table.merge(_follow_up_table(examiner, tests, level), "left", "column")
    notes = [
        f"“The others” are up to {_MOST_GIVEN} of the most telling columns that add something themselves, "
        f"so of two columns that say the same, one is kept. Up to {_MOST_FOLLOWED} columns are followed up."
    ]
    if len(usable) > len(others):
        notes.append(f"Only the first {len(others):,} of {len(usable):,} columns were compared with it.")
    if waiting := int((~scan["checked"]).sum()):
        notes.append(
            f"{phrases.counted(waiting, 'weaker column')} went without the slower test that a date or an "
            "identifier calls for. The Independence page runs it."
        )
    if sample is not data:
        notes.append(f"These figures come from a random {_ROWS:,} of {data.n_rows:,} rows (seed {seed}).")
    if len(restating) > _MOST_NAMED:
        notes.append(f"All that were set aside as restating it: {phrases.names(restating, len(restating))}.")
    group_effects = dict(zip(groups["column"], groups["effect"], strict=True))
    return Informants(target, table, tuple(notes), restating, identifiers, group_effects)


def _restating(examiner: Examiner, table: pd.DataFrame, target: str) -> tuple[str, ...]:
    sample = row_sample(examiner.data, QUICK_ROWS, examiner.seed)
    close = table[
        (table["verdict"] == "dependent") & may_copy(sample, table.assign(x=table["column"], y=target))
    ]
    return tuple(
        name
        for name, effect in zip(close["column"], close["effect"], strict=True)
        if restates(examiner, name, target, effect) or copy_words(sample, name, target)
    )


def _follow_up_table(examiner: Examiner, tests: list[IndependenceTest], level: float) -> pd.DataFrame:
    figures = [f"{name}_given_others" for name in ("effect", "effect_high", "p_value", "verdict")]
    rows = [
        (
            test.x,
            test.effect,
            test.effect_high,
            test.p_value,
            _verdict(test, level),
            ", ".join(test.given),
            _which_way(examiner.test(test.x, test.y), test, level),
        )
        for test in tests
    ]
    return pd.DataFrame(rows, columns=["column", *figures, "others", "which_way"])


def _which_way(alone: IndependenceTest, given: IndependenceTest, level: float) -> str:
    turns = given.given and given.p_value < level and given.trend and is_reversed(given.trend)
    return alone.where + " Given the others, it runs the opposite way." * bool(turns)


def _what_the_rest_add(linked: pd.DataFrame) -> list[str]:
    """The first column has its own sentence: telling most alone, it can still overlap with the others."""
    first, rest = linked.iloc[0], linked.iloc[1:]
    groups = {
        "dependent": "Still telling once the strongest are known",
        "negligible": "Adding next to nothing to the strongest",
        "inconclusive": "The data cannot tell whether these add anything",
    }
    names = {verdict: rest["column"][rest["verdict_given_others"] == verdict] for verdict in groups}
    sentences = [f"{groups[verdict]}: {phrases.names(own)}." for verdict, own in names.items() if len(own)]
    if first["others"] and first["verdict_given_others"] != "dependent":
        sentences.insert(0, "Other columns, taken together, tell much the same.")
    return sentences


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
