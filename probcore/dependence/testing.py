"""Is X independent of Y, given some other columns?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import seeded
from probcore.dataset import Column, Dataset, Table, as_dataset
from probcore.dependence.cycles import by_telling_cycle
from probcore.dependence.question import checked_links, checked_question, why_no_answer
from probcore.dependence.result import METHODS, IndependenceTest
from probcore.dependence.statistics.conditional import conditional_outcome
from probcore.dependence.statistics.evidence import Evidence, Outcome, no_evidence, rarest_cell
from probcore.dependence.statistics.pairs import pair_outcome
from probcore.dependence.statistics.pearson import cramers_v
from probcore.dependence.statistics.textbook import level_cells, textbook_test
from probcore.dependence.statistics.variables import binned, is_number, sample_of
from probcore.dependence.ties.allowing import allowing_for
from probcore.dependence.ties.link import Link
from probcore.dependence.ties.links import links_of
from probcore.dependence.ties.recognising import possible_units
from probcore.dependence.ties.shared_links import followed_links, shared_cause
from probcore.dependence.verdicts import check_level, verdicts
from probcore.errors import ProbcoreError
from probcore.results import repeatable

_OTHER_BINS = (2, 4, 8)
# Beyond this many rows the default test is not repeated to see what would change its verdict.
_MOST_ROWS_TO_REPEAT = 300_000


@repeatable
def independence(
    data: Table,
    x: str,
    y: str,
    given: str | Sequence[str] = (),
    method: str = "auto",
    seed: int = 0,
    level: float = 0.05,
    linked_by: str | Sequence[str] | None = None,
) -> IndependenceTest:
    """Test two columns of any kind. `method` is auto, chi2, g, fisher or cmh.

    `linked_by` names the identifiers and dates that tie rows together: None leaves it to the table, and
    an empty list says that every row is a separate case.
    Only Fisher's test of a table beyond 2 × 2 draws at random, and so uses `seed`.
    """
    data = as_dataset(data)
    given = checked_question(data, x, y, given)
    stated = checked_links(data, linked_by)
    check_level(level)
    if method not in METHODS:
        raise ProbcoreError(
            f"There is no method {phrases.quoted(method)}. Use {phrases.listed(METHODS, last='or')}."
        )
    if method == "auto":
        test = default_test(data, x, y, given, level, links_of(data, stated))
    else:
        seeded(seed)
        test = _textbook(data, x, y, given, method, level, seed)
    return replace(test, stated_links=stated)


def default_test(
    data: Dataset, x: str, y: str, given: tuple[str, ...], level: float, links: Sequence[Link]
) -> IndependenceTest:
    as_read, (data, remarks) = data, by_telling_cycle(data, x, y)
    rows = data.complete([x, y, *given])
    n = data.cases_in(rows)
    if not n:
        outcome = Outcome(no_evidence(), np.zeros(1))
    elif given:
        outcome = conditional_outcome(sample_of(data, x, y, given, rows))
    else:
        outcome = pair_outcome(data, x, y)
    evidence, obstacle = outcome.evidence, ""
    # A slight allowance is not worth a sentence.
    if outcome.leftover**2 * n > 0.16:
        numbers = phrases.names(name for name in given if is_number(data[name]))
        cause = f"Both columns depend on {numbers} in a way too intricate to take out fully"
        obstacle = f"{cause}, which can look like a link. Ten times the rows may tell."
        remarks.append(f"{cause}, so the p-value and the interval have been made more cautious.")
    followed = (
        [] if np.isnan(evidence.p[0]) else followed_links(as_read, links, x, y, given, outcome.remainders)
    )
    # The remainders are let go before a second test needs the room.
    outcome = replace(outcome, remainders=None)
    allowance = allowing_for(followed, links, data, (x, y, given), evidence, n, level)
    outcome = replace(outcome, evidence=allowance.evidence)
    obstacle, remarks = allowance.obstacle or obstacle, [*remarks, *allowance.remarks]
    test = _result(data, x, y, given, "auto", level, n, outcome, obstacle, remarks)
    tying = [name for link, _ in followed for name in link.columns]
    tying += [name for name in (allowance.test.clock if allowance.test else ()) if name not in given]
    linked_by = tuple(dict.fromkeys(tying))
    return replace(test, linked_by=linked_by, linked_test=allowance.test)


def _textbook(
    data: Dataset, x: str, y: str, given: tuple[str, ...], method: str, level: float, seed: int
) -> IndependenceTest:
    cells = level_cells(data, x, y, given)
    test, n = textbook_test(method, cells, seed), int(cells.n.sum())
    figures = (np.array([value]) for value in ("cells", test.statistic, test.dof, test.p))
    totals = (
        np.bincount(m.level, m.total * (cells.dof > 0)[m.stratum], 1) for m in (cells.rows, cells.columns)
    )
    outcome = Outcome(
        Evidence(*figures, *cramers_v(cells)), rarest_cell(next(totals), next(totals), False, False)
    )
    caveat, remarks = test.caveat, [test.remark]
    if in_bins := [name for name in (x, y, *given) if len(data[name].levels) < len(data[name].distinct)]:
        remarks.append(f"This test reads {phrases.names(in_bins)} in bins.")
    if coarse := [name for name in in_bins if name in given]:
        caveat += f" Bins do not hold {phrases.names(coarse)} fixed, so it can show a link that is not there."
    return replace(_result(data, x, y, given, method, level, n, outcome, "", remarks), caveat=caveat.strip())


def _result(
    data: Dataset,
    x: str,
    y: str,
    given: tuple[str, ...],
    method: str,
    level: float,
    n: int,
    outcome: Outcome,
    obstacle: str,
    remarks: Sequence[str],
) -> IndependenceTest:
    evidence = outcome.evidence
    verdict = str(verdicts(evidence.p, evidence.high, outcome.rarest, level)[0])
    return IndependenceTest(
        data,
        x,
        y,
        given,
        method,
        level,
        verdict,
        p_value=float(np.fmin(evidence.p[0], 1)),
        statistic=float(evidence.statistic[0]),
        dof=int(evidence.dof[0]),
        effect=float(evidence.effect[0]),
        effect_low=float(evidence.low[0]) * (verdict == "dependent"),
        effect_high=float(evidence.high[0]),
        n=n,
        pattern=str(evidence.name[0]),
        rarest=float(outcome.rarest[0]),
        obstacle=obstacle or (why_no_answer(data, x, y, given, n) if np.isnan(evidence.p[0]) else ""),
        remarks=tuple(remarks),
        later_remarks=_later_remarks,
    )


def _later_remarks(test: IndependenceTest) -> list[str]:
    """Would other bins, blanks as a level or linked rows change the verdict?"""
    data, notes = test.data, []
    question, stated = (test.x, test.y, test.given), test.stated_links
    columns = [data[name] for name in (test.x, test.y, *test.given)]
    other_way = "no link would show" if test.verdict == "dependent" else "a link would show"

    def flips(changed: list[Column]) -> bool:
        with suppress(ProbcoreError):
            trial = data.with_columns(changed)
            other = independence(trial, *question, test.method, level=test.level, linked_by=stated)
            return (other.verdict == "dependent") != (test.verdict == "dependent")
        return False

    # Where an obstacle is named, coarser tests that miss it prove nothing.
    if (
        test.n_missing
        and not test.obstacle
        and flips([column.with_blank_level() for column in columns if column.blank.any()])
    ):
        notes.append(f"The verdict changes with blanks as a level: {other_way}.")
    if stated == ():
        notes.append("Every row is taken as a separate case, as asked.")
    elif stated and test.method == "auto" and not test.linked_by:
        notes.append(f"The two columns do not both follow {phrases.names(stated)}, so it changes nothing.")
    if test.method != "auto" and (followed := followed_links(data, links_of(data, stated), *question)):
        cause = shared_cause([link for link, _ in followed])
        notes.append(f"This test assumes separate cases, but {cause}. Use the default test.")
    notes += _if_units(test)
    numbers = [column for column in columns if is_number(column)]
    if numbers and not test.obstacle and (test.method != "auto" or data.n_rows <= _MOST_ROWS_TO_REPEAT):
        bins = [k for k in _OTHER_BINS if flips([_in_bins(column, k, data.weights) for column in numbers])]
        words = f"With the numbers cut into {phrases.listed(bins, last='or')} bins, {other_way}."
        advice = " Bins lose detail, so rely on the verdict above." * (test.method == "auto")
        notes += [words + advice] * bool(bins)
    return notes


def _if_units(test: IndependenceTest) -> list[str]:
    """Only the analyst knows whether the tanks that share a diet are units or categories."""
    data, is_left_to_us = test.data, test.stated_links is None and test.data.settings.linked_by is None
    is_plain_link = test.method == "auto" and test.verdict == "dependent" and not test.linked_by
    if not (is_left_to_us and is_plain_link) or data.n_rows > _MOST_ROWS_TO_REPEAT:
        return []
    known = {name for link in links_of(data) for name in link.columns}
    doubtful = [
        pair for pair in possible_units(data, [test.x, test.y]) if pair[0] not in {*known, *test.given}
    ]
    for unit, trait in doubtful[:1]:
        with suppress(ProbcoreError):
            tied = independence(data, test.x, test.y, test.given, level=test.level, linked_by=unit)
            if tied.verdict != "dependent":
                return [
                    f"{phrases.quoted(trait)} never varies within one {phrases.quoted(unit)}. If each is one "
                    "thing measured several times, name it as tying rows together: no link would show."
                ]
    return []


def _in_bins(column: Column, bins: int, weights: np.ndarray | None) -> Column:
    return Column(column.name, "label", pd.Index(map(str, range(bins))), binned(column, bins, weights))
