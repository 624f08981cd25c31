"""The default test's evidence once tied rows are allowed for, and the words that say so."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from probcore import phrases
from probcore.dataset import Dataset
from probcore.dependence.statistics.evidence import Evidence
from probcore.dependence.ties.link import Link
from probcore.dependence.ties.linked_rows import LinkedTest, linked_test
from probcore.dependence.ties.shared_links import Sharing, shared_cause
from probcore.dependence.ties.shared_time import with_shared_time
from probcore.dependence.ties.time_only import FEWEST_CHANGES
from probcore.dependence.verdicts import size


@dataclass(frozen=True, eq=False)
class Allowance:
    evidence: Evidence
    # None where the plain p-value needed no second test.
    test: LinkedTest | None = None
    obstacle: str = ""
    remarks: tuple[str, ...] = ()


def allowing_for(
    followed: Sequence[tuple[Link, Sharing]],
    links: Sequence[Link],
    data: Dataset,
    question: tuple[str, str, Sequence[str]],
    plain: Evidence,
    n: int,
    level: float,
) -> Allowance:
    """`followed` are those of the table's `links` that X and Y both follow."""
    if not followed:
        return Allowance(plain)
    given, shared = question[2], [link for link, _ in followed]
    sharing = sum((sharing for _, sharing in followed[1:]), followed[0][1])
    evidence, unsettled = sharing.allowed_for(plain, n, direct=not given)
    cause = shared_cause(shared)
    worth = f"{n:,} cases are worth about {max(n / sharing.inflation[0], 2):,.0f} separate ones"
    remark = (
        f"As {cause}, {worth}. The p-value and the interval allow for that. The effect is measured "
        "on the rows as they are, so some of it may come from what they share."
    )
    if not unsettled[0]:
        return Allowance(evidence, remarks=(remark,))
    # A given clock must stay fixed in the second test too, whether or not both columns follow it.
    clock = [link for link in links if link.kind == "time" and set(link.columns) & set(given)]
    # A few times have no history to bring the given identifier with them.
    units = [
        link
        for link in links
        if link.occasions in shared and link.occasions not in links and link.columns[0] in given
    ]
    test = linked_test(data, *question, list(dict.fromkeys(clock + shared + units)))
    allowed = replace(evidence, p=np.maximum(evidence.p, test.p))
    if test.p < level:
        return Allowance(allowed, test, remarks=(remark, *_in_step(test)))
    if not (test.time_only or np.isnan(test.p) or evidence.p[0] < level):
        return Allowance(allowed, test, remarks=(remark,))
    cause = shared_cause(with_shared_time(data, question[0], question[1], shared))
    seen = f"In these rows the effect is {size(evidence.effect[0])}."
    return Allowance(allowed, test, f"{seen} But {_why_not_shown(test, cause, worth)}")


def _why_not_shown(test: LinkedTest, cause: str, worth: str) -> str:
    if test.time_only:
        name = min(test.time_only, key=test.time_only.__getitem__)
        if test.time_only[name] < FEWEST_CHANGES:
            tried = f"With only {phrases.counted(test.time_only[name], 'change')} in it, no test can be made."
        elif np.isnan(test.p):
            tried = "No test can be made."
        else:
            tried = f"Its changes from one time to the next show no link ({phrases.p_value(test.p)})."
        return (
            f"{_changes_only(test, name)}, so its effect cannot be told from anything else that changed "
            f"then. {tried} It would take more such changes, or cases in which it changed at other times."
        )
    if np.isnan(test.p):
        return (
            f"{cause}, which can make unrelated columns look linked. Allowing for that leaves nothing to "
            "compare, so no test can be made."
        )
    return (
        f"{cause}, which can make unrelated columns look linked, and allowing for that, no link shows "
        f"({phrases.p_value(test.p)}). The {worth}; it would take several times as many."
    )


def _in_step(test: LinkedTest) -> list[str]:
    return [
        f"{_changes_only(test, name)}, so the test rests on its changes from one time to the next. Anything "
        "else that changes in step with it would show the same link."
        for name in list(test.time_only)[:1]
    ]


def _changes_only(test: LinkedTest, name: str) -> str:
    return f"{phrases.quoted(name)} changes only with {phrases.names(test.clock)}"
