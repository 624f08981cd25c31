"""Fitting every family that suits a column, and ranking them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Table, as_dataset
from probcore.distributions import wording
from probcore.distributions.fitting.adequacy import CLOSE_GAP, Adequacy, judge
from probcore.distributions.fitting.likelihood import maximise, profile_intervals
from probcore.distributions.laws.families import FAMILIES, family_named
from probcore.distributions.laws.family import Family, Intervals
from probcore.distributions.laws.univariate import Distribution
from probcore.distributions.observed import Observed, are_settings, left_out, observe
from probcore.errors import ProbcoreError
from probcore.phrases import exact
from probcore.results import repeatable

# Burnham and Anderson's rules of thumb for differences in AIC.
_AS_GOOD, _RULED_OUT = 2, 10
_ROUGH_GAP = 0.04
_VERDICTS = {
    "fits": "which fits",
    "close": "which is close but not exact",
    "does not fit": "which does not fit",
    "too few values to tell": "with too few values to tell whether it fits",
}


@dataclass(frozen=True, eq=False)
class Fit:
    distribution: Distribution
    observed: Observed
    log_likelihood: float
    adequacy: Adequacy

    @property
    def aic(self) -> float:
        return 2 * len(self.distribution.parameters) - 2 * self.log_likelihood

    @cached_property
    def intervals(self) -> Intervals:
        """A 95% interval for each parameter."""
        family, best = self.distribution.family, self.distribution.parameters
        if family.intervals:
            return family.intervals(self.observed, best)
        return profile_intervals(family, self.observed, best)

    def quantile_pairs(self, most: int = 200) -> tuple[np.ndarray, np.ndarray]:
        """Fitted and observed quantiles for a Q–Q plot, always including the extremes."""
        n = self.observed.n
        ranks = np.unique(np.round((n - 1) * (1 - np.cos(np.linspace(0, np.pi, most))) / 2))
        shares = (ranks + 0.5) / n
        return self.distribution.quantile(shares), self.observed.quantile(shares)

    def to_frame(self) -> pd.DataFrame:
        rows = [(name, value, *self.intervals[name]) for name, value in self.distribution.parameters.items()]
        return pd.DataFrame(rows, columns=["parameter", "estimate", "low", "high"])


@dataclass(frozen=True, eq=False)
class Fits:
    column: str
    observed: Observed
    fits: dict[str, Fit]  # by family: those not found wanting, then the others, each by AIC
    notes: list[str]

    @property
    def best(self) -> Fit:
        return next(iter(self.fits.values()))

    @property
    def verdict(self) -> str:
        return self.best.adequacy.verdict

    @property
    def has_no_shape(self) -> bool:
        return self.verdict == "does not fit" and are_settings(self.observed.values, self.observed.n)

    @property
    def summary(self) -> str:
        column, fitted = phrases.quoted(self.column), self.best.distribution
        values = phrases.counted(self.observed.n, "value")
        if self.has_no_shape:
            shares = zip(self.observed.values, self.observed.weights / self.observed.n, strict=True)
            listed = phrases.listed(
                (f"{exact(value)} ({phrases.percent(share)})" for value, share in shares), 10
            )
            return (
                f"{column} takes only {len(self.observed.values)} values: {listed}. Those shares are its "
                "distribution, and no curve describes it."
            )
        gap = phrases.number(100 * self.best.adequacy.gap, 2)
        error = f"its chance of being below a given value is off by up to {gap} percentage points"
        if self.verdict == "does not fit" and CLOSE_GAP < self.best.adequacy.gap <= _ROUGH_GAP:
            return f"None of these families fits {column} closely. It is roughly {fitted}, but {error}."
        if self.verdict == "does not fit":
            return (
                f"None of these families fits {column}. The nearest is {fitted}, but {error}"
                f"{', and it misses the extremes' if self.best.adequacy.gap <= CLOSE_GAP else ''}. "
                "Take probabilities from the values themselves, on the Tables page."
            )
        if self.verdict == "close":
            return f"{fitted} is close to {column}, though {values} show that it is not exact: {error}."
        if self.verdict == "fits":
            low, high = np.round(fitted.interval(0.9)) if self.observed.whole else fitted.interval(0.9)
            middle = wording.span(low, high, joint="and")
            return f"{fitted} fits the {values} of {column}. It puts the middle 90% between {middle}."
        return f"{fitted} is nearest to {column}, but {values} are too few to tell whether it fits."

    def about(self, family: str) -> str:
        """The summary, as it bears on one family."""
        title, column = family_named(family).title, phrases.quoted(self.column)
        nearest = self.best.distribution.family.title
        if family not in self.fits:
            return f"{title} does not suit the values of {column}. The nearest family is {nearest}."
        if (fit := self.fits[family]) is self.best:
            return self.summary
        verdict = _VERDICTS[fit.adequacy.verdict]
        return f"This family's nearest to {column} is {fit.distribution}, {verdict}. {nearest} ranks higher."

    @property
    def ranking(self) -> pd.DataFrame:
        lowest = min(fit.aic for fit in self.fits.values())
        rows = [
            (name, fit.adequacy.verdict, fit.aic, fit.aic - lowest, fit.adequacy.gap, fit.adequacy.p_value)
            for name, fit in self.fits.items()
        ]
        return pd.DataFrame(
            rows, columns=["family", "verdict", "aic", "aic_behind", "largest_gap", "p_value"]
        )

    def to_frame(self) -> pd.DataFrame:
        parameters = pd.concat([fit.to_frame().assign(family=name) for name, fit in self.fits.items()])
        return self.ranking.merge(parameters, on="family")


@repeatable
def fit_column(data: Table, column: str, families: Sequence[str] | None = None) -> Fits:
    """Maximum likelihood for each of `families` (by default all) that suits the column's values."""
    data = as_dataset(data)
    observed, name = observe(data, column), phrases.quoted(column)
    if len(observed.values) < 2:
        raise ProbcoreError(
            f"{name} is always {exact(observed.values[0])}, so it cannot be fitted. Choose another column."
        )
    if not 1e-100 < np.ptp(observed.values) <= 2 * np.abs(observed.values).max() < 1e100:
        raise ProbcoreError(f"The values of {name} are too large or too small to fit. Change their unit.")
    wanted = FAMILIES if families is None else {each: family_named(each) for each in families}
    fits = [fit for family in wanted.values() if (fit := _fit(family, observed))]
    if not fits:
        raise ProbcoreError(
            f"{phrases.listed(family.title for family in wanted.values()) or 'No family'} cannot describe "
            f"{name}, which runs from {wording.span(*observed.values[[0, -1]])}. Try all the families."
        )
    lowest = min(fit.aic for fit in fits)
    fits = [_outranked(fit, lowest) for fit in fits]
    fits.sort(key=lambda fit: (fit.adequacy.verdict == "does not fit", fit.aic))
    ranked = {fit.distribution.family.name: fit for fit in fits}
    result = Fits(column, observed, ranked, left_out(data, observed.n))
    return replace(result, notes=result.notes + _remarks(result))


def _fit(family: Family, observed: Observed) -> Fit | None:
    values = family.estimate(observed) if family.covers(observed) else None
    if values is None or not math.isfinite(family.log_likelihood(values, observed.condensed)):
        return None
    if family.refine:
        values = maximise(family, observed, values)
    fitted = Distribution(family, {name: float(value) for name, value in values.items()})
    score = _comparable_likelihood(fitted, observed)
    return Fit(fitted, observed, score, judge(fitted, observed)) if math.isfinite(score) else None


def _comparable_likelihood(fitted: Distribution, observed: Observed) -> float:
    """A density cannot be ranked against probabilities, so on whole numbers it is read as rounded."""
    # On a wide curve the density at a whole number already is the chance of rounding to it.
    if fitted.family.discrete or not observed.whole or np.ptp(fitted.interval(0.5)) > 1000:
        return fitted.family.log_likelihood(fitted.parameters, observed)
    chances = fitted.probability(observed.values - 0.5, observed.values + 0.5)
    logs = fitted.family.call("logpdf", fitted.parameters, observed.values)
    return float(observed.weights @ np.log(chances, out=logs, where=chances > 0))


def _outranked(fit: Fit, lowest_aic: float) -> Fit:
    """A family far behind another is not the true one, even if its own test could not show that."""
    if fit.aic - lowest_aic <= _RULED_OUT or fit.adequacy.verdict in ("close", "does not fit"):
        return fit
    return replace(
        fit, adequacy=replace(fit.adequacy, verdict="close" if fit.adequacy.near else "does not fit")
    )


def _remarks(result: Fits) -> list[str]:
    observed, best = result.observed, result.best
    if result.has_no_shape:
        return []
    if result.verdict != "does not fit":
        rivals = [
            fit.distribution.family.title
            for fit in result.fits.values()
            if fit is not best and fit.aic - best.aic < _AS_GOOD and fit.adequacy.verdict != "does not fit"
        ]
        return [f"About as good: {phrases.listed(rivals)}."] if rivals else []
    share, commonest = observed.weights.max() / observed.n, observed.values[observed.weights.argmax()]
    if share >= 0.15 and len(observed.values) > 20:
        return [
            f"{phrases.percent(share)} of the values are exactly {exact(commonest)}. The rest may fit alone."
        ]
    return ["A column that mixes several groups seldom fits one family. One group at a time may fit."]
