"""The chance that A beats B, and by how much."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import seeded
from probcore.dataset import Dataset, Table, as_dataset
from probcore.distributions import wording
from probcore.distributions.checks import positive_pair, successes_within_trials
from probcore.distributions.groups.hierarchy import beta_posterior, normal_posterior
from probcore.distributions.groups.pooling import OTHER_REASONS, rate_name, rates_per
from probcore.distributions.groups.repeats import repeated_unit
from probcore.distributions.groups.rows import group_names
from probcore.distributions.groups.sizes import size_warning
from probcore.distributions.groups.tallies import tally_exposures, tally_measurements, tally_outcomes
from probcore.distributions.observed import level_place
from probcore.errors import ProbcoreError
from probcore.results import repeatable
from probcore.tables.scope import among_filled

_DRAWS = 200_000
_CLEAR = 0.975
_POOLED = "The prior allows that the two may be alike, so a small or lucky group is not taken at face value."


@dataclass(frozen=True, eq=False)
class Comparison:
    names: tuple[str, str]
    measure: str
    rates: bool
    chance: float  # that the first is truly higher
    # Rows for the first, the second and the leader's lead: quantity, raw, median, low, high.
    estimates: pd.DataFrame
    # The posterior of the lead, as a histogram.
    edges: np.ndarray
    heights: np.ndarray
    notes: list[str]
    by: str | None = None  # the column that names the groups
    among: str = ""  # how the sentence begins where many rows are blank
    # What the summary must not be read without.
    cautions: Sequence[str] = ()

    @property
    def leader_first(self) -> tuple[str, str]:
        return self.names if self.chance >= 0.5 else self.names[::-1]

    @property
    def summary(self) -> str:
        lead, low, high = self.estimates.iloc[2][["median", "low", "high"]]
        (leader, other), chance = self.leader_first, max(self.chance, 1 - self.chance)
        scale, unit = (100, ", in percentage points,") if self.rates else (1, "")
        verdict = (
            "" if chance >= _CLEAR else "Likely, but not settled. " if chance >= 0.9 else "Not settled. "
        )
        return (
            f"{self.among}{verdict}The chance that {wording.group(self.by, leader)} truly has a higher "
            f"{self.measure} than {wording.group(self.by, other)} is {wording.simulated_chance(chance)}. "
            f"Its lead{unit} is {wording.estimate(scale * lead, scale * low, scale * high)}."
        ) + "".join(f" {caution}" for caution in self.cautions)

    def to_frame(self) -> pd.DataFrame:
        return self.estimates.assign(chance_higher=[self.chance, 1 - self.chance, np.nan])


@repeatable
def compare_rates(
    successes_a: int,
    trials_a: int,
    successes_b: int,
    trials_b: int,
    prior: Sequence[float] | None = None,
    seed: int = 0,
) -> Comparison:
    """By default the two rates are pooled. With `prior`, each has its own Beta(α, β), as in textbooks."""
    counts = [
        successes_within_trials(successes_a, trials_a, " of A"),
        successes_within_trials(successes_b, trials_b, " of B"),
    ]
    wins, tries = np.array(counts, float).T
    if not tries.all():
        raise ProbcoreError(
            f"trials of {'B' if tries[0] else 'A'} is 0. Each group needs at least one trial."
        )
    draws, note = _rate_draws(wins, tries, prior, seeded(seed))
    return _comparison(("A", "B"), "rate", True, wins / tries, draws, [note])


@repeatable
def compare_groups(
    data: Table,
    outcome: str,
    group: str,
    a: str,
    b: str,
    *,
    success: str | None = None,
    per: str | None = None,
    prior: Sequence[float] | None = None,
    seed: int = 0,
) -> Comparison:
    """Compare two groups on the rate of the level `success` of `outcome`, or without one on its average.

    With `per`, a size such as a population, they are compared on the total outcome over the total size.
    """
    if per is not None and success is not None:
        raise ProbcoreError("Only an amount can be compared per a size. Name a success or a size, not both.")
    if success is None and prior is not None:
        raise ProbcoreError("A beta prior applies to rates. Name the level that is a success, or drop it.")
    data, names = as_dataset(data), (str(a), str(b))
    pair, unit = _pair(data, group, names), repeated_unit(data, outcome, group)
    among = among_filled(pair, [outcome])
    if per is not None:
        tally = tally_exposures(pair, outcome, per, group)
    elif success is None:
        tally = tally_measurements(pair, outcome, group, unit)
    else:
        tally = tally_outcomes(pair, outcome, success, group, unit)
    places = [level_place(group, pd.Index(tally.frame["group"]), name) for name in names]
    if per is not None:
        raw, posterior, measure = rates_per(tally, outcome, per, _DRAWS, seed)
        notes = [*tally.notes, _POOLED, OTHER_REASONS]
        draws = posterior.draw(slice(2))[places]
        return replace(_comparison(names, measure, False, raw[places], draws, notes), by=group, among=among)
    if success is None:
        raw, errors = tally.frame[["raw", "std_error"]].to_numpy()[places].T
        draws = normal_posterior(raw, errors, None, None, _DRAWS, seeded(seed)).draw(slice(2))
        notes = [*tally.notes, _POOLED, OTHER_REASONS]
        measure = f"average {phrases.quoted(outcome)}"
        comparison = _comparison(names, measure, False, raw, draws, notes)
        cautions = size_warning(data, outcome, group, names)
        return replace(comparison, by=group, among=among, cautions=cautions)
    wins, tries = (counts[places] for counts in tally.separate_trials())
    draws, note = _rate_draws(wins, tries, prior, seeded(seed))
    counted = ", and ".join(
        f"{phrases.quoted(row.group)} has {row.successes:,} of {row.trials:,}"
        for row in tally.frame.iloc[places].itertuples()
    )
    notes = [f"{counted}.", *tally.notes, note, OTHER_REASONS]
    return replace(
        _comparison(names, rate_name(outcome, success), True, wins / tries, draws, notes),
        by=group,
        among=among,
    )


def _rate_draws(
    wins: np.ndarray, tries: np.ndarray, prior: Sequence[float] | None, random: np.random.Generator
) -> tuple[np.ndarray, str]:
    """Draws of the two rates, and a note on their prior."""
    a, b = (1, 1) if prior is None else positive_pair(prior, "α", "β")
    separate = random.beta(a + wins[:, None], b + (tries - wins)[:, None], (2, _DRAWS))
    if prior is not None:
        return separate, f"Each rate has its own Beta({a:g}, {b:g}) prior."
    pooled = beta_posterior(wins, tries, "default", _DRAWS, random).draw(slice(2))
    leader = int(_chance_first_is_higher(pooled) < 0.5)
    textbook = wording.simulated_chance(_chance_first_is_higher(separate[[leader, 1 - leader]]))
    return pooled, f"{_POOLED} With the textbook's flat priors the chance would be {textbook}."


def _chance_first_is_higher(draws: np.ndarray) -> float:
    return float(np.sign(draws[0] - draws[1]).mean() + 1) / 2


def _pair(data: Dataset, group: str, names: tuple[str, str]) -> Dataset:
    if names[0] == names[1]:
        raise ProbcoreError(f"{phrases.quoted(names[0])} is on both sides. Choose two different groups.")
    codes, levels = group_names(data, group)
    first, second = (level_place(group, levels, name) for name in names)
    return data.take((codes == first) | (codes == second))


def _comparison(
    names: tuple[str, str], measure: str, rates: bool, raw: np.ndarray, draws: np.ndarray, notes: list[str]
) -> Comparison:
    chance = _chance_first_is_higher(draws)
    leader, other = (0, 1) if chance >= 0.5 else (1, 0)
    difference = draws[leader] - draws[other]
    every = np.vstack([draws, difference])
    lowest, low, median, high, highest = np.quantile(every, [0.002, 0.025, 0.5, 0.975, 0.998], axis=1)
    figures = {"raw": [*raw, raw[leader] - raw[other]], "median": median, "low": low, "high": high}
    # Zero is an edge, so that each bar lies on one side.
    width = (highest[2] - lowest[2]) / 60 or 1e-12
    edges = width * np.arange(np.floor(lowest[2] / width), np.ceil(highest[2] / width) + 2)
    heights = np.histogram(difference, edges)[0] / _DRAWS
    estimates = pd.DataFrame({"quantity": [*names, f"{names[leader]} minus {names[other]}"], **figures})
    return Comparison(names, measure, rates, chance, estimates, edges, heights, notes)
