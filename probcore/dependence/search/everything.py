"""The search for findings, step by step."""

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Table, row_sample
from probcore.dependence.search.allowance import BLANKS
from probcore.dependence.search.blanks import blanks
from probcore.dependence.search.consequences import may_result
from probcore.dependence.search.copies import CLOSE, NEARLY_THE_SAME, Copies, find_copies
from probcore.dependence.search.dummies import find_dummies
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.finding import Finding, Findings
from probcore.dependence.search.leads import leads_of
from probcore.dependence.search.near_misses import nearest_tests
from probcore.dependence.search.overview import DependenceMap, dependence_map
from probcore.dependence.search.roles import is_kind
from probcore.dependence.search.screen import screen_thirds
from probcore.dependence.search.shared_levels import SharedLevel, shared_levels
from probcore.dependence.search.strongest import strongest
from probcore.dependence.search.third_findings import third_findings
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable

_SCREEN_ROWS = 20_000
_MOST_THIRD_WORK = 8e6
_MOST_DUMMY_SETS = 3


@repeatable
def findings(
    data: Table, seed: int = 0, progress: Progress | None = None, outcome: str | None = None
) -> Findings:
    """A short ranked list of what stands out, leading with `outcome` if one is named.

    On pure noise it is empty at least 19 times in 20.
    """
    report = progress or (lambda _: None)
    overview = dependence_map(data, seed, lambda done: report(0.4 * done), outcome)
    return findings_on(overview, progress=lambda done: report(0.4 + 0.6 * done))


@repeatable
def findings_on(overview: DependenceMap, thirds: bool = True, progress: Progress | None = None) -> Findings:
    """The findings that follow from a map. Without `thirds`, only the quick ones about two columns."""
    if not isinstance(overview, DependenceMap):
        raise ProbcoreError("findings_on takes the result of dependence_map. For a table, use findings.")
    if not overview.tests:
        return Findings([], overview, [])
    report = progress or (lambda _: None)
    examiner = Examiner(overview.data, overview.columns, overview.seed, overview.outcome, overview.searched)
    case_names = examiner.case_names
    pairs = overview.pairs[~overview.pairs[["x", "y"]].isin(case_names).any(axis=1)]
    passed = examiner.allowance.passed_by(pairs)
    linked = pairs[passed].sort_values("effect_low", ascending=False, kind="stable")
    copies = find_copies(examiner, linked)
    found, searched = list(copies.found), ["It compared the columns two at a time."]
    shared, dummies = shared_levels(examiner, linked, copies), find_dummies(examiner, linked, copies)
    made = [own.finding(examiner) for own in shared] + [
        own.finding(examiner) for own in dummies[:_MOST_DUMMY_SETS]
    ]
    found += [finding for finding in made if examiner.passes(finding.test)]
    built = copies.fixed.union(*(own.pairs for own in dummies))
    naming = (
        f"Left out of the findings, as having a value for nearly every case: {phrases.names(case_names)}."
    )
    notes = [naming] if case_names else []
    report(0.1)
    if thirds and len(overview.columns) > 2:
        deeper, more_notes = _with_thirds(overview, examiner, copies, built, shared)
        found, notes = found + deeper, notes + more_notes
        searched.append("It then compared each pair again, holding one other column fixed.")
    report(0.7)
    told = built | {frozenset(f.columns[:2]) for f in found if f.kind != "shared" and not f.is_doubtful}
    found += strongest(examiner, _fresh(linked, told, copies), shared)
    news = [finding for finding in found if finding.is_news and finding.is_about(overview.outcome)]
    nearest = nearest_tests(examiner, _fresh(pairs[~passed], told, copies), len(news))
    # What the map's sample left in doubt may pass on all rows.
    found += [
        Finding("strongest", (t.x, t.y), t.summary, t, t.effect_low) for t in nearest if examiner.passes(t)
    ]
    gaps, gappy = blanks(overview, examiner, BLANKS)
    if gappy:
        searched.append(f"In {phrases.counted(gappy, 'column')} with blanks, it checked where they fall.")
    size = (
        "The search allows for its own size: on unrelated columns it reports anything at most 1 time in 20."
    )
    found = copies.without_repeats([*found, *gaps], overview.outcome)
    misses = [test for test in nearest if not examiner.passes(test)]
    return Findings(found, overview, [" ".join([size, *searched]), *notes], misses)


def _fresh(pairs: pd.DataFrame, told: set[frozenset[str]], copies: Copies) -> pd.DataFrame:
    ends = zip(pairs["x"], pairs["y"], strict=True)
    return pairs.loc[[{x, y} not in told and not copies.twins & {x, y} for x, y in ends]]


def _with_thirds(
    overview: DependenceMap,
    examiner: Examiner,
    copies: Copies,
    built: set[frozenset[str]],
    shared: list[SharedLevel],
) -> tuple[list[Finding], list[str]]:
    columns, pairs = overview.columns, overview.pairs
    effects, p = np.zeros((2, len(columns), len(columns)))
    linked = np.zeros(p.shape, bool)
    x, y = ([columns.index(name) for name in pairs[side]] for side in ("x", "y"))
    effects[x, y] = effects[y, x] = pairs["effect"]
    p[x, y] = p[y, x] = pairs["p_value"]
    linked[x, y] = linked[y, x] = examiner.allowance.passed_by(pairs)
    # A copy of X explains anything about X, and says nothing by doing so. Nor does X's standard error.
    unfit = copies.twins | {*examiner.case_names, *examiner.margins}
    usable = np.array(
        [[a != b and not unfit & {a, b} and {a, b} not in built for a in columns] for b in columns]
    )
    apart = usable & ((effects < NEARLY_THE_SAME) | ~linked)
    # Kinds that differ hugely in a number are no copy of it, and its other links show only within them.
    holds = np.where([[is_kind(overview.data[name])] for name in columns], usable, apart)
    allowed = holds[:, :, None] & holds[:, None, :] & np.triu(apart)
    for own in shared:
        # A column that repeats another's level would take the credit for it.
        sharing = np.isin(columns, list(own.places))
        allowed[:, np.outer(sharing, sharing)] = False
        if own.is_exact:
            allowed[np.isin(columns, own.followers)] = False
        else:
            allowed[sharing[:, None, None] & (sharing | sharing[:, None])] = False
    sample = row_sample(overview.data, _SCREEN_ROWS, overview.seed)
    screen = screen_thirds(sample, columns, np.max(effects * (holds & linked), axis=1) >= CLOSE)
    leads = leads_of(
        screen, columns, effects, linked, allowed, may_result(examiner, copies, p), overview.outcome
    )
    found, untried = third_findings(examiner, leads, sample, _MOST_THIRD_WORK)
    notes = []
    if sample is not overview.data:
        notes.append(
            f"Third columns were screened on a random {sample.n_rows:,} rows, and then tested on all."
        )
    if untried:
        notes.append(
            f"{phrases.counted(untried, 'lead')} on a third column went untested, to save time or memory."
        )
    return found, notes
