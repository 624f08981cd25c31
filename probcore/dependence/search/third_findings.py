"""Findings about three columns: links that a third reverses, explains away or reveals."""

from dataclasses import replace

import numpy as np

from probcore import phrases
from probcore.dataset import Dataset
from probcore.dependence.result import IndependenceTest
from probcore.dependence.search.contrast import Contrast, contrast, left_given
from probcore.dependence.search.copies import MUCH_THE_SAME, NEARLY_THE_SAME
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.finding import Finding
from probcore.dependence.search.leads import MOST_TRIED, Leads, Triple
from probcore.dependence.search.roles import FEW_GROUPS, is_measured
from probcore.dependence.statistics.evidence import chi_square_tail
from probcore.dependence.statistics.variables import is_number
from probcore.dependence.testing import independence
from probcore.dependence.verdicts import NEGLIGIBLE, size, strength
from probcore.errors import ProbcoreError

_MOST_OF_A_KIND, _MOST_DOUBTFUL = 3, 2
# A reversal is undone by a fourth column that leaves less than this share of it.
_UNDONE = 0.25
# From this effect up, a third column of few values may be little more than a number of the pair in bands.
_ECHO = 0.7


def third_findings(
    examiner: Examiner,
    leads: Leads,
    sample: Dataset,
    most_work: float,
) -> tuple[list[Finding], int]:
    """The findings, and how many leads there was no time or memory for."""
    found: list[Finding] = []
    tried, untried, limit = 0, 0, examiner.work + most_work

    def is_full(kind: str, doubtful: bool) -> bool:
        if doubtful:
            return sum(finding.is_doubtful for finding in found) >= _MOST_DOUBTFUL
        return sum(finding.kind == kind and not finding.is_doubtful for finding in found) >= _MOST_OF_A_KIND

    for sought, (x, y, third) in leads.in_turn():
        doubtful = leads.is_doubtful(sought, x, y, third)
        told = any(
            {x, y, third} == set(f.columns) or ({x, y} == set(f.columns[:2]) and doubtful >= f.is_doubtful)
            for f in found
        )
        # With a total held fixed, its parts must trade off. That is no paradox.
        if told or is_full(sought, doubtful) or examiner.formulas.binds(x, y, third):
            continue
        if examiner.work >= limit or tried >= MOST_TRIED:
            untried += 1
            continue
        tried += 1
        try:
            finding = _followed_up(examiner, leads, sample, sought, (*examiner.oriented(x, y), third))
        except ProbcoreError:
            # Too little memory for this lead is no reason to lose the other findings.
            untried += 1
            continue
        if finding and not is_full(finding.kind, finding.is_doubtful):
            found.append(finding)
    return found, untried


def _followed_up(
    examiner: Examiner, leads: Leads, sample: Dataset, sought: str, triple: Triple
) -> Finding | None:
    pooled, within = examiner.test(*triple[:2]), examiner.test(*triple)
    if sought == "hidden":
        return _hidden(pooled, within, examiner.allowance.for_triple, leads.is_doubtful("hidden", *triple))
    if not examiner.passes(pooled):
        return None
    if reversal := _reversal(pooled, within, 0.05 / leads.looked_at, leads.is_doubtful("reversal", *triple)):
        return reversal if reversal.is_doubtful else _with_fourth(reversal, examiner, leads, sample)
    explained = _explained(pooled, within)
    return None if explained and _only_echoes(sample, leads, *triple) else explained


def _only_echoes(sample: Dataset, leads: Leads, x: str, y: str, third: str) -> bool:
    """Whether the third is close to one of the pair, and tells nothing about the other beyond that one.

    Any rough copy takes a link away like that, so the data cannot tell which of the two explains the other.
    """
    near, far = sorted((x, y), key=lambda name: -leads.effect(name, third))
    is_coarser = is_number(sample[near]) and len(sample[third].distinct) <= FEW_GROUPS
    is_close = leads.effect(near, third) >= (_ECHO if is_coarser else MUCH_THE_SAME)
    return is_close and independence(sample, far, third, [near]).verdict != "dependent"


def _with_doubt(finding: Finding) -> Finding:
    text = (
        f"Take care: if {phrases.quoted(finding.columns[2])} is something that both columns feed into, "
        f"holding it fixed makes this link by itself. {finding.text}"
    )
    return replace(finding, text=text, is_doubtful=True)


def _reversal(
    pooled: IndependenceTest, within: IndependenceTest, level: float, doubtful: bool
) -> Finding | None:
    if within.verdict != "dependent" or within.p_value >= level or within.rows_mislead:
        return None
    split = _contrast(within, pooled)
    against = -np.sign(split.z[0]) * split.z[1:]
    clear = chi_square_tail(against**2, 1) * len(against) < level
    opposed = split.z_within * split.z[0] < 0 and abs(split.z[0]) > 3 and not (clear & (against < 0)).any()
    overall = bool(chi_square_tail(split.z_within**2, 1) < level)
    group, (third,) = 1 + int(against.argmax()), within.given
    # A faint link that turns into a strong opposite one is the mark of holding fixed what both add up to.
    measured = is_measured(within.data[third])
    doubtful |= measured and within.effect > 2 * pooled.effect
    if not opposed or not (overall or (clear.any() and not doubtful)):
        return None
    groups = f"{(against > 0).sum()} of {phrases.counted(int(np.count_nonzero(against)), 'group')}"
    figures = phrases.p_value(within.p_value)
    textbook = independence(within.data, within.x, within.y, within.given, "g")
    figures += "" if textbook.caveat else f"; by the G test, {phrases.p_value(textbook.p_value)}"
    fate, lead = ("reverses", "Most clearly") if overall else ("vanishes or reverses", "A difference remains")
    name = "" if doubtful else " (Simpson's paradox)"
    text = (
        f"Over all cases, {split.words(0)}. Among cases alike in {phrases.quoted(third)} that {fate}: "
        f"it runs the other way in {groups}{name}. {lead} with {split.groups[group]}: "
        f"{split.words(group)}. The effect within groups is {size(within.effect)} ({figures})."
    )
    if measured and not doubtful:
        text += f" Go by that only if {phrases.quoted(third)} is not a result of {phrases.quoted(within.y)}."
    # A reversal leads the list, if there was a link worth noting to be misled by.
    interest = pooled.effect_low + 0.5 * (pooled.effect >= NEGLIGIBLE)
    finding = Finding("reversal", (within.x, within.y, third), text, within, interest, split)
    return _with_doubt(finding) if doubtful else finding


def _with_fourth(reversal: Finding, examiner: Examiner, leads: Leads, sample: Dataset) -> Finding:
    """A reversal that another column undoes is as misleading as the link that it corrects."""
    left = {
        name: left_given(sample, reversal.contrast, name)
        for name in leads.fourths(*reversal.columns)
        if reversal.contrast and not any(examiner.formulas.tie(name, own) for own in reversal.columns)
    }
    if min(left.values(), default=1) >= _UNDONE:
        return reversal
    text = (
        f"{reversal.text} Do not act on the reversal: little or none of it is left among cases that are "
        f"also alike in {phrases.quoted(min(left, key=left.__getitem__))}."
    )
    return replace(reversal, text=text, interest=min(reversal.interest, reversal.test.effect_low / 2))


def _explained(pooled: IndependenceTest, within: IndependenceTest) -> Finding | None:
    little = within.effect < (
        min(NEGLIGIBLE, pooled.effect / 2) if within.verdict == "dependent" else pooled.effect / 2.5
    )
    # A wide interval would mean that the test had gone blind, not that the link had gone.
    bound = min(pooled.effect, max(0.6 * pooled.effect, 2 * NEGLIGIBLE))
    if not little or within.effect_high >= bound or within.obstacle:
        return None
    (third,) = within.given
    text = (
        f"{phrases.quoted(within.x)} goes with {phrases.quoted(within.y)}, but hardly among cases alike in "
        f"{phrases.quoted(third)}, which goes with both. There the effect falls from {size(pooled.effect)} "
        f"to {size(within.effect)} (at most {size(within.effect_high)})."
    )
    text += f" A little is left ({phrases.p_value(within.p_value)})." * (within.verdict == "dependent")
    columns = (within.x, within.y, third)
    return Finding("explained", columns, text, within, 0.9 * pooled.effect_low, _contrast(within, pooled))


def _hidden(
    pooled: IndependenceTest, within: IndependenceTest, level: float, doubtful: bool
) -> Finding | None:
    grows = within.effect >= max(2 * pooled.effect, NEGLIGIBLE) and within.effect_low > pooled.effect
    # A sparse table's effect is spread over all its levels, but given a third it is that of the commonest.
    if pooled.pattern == "cells" and pooled.rarest < 1:
        grows &= within.p_value < pooled.p_value**2
    # A perfect link is the rule that the third column was made by, such as "either of the two".
    is_rule = doubtful and within.effect >= NEARLY_THE_SAME
    if within.p_value >= level or not grows or is_rule or _is_balanced(pooled):
        return None
    (third,) = within.given
    text = (
        f"Between {phrases.names([within.x, within.y])} the effect is only {size(pooled.effect)} over all "
        f"cases, but among cases alike in {phrases.quoted(third)} there is a "
        f"{strength(within.effect)} link ({within.figures}). {within.where}"
    )
    columns = (within.x, within.y, third)
    finding = Finding("hidden", columns, text, within, within.effect_low, _contrast(within, within))
    return _with_doubt(finding) if doubtful else finding


def _is_balanced(pooled: IndependenceTest) -> bool:
    """Far more even than chance leaves a table, as when every city has every month: a design, not a link."""
    rows, columns = pooled.breakdown.observed.shape[1:]
    dof, g = (rows - 1) * (columns - 1), np.log(4) * pooled.n * pooled.mutual_information
    return dof > 1 and bool(chi_square_tail(max(g, 0), dof) > 0.9999)


def _contrast(within: IndependenceTest, showing: IndependenceTest) -> Contrast:
    """Follows the cell in which `showing` finds the link."""
    shown = showing.breakdown
    row, column = shown.peak(int(shown.strata["share_of_evidence"].argmax()))
    return contrast(
        within.data, within.x, within.y, within.given[0], (shown.x_levels[row], shown.y_levels[column])
    )
