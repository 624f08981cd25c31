"""How Y moves with X: a Gaussian process in the table's own units, with its bands and their check."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import require_choice, require_whole, seeded
from probcore.dataset import Table, as_dataset
from probcore.density.curves.checks import Coverage, Draws
from probcore.density.curves.pairs import HELD_SHARE, Pairs, read_pairs
from probcore.density.curves.turns import levelled, turning_points
from probcore.errors import ProbcoreError
from probcore.intervals import Z95
from probcore.results import Progress, labelled_frame, repeatable

if TYPE_CHECKING:
    from probcore.density.curves.process import Posterior, Shape

KERNELS = ("auto", "smooth", "rough", "seasonal", "straight", "flat")
_LEAST_TO_CHECK = 25
_MOST_HELD_OUT = 500
_MOST_PREDICTED = 2_000
_CLEAR_DISPERSION = 3


@dataclass(frozen=True, eq=False)
class Curve:
    """`band` has the `curve`, its doubt (`curve low`, `curve high`) and 95% of rows (`low`, `high`)."""

    pairs: Pairs
    shape: "Shape"
    grid: np.ndarray
    band: pd.DataFrame
    # The process's mean on the grid. The roots, times standard normal draws, give its departures: from 0
    # before the data, and from that mean after.
    mean: np.ndarray
    # What is added to that mean to level the waves that lie within its doubt.
    levelling: np.ndarray
    prior_root: np.ndarray
    posterior_root: np.ndarray
    held_out: Coverage | None

    @classmethod
    @repeatable
    def fit(
        cls,
        data: Table,
        x: str,
        y: str,
        kernel: str = "auto",
        seed: int = 0,
        progress: Progress | None = None,
    ) -> "Curve":
        """X is a number or a date. Y is a number, or a label with two levels, for the share of the second."""
        require_choice(kernel, "kernel", KERNELS)
        rng = seeded(seed)
        pairs = read_pairs(as_dataset(data), x, y, rng)
        # Loaded late, since scikit-learn is slow to import and a refusal need not wait for it.
        from probcore.density.curves import choosing, odds, process

        is_share = pairs.level is not None
        checkable = pairs.separate >= _LEAST_TO_CHECK and not is_share
        training, held, cases = pairs.split(checkable * min(int(HELD_SHARE * pairs.n), _MOST_HELD_OUT), rng)
        shape = choosing.learn_shape(kernel, training, cases, pairs, progress or (lambda done: None))
        coverage = _check(process.Posterior(shape, *training), pairs, held) if checkable else None
        cycles = 2 / shape.period if shape.period else 0
        grid = shape.warp.spread(int(np.clip(16 * cycles, 200, 900)))
        mean, covariance = odds.predict(shape, pairs.scaled, grid)
        prior = shape.covariance(grid, grid)
        mean = _between_means(shape, pairs, mean)
        levels = kernel == "auto" and not shape.period
        levelling = levelled(mean, _doubt(covariance)) - mean if levels else np.zeros(len(grid))
        band = _band(shape, pairs, grid, mean, covariance, levelling)
        return cls(pairs, shape, grid, band, mean, levelling, _root(prior), _root(covariance), coverage)

    @property
    def kernel(self) -> str:
        return self.shape.name

    @property
    def period(self) -> float | None:
        """The length of the season, in the units of X; days for dates."""
        if self.shape.period is None:
            return None
        return float(np.diff(self.pairs.x_from(np.array([0, self.shape.period])))[0])

    def predict(self, x: Any) -> pd.DataFrame:
        """The curve and its bands at these numbers or dates. Beyond the data they are unchecked."""
        from probcore.density.curves.odds import predict

        places = self.pairs.x_to(x)
        require_whole(len(places), "The number of values", 1, _MOST_PREDICTED)
        mean, covariance = predict(self.shape, self.pairs.scaled, places)
        mean = _between_means(self.shape, self.pairs, mean)
        levelling = np.interp(places, self.grid, self.levelling)
        return self._with_x(places, _band(self.shape, self.pairs, places, mean, covariance, levelling))

    @repeatable
    def coverage(self) -> Coverage:
        """How often the bands held rows that played no part in choosing or fitting them."""
        if self.pairs.level is not None:
            raise ProbcoreError("A share has no band for single rows, so there is no coverage to check.")
        if self.held_out is None:
            raise ProbcoreError(
                f"Too few {self._held_in} to hold some out: {self.pairs.separate}, where {_LEAST_TO_CHECK} "
                "are needed."
            )
        return self.held_out

    @repeatable
    def draws(self, count: int = 5, prior: bool = False, seed: int = 0) -> Draws:
        """Curves that the kernel allows before seeing the rows (`prior`), or that fit them."""
        require_whole(count, "The number of draws", 1, 100)
        root = self.prior_root if prior else self.posterior_root
        values = (0 if prior else self.mean) + seeded(seed).standard_normal((count, root.shape[1])) @ root.T
        return Draws(self.pairs, self.grid, self.pairs.y_from(values), prior)

    @property
    def summary(self) -> str:
        pairs, x = self.pairs, phrases.quoted(self.pairs.x_name)
        y = phrases.quoted(pairs.y_name)
        y = (
            f"the average {y}"
            if pairs.level is None
            else f"the share of rows with {y} = {phrases.quoted(pairs.level)}"
        )
        places = self._places_with_rows()
        trend = np.interp(places, self.grid, self._trend())
        # A change counts when it exceeds what is unknown about the curve at its two ends.
        doubt = np.interp(places, self.grid, (self.band["curve high"] - self.band["curve low"]) / 2)
        turns = turning_points(trend, doubt, 0.1 * np.ptp(trend))

        def stop(at: int) -> str:
            return f"{pairs.say_y(trend[at], np.ptp(trend))} {pairs.say_x(places[at])}"

        rest = f" A season repeats every {pairs.say_span(self.period)}." if self.period else ""
        if self.shape.dispersion > _CLEAR_DISPERSION:
            rest += f" Single values of {x} lie above or below the curve by more than chance."
        finding = f"No clear trend in {y} over {x}" if rest else f"No clear sign that {y} moves with {x}"
        if pairs.series:
            name, count = pairs.series
            rest += f" The curve mixes {count:,} values of {phrases.quoted(name)}, which may differ."
        if not turns:
            return f"{finding}: it is about {pairs.say_y(pairs.centre)}.{rest}"
        if len(turns) > 4:
            low, high = stop(int(trend.argmin())), stop(int(trend.argmax()))
            return f"Along {x}, {y} goes up and down, from a low of about {low} to a high of {high}.{rest}"
        moves = ["rises" if trend[b] > trend[a] else "falls" for a, b in pairwise(turns)]
        later = "".join(f", then {move} to {stop(at)}" for move, at in zip(moves[1:], turns[2:], strict=True))
        return f"Along {x}, {y} {moves[0]} from about {stop(turns[0])} to {stop(turns[1])}{later}.{rest}"

    @property
    def notes(self) -> list[str]:
        notes = [*self.pairs.notes]
        if self.held_out is not None:
            notes.append(self.held_out.summary)
        elif self.pairs.level is None:
            notes.append(f"There are too few {self._held_in} to check the band on some held out.")
        return [*notes, "The curve shows what goes together, not what causes what."]

    def to_frame(self) -> pd.DataFrame:
        return self._with_x(self.grid, self.band)

    @property
    def _held_in(self) -> str:
        return f"values of {phrases.quoted(self.pairs.units.name)}" if self.pairs.units else "rows"

    def _with_x(self, places: np.ndarray, band: pd.DataFrame) -> pd.DataFrame:
        return labelled_frame({self.pairs.x_name: self.pairs.x_shown(places)}, dict(band.items()))

    def _places_with_rows(self) -> np.ndarray:
        """Where the summary looks: among the middle 98% of rows, and at X's own values if they are few."""
        x = self.pairs.scaled[0]
        first, last = np.quantile(x, [0.01, 0.99], weights=self.pairs.weights, method="inverted_cdf")
        places = min(np.unique(x), self.grid, key=len)
        along, (first, last) = self.shape.warp(places), self.shape.warp(np.array([first, last]))
        return places[(along >= first - 0.01) & (along <= last + 0.01)]

    def _trend(self) -> np.ndarray:
        """The curve, averaged over a season if it has one."""
        steps = round((self.shape.period or 0) / (self.grid[1] - self.grid[0]))
        return self.band["curve"].rolling(max(steps, 1), center=True).mean().bfill().ffill().to_numpy()


def _between_means(shape: "Shape", pairs: Pairs, mean: np.ndarray) -> np.ndarray:
    """A curve that passes between the means could overshoot them all, and give a share of 100%."""
    if shape.dispersion <= _CLEAR_DISPERSION:
        return mean
    from probcore.density.curves.tuning import pool

    means = pool(pairs.x, pairs.y, pairs.weights).means
    return mean.clip(*pairs.y_to(np.array([means.min(), means.max()])))


def _doubt(covariance: np.ndarray) -> np.ndarray:
    return Z95 * np.sqrt(covariance.diagonal().clip(0))


def _band(
    shape: "Shape",
    pairs: Pairs,
    x: np.ndarray,
    mean: np.ndarray,
    covariance: np.ndarray,
    levelling: np.ndarray,
) -> pd.DataFrame:
    # The bands stay about the process's own mean, since a wave that is not clear may still be real.
    curve, doubt, variance = mean + levelling, _doubt(covariance), covariance.diagonal().clip(0)
    low, high = np.minimum(mean - doubt, curve), np.maximum(mean + doubt, curve)
    columns = {"curve": curve, "curve low": low, "curve high": high}
    if pairs.level is None:
        low, high = mean + np.outer(shape.reach[-1], np.sqrt(variance + shape.noise_at(x)))
        columns |= {"low": low, "high": high}
    return pd.DataFrame(columns).apply(pairs.y_from).clip(*pairs.limits)


def _check(posterior: "Posterior", pairs: Pairs, held: np.ndarray) -> Coverage:
    from probcore.density.curves.process import LEVELS

    x, y = (part[held] for part in pairs.scaled[:2])
    mean, covariance = posterior.predict(x)
    scores = (y - mean) / np.sqrt(covariance.diagonal().clip(0) + posterior.shape.noise_at(x))
    inside = [
        int(((scores >= low - 1e-9) & (scores <= high + 1e-9)).sum()) for low, high in posterior.shape.reach
    ]
    error, baseline = (pairs.scale * float(np.sqrt(np.mean(gaps**2))) for gaps in (y - mean, y))
    worth = pairs.worth(np.bincount(held, minlength=len(pairs.x))).sum() / len(y)
    return Coverage(LEVELS, inside, len(y), error, baseline, pairs.units.name if pairs.units else None, worth)


def _root(covariance: np.ndarray) -> np.ndarray:
    variances, axes = np.linalg.eigh(covariance)
    kept = variances > 1e-9 * variances[-1]
    return axes[:, kept] * np.sqrt(variances[kept])
