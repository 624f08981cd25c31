"""A level that several columns have in the same cases, such as "no garage" or "not known"."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Dataset, row_sample
from probcore.dataset.values.blanks import NO_VALUE_WORDS
from probcore.dependence.result import IndependenceTest
from probcore.dependence.search.copies import QUICK_ROWS, ROUTINE_INTEREST, Copies
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.finding import Finding
from probcore.dependence.statistics.evidence import ratio
from probcore.dependence.statistics.pair_tables import pair_outcomes
from probcore.dependence.testing import default_test
from probcore.dependence.verdicts import NEGLIGIBLE, size

_MOST_SHARED, _MOST_LEVELS, _MOST_NAMED, _FEWEST_CASES = 3, 30, 8, 10
_NOT_KNOWN = re.compile(rf"{NO_VALUE_WORDS}|[nd]/?k|do(n.?t| not) know|not (sure|stated|asked)|no answer")
# Levels that are worded alike are in much the same cases from this correlation up.
_TOGETHER = 0.5
# A link is mostly a level's doing if less than this share of it is left in the other cases.
_MOSTLY_THE_LEVEL = 0.5


@dataclass(frozen=True, eq=False)
class SharedLevel:
    # Each column's code for the level. The first column stands for it, and the others follow.
    places: dict[str, int]
    # Whether it is in the very same cases, and not only in much the same.
    is_exact: bool = True

    @property
    def followers(self) -> list[str]:
        return list(self.places)[1:]

    def rows(self, data: Dataset) -> np.ndarray:
        return _rows(data, *next(iter(self.places.items())))

    def words(self, data: Dataset, name: str) -> str:
        return f"{name} = {data[name].distinct[self.places[name]]}"

    def blanked(self, data: Dataset) -> Dataset:
        """The table with a blank wherever a column has the level."""
        columns = ((data[name], place) for name, place in self.places.items())
        return data.with_columns(
            own.changed(
                places=np.where(own.places == place, len(own.distinct), own.places).astype(own.places.dtype)
            )
            for own, place in columns
        )

    def finding(self, examiner: Examiner) -> Finding:
        data, (head, first, *rest) = examiner.data, self.places
        cases = phrases.counted(data.cases_in(self.rows(data)), "case")
        others = phrases.listed(
            [self.words(data, name) for name in self.followers[:_MOST_NAMED]], _MOST_NAMED
        )
        text = (
            f"The {cases} with {self.words(data, head)} are also {'exactly' if self.is_exact else 'largely'} "
            f"those with {others}{', among others' * (len(rest) >= _MOST_NAMED)}. That links these columns "
            "by itself, so their links are ranked by what is left in the other cases."
        )
        return Finding("shared", (head, first), text, examiner.test(head, first), ROUTINE_INTEREST)


def shared_levels(examiner: Examiner, linked: pd.DataFrame, copies: Copies) -> list[SharedLevel]:
    """The few that most columns share."""
    data, sample = examiner.data, row_sample(examiner.data, QUICK_ROWS, examiner.seed)
    usable = {*linked["x"], *linked["y"]} - copies.twins
    levels = [
        (name, place)
        for name in data.columns_of("label")
        if name in usable and 2 < len(data[name].distinct) <= _MOST_LEVELS
        for place in np.flatnonzero(sample[name].tally(sample.weights) >= _FEWEST_CASES).tolist()
    ]
    # What an outcome shares with other columns is a finding about it.
    others = [(name, place) for name, place in levels if name != examiner.outcome]
    candidates = [
        *_in_same_rows(data, sample, levels, copies),
        *_worded_alike(sample, others, linked, copies),
    ]
    found: list[SharedLevel] = []
    for level in sorted(candidates, key=lambda level: -len(level.places)):
        if not any(level.places.keys() & own.places for own in found):
            found.append(level)
    return found[:_MOST_SHARED]


def _in_same_rows(
    data: Dataset, sample: Dataset, levels: list[tuple[str, int]], copies: Copies
) -> list[SharedLevel]:
    """They are sought on the sample, and must hold in every row."""
    by_rows = dict[bytes, dict[str, int]]()
    for name, place in levels:
        by_rows.setdefault(_rows(sample, name, place).tobytes(), {})[name] = place
    found: list[SharedLevel] = []
    for places in sorted(by_rows.values(), key=len, reverse=True):
        # The column that words the level in its own way is the one that the others refer to.
        wordings = Counter(data[name].distinct[place] for name, place in places.items())
        head, *rest = sorted(places, key=lambda name: wordings[data[name].distinct[places[name]]])
        if not rest or len(found) == _MOST_SHARED or any(places.keys() & own.places for own in found):
            continue
        rows = _rows(data, head, places[head])
        rest = [name for name in rest if {head, name} not in copies.fixed]
        if rest := [name for name in rest if np.array_equal(_rows(data, name, places[name]), rows)]:
            found.append(SharedLevel({name: places[name] for name in (head, *rest)}))
    return found


def _worded_alike(
    sample: Dataset, levels: list[tuple[str, int]], linked: pd.DataFrame, copies: Copies
) -> Iterator[SharedLevel]:
    """Levels of one wording in much the same cases, if they mean "not known" or make most of the link."""
    by_wording = dict[str, dict[str, int]]()
    for name, place in levels:
        by_wording.setdefault(str(sample[name].distinct[place]).casefold(), {})[name] = place
    for wording, places in by_wording.items():
        is_unknown = bool(_NOT_KNOWN.fullmatch(wording))
        # Two columns that agree in just one ordinary level are a finding.
        fewest = 2 if is_unknown else 3
        if len(places) < fewest:
            continue
        marks = [_rows(sample, name, place) for name, place in places.items()]
        covariances = np.cov(marks, aweights=sample.weights, ddof=0)
        spread = np.sqrt(covariances.diagonal())
        correlations = ratio(covariances, np.outer(spread, spread))
        together = correlations > (NEGLIGIBLE if is_unknown else _TOGETHER)
        names = list(places)
        head = names[at := int((correlations * together).sum(1).argmax())]
        rest = [
            name
            for name in compress(names, together[at])
            if name != head and {head, name} not in copies.fixed
        ]
        pairs = linked[linked[["x", "y"]].isin([head, *rest]).all(axis=1)]
        if len(rest) + 1 < fewest or pairs.empty:
            continue
        level = SharedLevel({name: places[name] for name in (head, *rest)}, is_exact=False)
        if is_unknown or np.median(_left(level, sample, pairs)) < _MOSTLY_THE_LEVEL:
            yield level


def left_without(shared: list[SharedLevel], examiner: Examiner, pairs: pd.DataFrame) -> np.ndarray:
    """The share of each pair's effect that remains outside a level that one of its columns only repeats."""
    left = np.ones(len(pairs))
    for level in shared:
        sample = row_sample(examiner.data, QUICK_ROWS, examiner.seed)
        if (own := pairs[["x", "y"]].isin(level.followers).any(axis=1).to_numpy()).any():
            left[own] = np.fmin(left[own], _left(level, sample, pairs[own]))
    return left


def words_without(shared: list[SharedLevel], examiner: Examiner, test: IndependenceTest) -> str:
    """A link as it is in the other cases, since over all of them the shared level would be the example."""
    data, ends = examiner.data, (test.x, test.y)
    having = [(level, name) for level in shared for name in ends if name in level.places]
    for level in dict(having):
        data = level.blanked(data)
    rest = default_test(data, *ends, (), 0.05, examiner.links)
    levels = phrases.listed([level.words(data, name) for level, name in having], last="or")
    return (
        f"{phrases.quoted(test.x)} goes with {phrases.quoted(test.y)} (effect {size(test.effect)}), partly "
        f"through a level that columns share. Leave out the cases with {levels}, and "
        f"{rest.reason[0].lower()}{rest.reason[1:]}"
    )


def _left(level: SharedLevel, sample: Dataset, pairs: pd.DataFrame) -> np.ndarray:
    places, names = pd.factorize(pairs[["x", "y"]].to_numpy().ravel())
    outcome, _ = pair_outcomes(level.blanked(sample), list(names), places.reshape(-1, 2), lambda _: None)
    effect = outcome.evidence.effect
    return effect * (effect >= NEGLIGIBLE) / pairs["effect"].to_numpy()


def _rows(data: Dataset, name: str, place: int) -> np.ndarray:
    return (data[name].places == place) & data.complete([])
