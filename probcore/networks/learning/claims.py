"""The independences that a network claims, tested on the data.

Every claim follows from the local ones, that a node is independent of the earlier nodes given its parents.
They are tested one earlier node at a time.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import seeded
from probcore.dataset import Table, as_dataset, count_codes, cross_codes, draw_cases, row_sample
from probcore.dependence import independence
from probcore.dependence.verdicts import check_level
from probcore.networks.learning.cases import Cases
from probcore.networks.learning.learner import LearnedNetwork, cases_of
from probcore.networks.learning.states import as_states, shared_nodes
from probcore.networks.model import BayesNet
from probcore.networks.wording import are_known
from probcore.results import Progress, repeatable
from probcore.tables.scope import unit

_MOST_TESTED = 60
_MOST_SCREENED = 5_000
_MOST_ROWS = 30_000
_SCREENING_ROWS = 10_000


@dataclass(frozen=True)
class Claim:
    x: str
    y: str
    given: tuple[str, ...]
    effect: float
    p_value: float
    # By Holm's method, over every claim of the network.
    adjusted_p: float
    rejected: bool
    n: int

    @property
    def text(self) -> str:
        claim = f"{phrases.quoted(self.x)} says nothing about {phrases.quoted(self.y)}"
        return f"{claim} once {are_known(self.given)}" if self.given else claim


@dataclass(frozen=True)
class ClaimCheck:
    # The rejected ones first, by the size of the link.
    tested: tuple[Claim, ...]
    claims: int
    notes: tuple[str, ...]

    @property
    def rejected(self) -> tuple[Claim, ...]:
        return tuple(claim for claim in self.tested if claim.rejected)

    @property
    def summary(self) -> str:
        if not self.claims:
            return "The network claims no independence that this table could test."
        claims = f"The network claims {phrases.counted(self.claims, 'independence')}"
        if not self.rejected:
            return f"{claims}, and the data rejects none. Weak links may still be missing."
        at_least = "at least " if len(self.tested) < self.claims else ""
        return (
            f"{claims}, and the data rejects {at_least}{len(self.rejected)}. The furthest from true is that "
            f"{self.rejected[0].text}. An arc between those two would mend it."
        )

    def to_frame(self) -> pd.DataFrame:
        rows = [
            (c.x, c.y, ", ".join(c.given), c.rejected, c.effect, c.p_value, c.adjusted_p, c.n)
            for c in self.tested
        ]
        return pd.DataFrame(
            rows, columns=["x", "y", "given", "rejected", "effect", "p_value", "adjusted_p", "n"]
        )


@repeatable
def check_claims(
    data: Table, net: BayesNet, level: float = 0.05, seed: int = 0, progress: Progress | None = None
) -> ClaimCheck:
    """`level` bounds the chance of rejecting any claim of a network that is right."""
    data, rng, notes = as_dataset(data), seeded(seed), []
    check_level(level)
    shared = shared_nodes(data, net)
    if data.n_rows > _MOST_ROWS:
        notes.append(f"The tests use a sample of {_MOST_ROWS:,} of the table's {data.n:,} {unit(data)}s.")
        data = row_sample(data, _MOST_ROWS, seed)
    order = [name for name in net.order if name in shared]
    claims = [
        (x, y)
        for i, y in enumerate(order)
        if set(net.parents[y]).issubset(shared)
        for x in order[:i]
        if x not in net.parents[y]
    ]
    if len(shared) < len(net.nodes):
        hidden = phrases.names(name for name in net.nodes if name not in shared)
        notes.append(f"Claims that involve {hidden} cannot be tested, as the table has no such column.")
    suspects = claims
    if len(claims) > _MOST_TESTED:
        cases = cases_of(data, {name: net[name].states for name in order}).condensed(_SCREENING_ROWS, rng)
        screened = [claims[i] for i in draw_cases(len(claims), None, _MOST_SCREENED, rng)]
        suspects = _most_doubtful(screened, net, order, cases)
        among = "" if len(screened) == len(claims) else f" among a sample of {len(screened):,}"
        notes.append(
            f"A quick screen picked the {_MOST_TESTED} most doubtful claims{among} for the full test."
        )
    states, tests = as_states(data, net), []
    for x, y in suspects:
        tests.append(independence(states, x, y, net.parents[y], level=level))
        if progress:
            progress(len(tests) / len(suspects))
    answered = sorted((test for test in tests if not np.isnan(test.p_value)), key=lambda test: test.p_value)
    if unanswered := len(tests) - len(answered):
        notes.append(f"Too few comparable rows to test {phrases.counted(unanswered, 'claim')}.")
    holm = np.maximum.accumulate([min(t.p_value * (len(claims) - i), 1.0) for i, t in enumerate(answered)])
    tested = [
        Claim(t.x, t.y, t.given, t.effect, t.p_value, float(p), bool(p < level), t.n)
        for t, p in zip(answered, holm, strict=True)
    ]
    tested.sort(key=lambda claim: (not claim.rejected, -claim.effect if claim.rejected else claim.p_value))
    if claims:
        notes.append(
            "The tests allow for how many claims there are, and read each column as its node's states."
        )
    if isinstance(net, LearnedNetwork) and any(claim.rejected for claim in tested):
        notes.append(
            "The learner leaves out a real link when it is too weak to repay the larger table that it needs."
        )
    return ClaimCheck(tuple(tested), len(claims), tuple(notes))


def _most_doubtful(
    claims: list[tuple[str, str]], net: BayesNet, names: list[str], cases: Cases
) -> list[tuple[str, str]]:
    codes, sizes = dict(zip(names, cases.codes, strict=True)), dict(zip(names, cases.sizes, strict=True))
    doubt, current = {}, None
    for x, y in claims:
        if y != current:
            given, current = net.parents[y], y
            parts = [np.zeros(cases.rows, np.uint8), *(codes[name] for name in given)]
            strata, n_strata = cross_codes(parts, [1, *(sizes[name] + 1 for name in given)])
            weights = cases.counts * ~cases.blank([names.index(name) for name in given])
        table = count_codes([strata, codes[x], codes[y]], [n_strata, sizes[x] + 1, sizes[y] + 1], weights)
        doubt[x, y] = _excess(table[:, :-1, :-1].astype(float))
    return sorted(claims, key=doubt.__getitem__, reverse=True)[:_MOST_TESTED]


def _excess(tables: np.ndarray) -> float:
    """How many standard deviations Pearson's statistic, summed over strata, lies above what chance gives."""
    rows, columns = tables.sum(2, keepdims=True), tables.sum(1, keepdims=True)
    expected = rows * columns / np.maximum(rows.sum(1, keepdims=True), 1)
    # The added half keeps one case in a nearly empty cell from deciding the ranking.
    statistic = ((tables - expected) ** 2 / (expected + 0.5)).sum()
    freedom = (np.maximum((rows > 0).sum((1, 2)) - 1, 0) * np.maximum((columns > 0).sum((1, 2)) - 1, 0)).sum()
    chance = freedom * (expected / (expected + 0.5)).sum() / max((expected > 0).sum(), 1)
    return float((statistic - chance) / np.sqrt(2 * chance + 1))
