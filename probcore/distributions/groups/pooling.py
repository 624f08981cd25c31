"""Which group is really best? Raw figures beside pooled ones, which allow for luck in small groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import require_choice, seeded
from probcore.dataset import Table, as_dataset
from probcore.distributions import wording
from probcore.distributions.checks import numbers, positive
from probcore.distributions.groups import tallies
from probcore.distributions.groups.hierarchy import Posterior, beta_posterior, normal_posterior
from probcore.distributions.groups.repeats import repeated_unit
from probcore.distributions.groups.scales import pooled_per_exposure, pooled_ratios
from probcore.distributions.groups.sizes import size_warning
from probcore.distributions.groups.standouts import pooled_means, pooled_rates
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable
from probcore.tables.scope import among_filled

_DRAWS_IN_ALL = 3_000_000
_DRAWS_AT_ONCE = 500_000
_CLEAR = 0.95
OTHER_REASONS = "Groups may differ for reasons that are not in this comparison."


@dataclass(frozen=True, eq=False)
class Pooled:
    # A row per group: group, raw, mean, low, high and chance_best, with its counts or standard error.
    groups: pd.DataFrame
    population_mean: float
    spread: float  # the standard deviation of the groups' true values
    measure: str
    rates: bool
    best: str
    notes: list[str]
    # What the summary must not be read without.
    cautions: Sequence[str] = ()
    by: str | None = None  # the column that names the groups
    among: str = ""  # how the sentence begins where many rows are blank

    @property
    def ranked(self) -> pd.DataFrame:
        """The groups from best to worst, by pooled estimate."""
        return self.groups.sort_values("mean", ascending=self.best == "lowest", kind="stable")

    @property
    def summary(self) -> str:
        return " ".join([self.among + self._verdict(), *self.cautions])

    def _verdict(self) -> str:
        ranked, sign = self.ranked, 1 if self.best == "highest" else -1
        # A group with the worst raw figure can come first only because so little is known about it.
        ahead = ranked[sign * ranked["raw"] > (sign * ranked["raw"]).min()]
        if ahead.empty:
            return f"Every group has the same raw {self.measure}, so nothing here shows that they differ."
        first, favourite = ahead.iloc[0], ranked.loc[ranked["chance_best"].idxmax()]
        name, chance = wording.group(self.by, first["group"]), wording.simulated_chance(first["chance_best"])
        pooled = wording.estimate(first["mean"], first["low"], first["high"], self.rates)
        raw = wording.figure(first["raw"], first["high"] - first["low"], self.rates)
        if first["chance_best"] >= _CLEAR:
            return (
                f"{name} has the {self.best} {self.measure}: a pooled estimate of {pooled} "
                f"against a raw {raw}. "
                f"The chance that it is truly the {self.best} of the {len(ranked):,} groups is {chance}."
            )
        text = (
            f"No group clearly has the {self.best} {self.measure}. {name} leads with a pooled estimate of "
            f"{pooled} against a raw {raw}, and its chance of truly being the {self.best} is {chance}."
        )
        if favourite["chance_best"] > first["chance_best"] + 0.02:
            text += (
                f" {wording.group(self.by, favourite['group'])} cannot be ruled out either: its chance is "
                f"{wording.simulated_chance(favourite['chance_best'])}."
            )
        return text

    def to_frame(self) -> pd.DataFrame:
        return self.ranked.reset_index(drop=True)


@repeatable
def pool_rates(
    data: Table,
    successes: str,
    trials: str | None = None,
    group: str | None = None,
    *,
    success: str | None = None,
    best: str = "highest",
    prior: str = "default",
    seed: int = 0,
    progress: Progress | None = None,
) -> Pooled:
    """Pool the groups' rates in a beta–binomial model.

    With `trials`, each row is a summary, and rows of the same `group` are added. Without, each row is one
    trial of its `group`, and `success` is the level of `successes` that counts.
    """
    require_choice(prior, "prior", ("default", "bda3"))
    data = as_dataset(data)
    if trials is None:
        group = _needed(group, "a column of trials")
        tally = tallies.tally_outcomes(data, successes, success, group, repeated_unit(data, successes, group))
    else:
        tally = tallies.tally_trials(data, successes, trials, group)
    groups, draws = tally.frame, _draws(tally.frame, best)
    wins, tries = tally.separate_trials()
    if prior == "default":
        posterior = pooled_rates(wins, tries, tally.caution, draws, seeded(seed))
    else:
        posterior = beta_posterior(wins, tries, prior, draws, seeded(seed))
    groups = _with_estimates(
        groups.assign(raw=groups["successes"] / groups["trials"]), posterior, best, progress
    )
    pooled = _pooled(groups, group, posterior, rate_name(successes, success), True, best, tally.notes)
    return replace(pooled, among=among_filled(data, [successes]))


@repeatable
def pool_means(
    data: Table,
    estimate: str,
    std_error: str | None = None,
    group: str | None = None,
    *,
    best: str = "highest",
    mean_prior: Sequence[float] | None = None,
    spread_scale: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Pooled:
    """Pool the groups' means in a normal model.

    With `std_error`, each row is a summary. Without, each row is one measurement of its `group`.
    `mean_prior` is the (mean, sd) of a normal prior for the population's mean, and `spread_scale` is the
    scale of the half-Cauchy prior for its spread. By default neither depends on the unit of measurement.
    """
    centre = None
    if mean_prior is not None:
        mean, sd = numbers("mean_prior", mean_prior, 2, 2)
        centre = mean, positive("The sd of mean_prior", sd)
    scale = None if spread_scale is None else positive("spread_scale", spread_scale)
    data, is_default = as_dataset(data), centre is None and scale is None
    if std_error is None:
        group = _needed(group, "a column of standard errors")
        unit = repeated_unit(data, estimate, group)
        tally = tallies.tally_measurements(data, estimate, group, unit, may_use_ratios=is_default)
    else:
        tally = tallies.tally_estimates(data, estimate, std_error, group)
    groups, notes, draws = tally.frame, tally.notes, _draws(tally.frame, best)
    raw, errors = groups["raw"].to_numpy(), groups["std_error"].to_numpy()
    if tally.by_ratios:
        posterior = pooled_ratios(raw, errors, tally.caution, draws, seeded(seed))
        notes = [*notes, "Groups with larger averages also vary more, so they are pooled by ratios."]
    elif is_default:
        posterior = pooled_means(raw, errors, tally.caution, draws, seeded(seed))
    else:
        posterior = normal_posterior(raw, errors, centre, scale, draws, seeded(seed))
    measure = f"{'' if std_error else 'average '}{phrases.quoted(estimate)}"
    groups = _with_estimates(groups, posterior, best, progress)
    cautions = (
        [] if std_error or group is None else size_warning(data, estimate, group, list(groups["group"]), best)
    )
    return replace(
        _pooled(groups, group, posterior, measure, False, best, notes),
        cautions=cautions,
        among=among_filled(data, [estimate]),
    )


@repeatable
def pool_per(
    data: Table,
    outcome: str,
    exposure: str,
    group: str | None = None,
    *,
    best: str = "highest",
    seed: int = 0,
    progress: Progress | None = None,
) -> Pooled:
    """Pool each group's `outcome` per unit of `exposure`, such as deaths per head or faults per hour.

    Rates are per 10, 100 or more units where they would be under 0.2; `measure` says which.
    """
    tally = tallies.tally_exposures(as_dataset(data), outcome, exposure, group)
    raw, posterior, measure = rates_per(tally, outcome, exposure, _draws(tally.frame, best), seed)
    groups = _with_estimates(tally.frame.assign(raw=raw), posterior, best, progress)
    return _pooled(groups, group, posterior, measure, False, best, tally.notes)


def rates_per(
    tally: tallies.Tallies, outcome: str, exposure: str, draws: int, seed: int
) -> tuple[np.ndarray, Posterior, str]:
    """The raw rates, their posterior and their name, in a unit that keeps them from being tiny."""
    totals, exposures, dispersions = tally.frame[["total", "exposure", "dispersion"]].to_numpy().T
    # Observed over expected, and any other ratio near 1, is read best as it is.
    rarity = exposures.sum() / totals.sum()
    units = 1 if rarity < 5 else 10 ** np.ceil(np.log10(rarity))
    posterior = pooled_per_exposure(
        totals, exposures / units, dispersions, tally.caution, draws, seeded(seed)
    )
    per = "per" if units == 1 else f"per {phrases.number(units)}"
    return (
        totals / exposures * units,
        posterior,
        f"{phrases.quoted(outcome)} {per} {phrases.quoted(exposure)}",
    )


def rate_name(successes: str, success: str | None) -> str:
    return f"rate of {phrases.quoted(successes)}{'' if success is None else f' = {phrases.quoted(success)}'}"


def _needed(group: str | None, otherwise: str) -> str:
    if group is None:
        raise ProbcoreError(f"Name the column that holds the groups, or {otherwise}.")
    return group


def _draws(groups: pd.DataFrame, best: str) -> int:
    require_choice(best, "direction", ("highest", "lowest"))
    if len(groups) < 2:
        raise ProbcoreError(
            f"Pooling needs at least two groups with data, not {len(groups)}. "
            "Choose another column for the groups."
        )
    return int(np.clip(_DRAWS_IN_ALL // len(groups), 1_000, 50_000))


def _with_estimates(
    groups: pd.DataFrame, posterior: Posterior, best: str, progress: Progress | None
) -> pd.DataFrame:
    size, draws, sign = len(groups), _draws(groups, best), 1 if best == "highest" else -1
    ends, record, holder = np.empty((size, 2)), np.full(draws, -np.inf), np.zeros(draws, int)
    for start in range(0, size, step := _DRAWS_AT_ONCE // draws):
        block = posterior.draw(slice(start, start + step))
        signed = sign * block
        top = signed.max(axis=0)
        holder = np.where(top > record, start + signed.argmax(axis=0), holder)
        record = np.maximum(record, top)
        block.sort(axis=1)
        ends[start : start + step] = block[:, [round(0.025 * draws) - 1, -round(0.025 * draws)]]
        if progress:
            progress(start / size)
    chances = np.bincount(holder, minlength=size) / draws
    simulated = pd.DataFrame({"low": ends[:, 0], "high": ends[:, 1], "chance_best": chances})
    # Groups with the same data get the same answer, whatever their luck in the draws.
    simulated = simulated.groupby([groups[name] for name in groups.columns[1:]]).transform("mean")
    return groups.assign(mean=posterior.means).join(simulated)


def _pooled(
    groups: pd.DataFrame,
    by: str | None,
    posterior: Posterior,
    measure: str,
    rates: bool,
    best: str,
    notes: list[str],
) -> Pooled:
    centre = wording.figure(groups["mean"].median(), (groups["high"] - groups["low"]).median(), rates)
    method = (
        f"Estimates are drawn towards the typical group ({centre}), and further when they have less data. "
        f"{OTHER_REASONS}"
    )
    if posterior.apart:
        names = phrases.names(groups["group"].iloc[list(posterior.apart)])
        notes = [*notes, f"Too far from the rest to be luck, and so not drawn towards them: {names}."]
    return Pooled(
        groups,
        float(posterior.centre),
        float(posterior.spread),
        measure,
        rates,
        best,
        [*notes, method],
        by=by,
    )
