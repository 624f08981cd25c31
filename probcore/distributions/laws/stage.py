"""Axes and slider ranges, chosen once so that they hold still while a parameter moves."""

import math
from dataclasses import dataclass

import numpy as np

from probcore.distributions.laws.family import Parameter
from probcore.distributions.laws.univariate import Distribution
from probcore.distributions.observed import Observed
from probcore.errors import ProbcoreError

Slider = tuple[float, float, float]
_CURVE_POINTS = 161
_MOST_BARS = 120


@dataclass(frozen=True)
class Stage:
    left: float
    right: float
    top: float
    sliders: dict[str, Slider]
    range_slider: Slider

    @property
    def axes(self) -> tuple[float, float, float]:
        return self.left, self.right, self.top

    def reaches(self, shown: Distribution) -> bool:
        return all(low <= shown.parameters[name] <= high for name, (low, high, _) in self.sliders.items())

    def within(self, low: float, high: float) -> tuple[float, float]:
        low, high = np.clip([low, high], *self.range_slider[:2])
        return float(low), float(high)

    def snapped(self, low: float, high: float) -> tuple[float, float]:
        """The nearest stops of the range slider."""
        decimals = -round(math.log10(self.range_slider[2]))
        return self.within(round(low, decimals), round(high, decimals))


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: np.ndarray
    heights: np.ndarray  # on the scale of a density


def stage_for(shown: Distribution, observed: Observed | None = None) -> Stage:
    """The family's own axes for its default parameters; otherwise ones around `shown` and the values."""
    family = shown.family
    if shown.parameters == family.defaults and observed is None:
        left, right, top = family.axes
        sliders = {parameter.name: parameter.slider for parameter in family.parameters}
    else:
        left, right = window(shown, observed)
        top = _peak(shown, left, right)
        if observed is not None:
            top = max(top, min(histogram(observed, left, right).heights.max(), 3 * top))
        top = min(1.35 * top, 1.05) if family.discrete else 1.35 * top
        sliders = {parameter.name: _slider(parameter, shown, right - left) for parameter in family.parameters}
        if family.ends:  # they share one slider
            first, second = (sliders[name] for name in family.ends)
            sliders |= dict.fromkeys(family.ends, _stepped(first[0], second[1]))
    return Stage(left, right, top, sliders, _stepped(left, right, whole=family.discrete))


def window(shown: Distribution, observed: Observed | None = None) -> tuple[float, float]:
    """A range that holds the bulk of the curve and of the values, without chasing a long tail."""
    low, first, third, high = shown.quantile([0.002, 0.25, 0.75, 0.998])
    if not np.isfinite([first, third]).all() or not (shown.family.discrete or first < third):
        raise ProbcoreError(f"{shown} is too extreme to draw. Choose milder parameters.")
    reach = 5 * max(third - first, shown.family.discrete)
    low, high = max(low, first - reach), min(high, third + reach)
    margin = max(0.15 * (high - low), shown.family.discrete)
    low, high = low - margin, high + margin
    if shown.family.support != "real":
        low, high = max(low, shown.support[0]), min(high, max(shown.support[1], 1))
    if observed is not None:
        least, most = observed.quantile([0.01, 0.99])
        low, high = min(low, least), max(high, most)
    return (math.floor(low), math.ceil(high)) if shown.family.discrete else (float(low), float(high))


def curve_points(shown: Distribution, left: float, right: float) -> np.ndarray:
    """Where to evaluate `shown`: evenly, and also at its own quantiles so that no narrow peak is missed."""
    if shown.family.discrete and right - left <= _MOST_BARS:
        return np.arange(math.ceil(left), right + 1)
    points = np.r_[np.linspace(left, right, _CURVE_POINTS), shown.quantile(np.linspace(0.001, 0.999, 41))]
    if shown.family.discrete:
        points = np.round(points)
    else:
        points = np.r_[points, np.add.outer(shown.support, np.array([-1e-6, 0, 1e-6]) * (right - left)).flat]
    return np.unique(points[(points >= left) & (points <= right)])


def histogram(observed: Observed, left: float, right: float) -> Histogram:
    """Bars a whole number of recording steps wide, so that rounded values do not look like a comb."""
    wanted = (right - left) / np.clip(2.5 * observed.n**0.4, 10, 60)
    gaps = np.diff(observed.values)
    step = 1.0 if not len(gaps) or (observed.whole and right - left <= 60) else float(np.median(gaps))
    if observed.whole and right - left <= 60:
        width = step
    elif observed.weights.max() > 1 and step < 8 * wanted:
        width = step * max(1, round(wanted / step))
    else:
        width, step = wanted, 0.0
    origin = np.clip(observed.quantile([0.5])[0], left, right) - step / 2 - 1e-9 * width
    first, last = math.floor((left - origin) / width), math.ceil((right - origin) / width)
    edges = origin + width * np.arange(first, last + 1)
    return Histogram(edges, np.diff(observed.share_up_to(edges)) / width)


def _peak(shown: Distribution, left: float, right: float) -> float:
    # The very ends are left out: some densities are infinite there.
    margin = 0 if shown.family.discrete else 0.01 * (right - left)
    return float(shown.density(curve_points(shown, left + margin, right - margin)).max()) or 1.0


def _slider(parameter: Parameter, shown: Distribution, width: float) -> Slider:
    value = shown.parameters[parameter.name]
    if parameter.role == "location":
        # The location of a positive family is on the scale of logarithms.
        reach = width / 2 if shown.family.support == "real" else min(2, width / shown.quantile(0.5))
        return _stepped(value - reach, value + reach)
    if parameter.limits[1] == 1 and not 0 < value < 0.05:
        return max(parameter.slider[0] / 10, 0), 1, 0.001
    low, high, step = _stepped(0, 3 * value or parameter.slider[1], whole=parameter.role == "count")
    return (step if parameter.role in ("positive", "shape", "nonzero chance") else low), high, step


def _stepped(low: float, high: float, whole: bool = False) -> Slider:
    """A slider of 100 to 1,000 round steps."""
    decimals = 2 - math.floor(math.log10(high - low))
    decimals = min(decimals, 0) if whole else decimals
    step = 10.0**-decimals
    return (
        round(math.floor(low / step) * step, decimals),
        round(math.ceil(high / step) * step, decimals),
        step,
    )
