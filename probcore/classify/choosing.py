"""Which columns and rows of a table a classifier learns from, and why the others are left out."""

import re
from collections.abc import Sequence

import numpy as np

from probcore import phrases
from probcore.classify.cases import Cases
from probcore.classify.recodes import recodes_of, set_aside_note
from probcore.classify.values import values_in
from probcore.dataset import Column, Dataset, count
from probcore.dependence.ties.recognising import FEWEST_GROUPS, default_group
from probcore.errors import ProbcoreError

MOST_CLASSES = 200
MOST_FEATURES = 3_000
_FEW_CLASSES = 5
_OUTCOME = re.compile(
    r"(is|has|did)?[ _]?(target|class|label|outcome|result|response|y|species|diagnosis|spam|fraud|"
    r"default(ed)?|churn(ed)?|surviv(ed|al)|admit(ted)?|approved|converted|attrition|exited|结果|标签)",
    re.IGNORECASE,
)
_REASONS = {
    "identifier": "an identifier says nothing about a new case",
    "constant": "a column that never varies tells nothing",
    "date": "new cases lie past the dates seen, so a date is used only when you choose it",
    "date as number": "a number that only counts the days is treated as a date",
}
_ROWS_COMPARED = 2_000
_FEWEST_DATES = 20


def possible_targets(data: Dataset) -> list[str]:
    """Columns that can be predicted, the likeliest choice first: by name, then few classes, then last."""

    def unlikeliness(name: str) -> tuple[bool, bool, int]:
        size = len(data[name].distinct)
        named = size <= MOST_CLASSES and _OUTCOME.fullmatch(name) is not None
        return not named, data[name].is_numeric, 0 if named else max(size, _FEW_CLASSES)

    last_first = data.columns_of("label", "number")[::-1]
    usable = [name for name in last_first if data[name].is_numeric or len(data[name].levels) <= MOST_CLASSES]
    return sorted(usable, key=unlikeliness)


def default_features(data: Dataset, target: str) -> list[str]:
    names = [name for name, kind in _kinds(data).items() if name != target and kind not in _REASONS]
    recodes = recodes_of(data, target, names)
    return [name for name in names if name not in recodes]


def choose_cases(
    data: Dataset, target: str, features: Sequence[str] | None, group: str | bool
) -> tuple[Cases, list[str]]:
    """The cases, and notes on what was left out. `group` is a column, True to find one, or False."""
    classes, labels, n_blank = _classes(data, target)
    features = [features] if isinstance(features, str) else features
    group_name = _found_group(data, target, features) if group is True else group or None
    if group_name == target:
        raise ProbcoreError(f"Rows cannot be kept together by the target, {phrases.quoted(target)}.")
    if group_name is not None and np.count_nonzero(data[group_name].tally(data.weights)) < FEWEST_GROUPS:
        raise ProbcoreError(
            f"{phrases.quoted(group_name)} has fewer than {FEWEST_GROUPS} values, too few to hold some out. "
            "Keep rows together by another column, or by none."
        )
    names, notes = _features(data, target, features, group_name)
    if n_blank:
        notes.append(f"Left out {phrases.counted(n_blank, 'case')} with a blank {phrases.quoted(target)}.")
    if group_name is not None:
        name = phrases.quoted(group_name)
        notes.append(
            f"Rows with the same {name} are held out together, and it is not a feature: "
            f"the chances and scores are for values of {name} that the model has not seen."
        )
    columns = tuple(values_in(data, names).values())
    groups = None if group_name is None else values_in(data, [group_name])[group_name]
    return Cases(columns, classes, labels, data.weights, groups), notes


def _found_group(data: Dataset, target: str, features: Sequence[str] | None) -> str | None:
    """A unit that the caller predicts, or names as a feature, is one that new cases will share."""
    name = default_group(data)
    if name is None or name == target:
        return None
    return None if name in (features or ()) and data[name].kind != "identifier" else name


def _classes(data: Dataset, target: str) -> tuple[tuple[str, ...], np.ndarray, int]:
    counts = count(data, [target])
    seen = np.flatnonzero(counts.array)
    if len(seen) < 2:
        raise ProbcoreError(
            f"The target {phrases.quoted(target)} has {'only one class' if len(seen) else 'no values'}, so "
            "there is nothing to tell apart. Choose a column with at least two."
        )
    if len(seen) > MOST_CLASSES:
        raise ProbcoreError(
            f"The target {phrases.quoted(target)} has {len(seen):,} classes; the limit is {MOST_CLASSES}. "
            "Choose another column, or merge its levels."
        )
    renumbered = np.full(len(counts.array) + 1, len(seen), np.uint8)
    renumbered[seen] = np.arange(len(seen))
    return tuple(data[target].levels[seen]), renumbered.take(data[target].codes), counts.n_missing


def _features(
    data: Dataset, target: str, chosen: Sequence[str] | None, group: str | None
) -> tuple[list[str], list[str]]:
    if chosen is not None and target in chosen:
        raise ProbcoreError(f"{phrases.quoted(target)} is the target, so it cannot also be a feature.")
    offered = _kinds(data) if chosen is None else {name: data[name].kind for name in chosen}
    kinds = {name: kind for name, kind in offered.items() if name not in (target, group)}
    reasons = {kind: why for kind, why in _REASONS.items() if kind != "date" or chosen is None}
    names = [name for name, kind in kinds.items() if kind not in reasons]
    notes = [
        f"Left out {phrases.names(unused)}: {why}."
        for kind, why in reasons.items()
        if (unused := [name for name in kinds if kinds[name] == kind])
    ]
    if chosen is None and (recodes := recodes_of(data, target, names)):
        names = [name for name in names if name not in recodes]
        notes.insert(0, set_aside_note(recodes, target))
    if not names:
        missing = f"No column is left to predict {phrases.quoted(target)} from."
        raise ProbcoreError(" ".join([missing, *notes, "Choose at least one label, number or text column."]))
    if len(names) > MOST_FEATURES:
        raise ProbcoreError(f"{len(names):,} features are too many. Choose at most {MOST_FEATURES:,}.")
    return names, notes


def _kinds(data: Dataset) -> dict[str, str]:
    kinds: dict[str, str] = {name: data[name].kind for name in data.columns}
    if dates := [_some_values(data[name]) for name in data.columns_of("date")]:
        for name in data.columns_of("number"):
            numbers = _some_values(data[name])
            if any(_rises_in_step(numbers, days) for days in dates):
                kinds[name] = "date as number"
    return kinds


def _some_values(column: Column) -> np.ndarray:
    return column.values_at(slice(None, None, column.n_rows // _ROWS_COMPARED + 1))


def _rises_in_step(numbers: np.ndarray, days: np.ndarray) -> bool:
    """Whether the numbers stay put within a date, and rise from nearly every date to the next."""
    filled = np.flatnonzero(np.isfinite(numbers + days))
    order = filled[np.argsort(days[filled])]
    rises, is_later = np.diff(numbers[order]), np.diff(days[order]) > 0
    if is_later.sum() < _FEWEST_DATES or (rises < 0).any() or rises[~is_later].any():
        return False
    return bool((rises[is_later] > 0).mean() > 0.9)
