"""The default test on every pair of columns, with false discoveries controlled."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Dataset, Table, as_dataset
from probcore.dependence.cycles import by_telling_cycle, take_telling_cycles
from probcore.dependence.statistics.evidence import Evidence
from probcore.dependence.statistics.pair_tables import counting_work, pair_outcomes
from probcore.dependence.ties.linked_rows import linked_test
from probcore.dependence.ties.links import links_of
from probcore.dependence.ties.shared_links import Sharing
from probcore.dependence.verdicts import adjusted_for_discoveries, check_level, verdicts
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable

MOST_COLUMNS = 1_000
_MOST_WORK = 3e10
# Pairs that follow a date or an identifier are tested one at a time, within this many rows in all.
_LINKED_ROWS = 50_000_000
_LEAST_ROWS_PER_TEST = 2_000
_FIELDS = "x y effect p_value q_value verdict effect_low effect_high statistic dof n checked"


class Scan(pd.DataFrame):
    """A row per pair, strongest first. It is a class of its own only so that it has a picture."""


def testable_columns(data: Dataset) -> list[str]:
    return data.columns_of("label", "number", "date")


@repeatable
def dependence_scan(
    data: Table, columns: Sequence[str] | None = None, level: float = 0.05, progress: Progress | None = None
) -> Scan:
    """Each pair's figures are those of `independence`; its verdict goes by the q-value."""
    data = as_dataset(data)
    check_level(level)
    columns = (
        testable_columns(data) if columns is None else [data[name].name for name in dict.fromkeys(columns)]
    )
    if len(columns) > MOST_COLUMNS or counting_work(data, columns) > _MOST_WORK:
        raise ProbcoreError(
            f"All pairs of {len(columns):,} columns in {phrases.counted(data.n_rows, 'row')} would take too "
            "long. Name fewer columns, or use findings, which screens them first."
        )
    return scan_pairs(data, columns, all_pairs(len(columns)), level, _LINKED_ROWS, progress=progress)


def all_pairs(columns: int) -> np.ndarray:
    return np.column_stack(np.triu_indices(columns, 1))


def scan_pairs(
    data: Dataset,
    columns: Sequence[str],
    pairs: np.ndarray,
    level: float,
    linked_rows: float,
    tests: int = 0,
    progress: Progress | None = None,
    first: str | None = None,
) -> Scan:
    """`tests` is how many pairs these were picked from.

    `checked` is false past the `linked_rows`, which go to the pairs of column `first` before any other.
    """
    if not len(pairs):
        return Scan(columns=_FIELDS.split())
    outcome, n = pair_outcomes(data, columns, pairs, progress or (lambda _: None))
    take_telling_cycles(data, columns, pairs, outcome)
    evidence, checked = _allowing_for_links(data, columns, pairs, outcome.evidence, n, linked_rows, first)
    p = np.fmin(evidence.p, 1)
    q = adjusted_for_discoveries(p, max(tests, len(pairs)))
    # A pair that falls short only through the search is not thereby shown to be negligible.
    verdict = verdicts(
        np.where((p < level) & (q >= level), math.nan, evidence.p), evidence.high, outcome.rarest, level
    )
    names = np.array(columns, object)
    figures = {
        "x": names[pairs[:, 0]],
        "y": names[pairs[:, 1]],
        "effect": evidence.effect,
        "p_value": p,
        "q_value": q,
        "verdict": verdict,
        "effect_low": evidence.low * (p < level),
        "effect_high": evidence.high,
        "statistic": evidence.statistic,
        "dof": evidence.dof.astype(np.int64),
        "n": n,
        "checked": checked,
    }
    order = np.lexsort((p, -evidence.effect, verdict != "dependent"))
    return Scan({name: values[order] for name, values in figures.items()})


def _allowing_for_links(
    data: Dataset,
    columns: Sequence[str],
    pairs: np.ndarray,
    evidence: Evidence,
    n: np.ndarray,
    rows: float,
    first: str | None,
) -> tuple[Evidence, np.ndarray]:
    links, checked = links_of(data), np.ones(len(pairs), bool)
    if not links:
        return evidence, checked
    sharings = []
    for link in links:
        following = np.array([link.following(data, name) * link.applies_to(data, name) for name in columns])
        sharings.append(Sharing.through(link, following[pairs[:, 0]], following[pairs[:, 1]]))
    allowed, unsettled = sum(sharings[1:], sharings[0]).allowed_for(evidence, n, direct=True)
    can_wait = np.array([name != first for name in columns])[pairs].all(1)
    order = np.lexsort((-evidence.low, can_wait))
    waiting = order[unsettled[order]]
    most = int(rows / max(data.n_rows, _LEAST_ROWS_PER_TEST))
    for place in waiting[:most]:
        followed = [
            link for link, sharing in zip(links, sharings, strict=True) if sharing.inflation[place] > 1
        ]
        x, y = (columns[side] for side in pairs[place])
        linked = linked_test(by_telling_cycle(data, x, y)[0], x, y, (), followed)
        allowed.p[place] = np.maximum(allowed.p[place], linked.p)
    allowed.p[waiting[most:]], checked[waiting[most:]] = np.nan, False
    return allowed, checked
