"""Yes-or-no columns that are the levels of one variable, so that no case has two of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Column, Dataset, row_sample, smallest_codes
from probcore.dependence.search.copies import QUICK_ROWS, ROUTINE_INTEREST, Copies, copy_words
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.finding import Finding

_MOST_NAMED, _SHORTEST_STEM = 12, 3


@dataclass(frozen=True, eq=False)
class Dummies:
    names: list[str]
    # The other columns that the variable fixes, as the body of a car does its doors.
    fixing: list[str]
    # The two that are most clearly linked.
    clearest: tuple[str, str]

    @property
    def pairs(self) -> set[frozenset[str]]:
        """Those whose link follows from how the columns were made."""
        return set(map(frozenset, [*combinations(self.names, 2), *product(self.names, self.fixing)]))

    def finding(self, examiner: Examiner) -> Finding:
        mark = examiner.data[self.names[0]].levels[1]
        text = (
            f"No case has {mark} in more than one of {phrases.names(self.names, _MOST_NAMED)}, as if they "
            "were the levels of one column. That links them by itself, so those links are left out."
        )
        text += f" Together they give {phrases.names(self.fixing)}." * bool(self.fixing)
        return Finding("exclusive", self.clearest, text, examiner.test(*self.clearest), ROUTINE_INTEREST)


def find_dummies(examiner: Examiner, linked: pd.DataFrame, copies: Copies) -> list[Dummies]:
    data, pairs = examiner.data, list(zip(linked["x"], linked["y"], strict=True))
    usable = set(examiner.columns) - copies.twins
    flags = [name for name in data.columns if name in usable and len(data[name].distinct) == 2]
    found = []
    for names in _exclusive_sets(data, flags):
        inner = [(x, y) for x, y in pairs if x in names and y in names]
        if not inner or (len(names) == 2 and not _are_kin(names, usable, copies)):
            continue
        # What the variable fixes about an outcome is a finding, and the dummies are all there is to tell it.
        near = dict.fromkeys(name for pair in pairs if set(pair) & set(names) for name in pair)
        others = [name for name in near if name in usable - {*names, *examiner.likely_outcomes()}]
        found.append(
            Dummies(names, _fixed_by(row_sample(data, QUICK_ROWS, examiner.seed), names, others), inner[0])
        )
    return found


def _exclusive_sets(data: Dataset, flags: list[str]) -> Iterator[list[str]]:
    """Runs of neighbours go first, since a rare column excludes many others by chance."""
    counted = data.complete([])
    marks = {name: np.packbits((data[name].places == 1) & counted) for name in flags}

    def grown(names: Sequence[str], skipping: bool) -> list[str]:
        members, taken = [names[0]], marks[names[0]]
        for name in names[1:]:
            if data[name].distinct.equals(data[names[0]].distinct) and not (taken & marks[name]).any():
                members, taken = [*members, name], taken | marks[name]
            elif not skipping:
                break
        return members

    for skipping, fewest in ((False, 3), (True, 3), (True, 2)):
        for first in list(flags):
            if first in flags and len(members := grown(flags[flags.index(first) :], skipping)) >= fewest:
                flags = [name for name in flags if name not in members]
                yield members


def _are_kin(names: list[str], columns: set[str], copies: Copies) -> bool:
    """That just two things never meet can be the best news there is, so it takes a second sign."""
    has_source = any(all({name, other} in copies.fixed for name in names) for other in columns)
    return has_source or len({name[:_SHORTEST_STEM] for name in names}) == 1


def _fixed_by(sample: Dataset, names: list[str], others: list[str]) -> list[str]:
    places = sum((sample[name].places == 1) * place for place, name in enumerate(names, 1))
    levels = pd.Index([str(place) for place in range(len(names) + 1)])
    whole = Column(names[0], "label", levels, smallest_codes(np.asarray(places), len(levels)))
    joined = sample.with_columns([whole])
    few = (name for name in others if len(sample[name].distinct) <= len(levels))
    return [
        name for name in few if (words := copy_words(joined, whole.name, name)) and words[1][0] == whole.name
    ]
