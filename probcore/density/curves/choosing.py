"""Choosing a curve's kernel."""

from dataclasses import replace

import numpy as np
from scipy.special import softmax, stdtrit
from sklearn.gaussian_process.kernels import Kernel

from probcore.density.curves import kernels, tuning
from probcore.density.curves.odds import OddsPosterior, condition, zigzags
from probcore.density.curves.pairs import Pairs, Rows
from probcore.density.curves.process import LEVELS, Shape, fit_noise
from probcore.density.curves.turns import turning_points
from probcore.density.curves.warping import Warp, centred, evening
from probcore.errors import ProbcoreError
from probcore.results import Progress

# A warp puts the points where the rows are, so fewer will do.
_TUNING_POINTS, _WARPED_POINTS = 300, 200
# What each of a kernel's parameters must add to the log evidence, and a season to the rest of its kernel.
_PRICE = 1.5
_SEASON_PRICE = 10.0
# Bends of one width all along a skewed X reach into its thin tail, so they too must earn their place.
_UNWARPED_PRICE = 3.0
_NO_SAY = 0.01
# With fewer values of X, or fewer cases at each, a value's quirk cannot be told from the curve or the noise.
_UNEVEN_VALUES = 10
_UNEVEN_CASES = 5
# A share's working values depend on the kernel, so the two are found in turn.
_ROUNDS = 2


def learn_shape(kernel: str, rows: Rows, cases: np.ndarray, pairs: Pairs, progress: Progress) -> Shape:
    """Tune each kernel on a few hundred points, and choose among them on all the rows.

    `cases` are some of the rows, shuffled.
    """
    x, y, weights = rows
    is_share, values = pairs.level is not None, len(np.unique(x))
    # One month may truly stand out. One score or price that does is a quirk of the rows that have it.
    uneven = not pairs.is_time and _UNEVEN_VALUES <= values <= weights.sum() / _UNEVEN_CASES
    uneven = uneven and (not is_share or zigzags(*rows))
    period, stands_out = kernels.find_period(x[cases], y[cases])
    if period is None and kernel == "seasonal":
        raise ProbcoreError("X has too few different values to show a season. Choose another kernel.")
    plain = centred(x, weights)
    even = plain if pairs.is_time else evening(x, weights)
    coarse = tuning.pool(*rows, _WARPED_POINTS if even.bend else _TUNING_POINTS, even)

    def starts(name: str, warp: Warp) -> list[Kernel]:
        # Nothing may wiggle faster than neighbouring values of X can show. Yes-or-no rows show much less.
        shortest = max(np.median(np.diff(warp(np.unique(x)))), is_share * 2 / np.sqrt(weights.sum()))
        return kernels.starting_kernels(name, float(np.clip(shortest, 1e-3, 0.5)), period)

    def tuned(name: str, warp: Warp, pilot: Shape | None, tried: list[Kernel]) -> Shape:
        blurs = name == "seasonal" and values > _TUNING_POINTS
        few = _in_twos(rows, cases) if blurs else rows
        knots, profile = (pilot.knots, pilot.noise / pilot.noise.mean()) if pilot else (x[:1], np.ones(1))
        tails = stdtrit(max(weights.sum() - tried[0].n_dims - 1, 2), 0.5 + np.outer(LEVELS, [-0.5, 0.5]))
        season, base = period if name == "seasonal" else None, pairs.centre if is_share else None
        shape = Shape(name, tried[0], season, knots, profile, tails, warp=warp, base=base)
        if not is_share:
            return _tune(shape, tried, tuning.pool(*few) if blurs else coarse, uneven and not blurs)
        for _ in range(_ROUNDS):
            shape = _tune(shape, tried, OddsPosterior(shape, *few).working, uneven and not blurs)
            tried = [shape.kernel]
        return shape

    def price(shape: Shape) -> float:
        return _PRICE * shape.kernel.n_dims + _UNWARPED_PRICE * (
            shape.name == "smooth" and shape.warp != even
        )

    def candidates(name: str, pilot: Shape | None) -> list[Shape]:
        warp = even if name in ("smooth", "rough") else plain
        tried = [pilot.kernel] if pilot and name == "rough" else starts(name, warp)
        if kernel == "auto" and even.bend and name == "straight" and is_share:
            return [tuned(name, plain, pilot, tried), tuned(name, even, pilot, tried)]
        if kernel == "auto" and even.bend and name == "smooth":
            # Long bends are looked for on the warped scale, and short ones on X itself.
            both = [tuned(name, even, pilot, tried[:1]), tuned(name, plain, pilot, starts(name, plain)[1:])]
            means = coarse.x, coarse.means, coarse.counts
            return (
                both if is_share else [max(both, key=lambda s: condition(s, *means).log_evidence - price(s))]
            )
        return [tuned(name, warp, pilot, tried)]

    # A first fit shows where the scatter is wide. Kernels that assumed one width would chase it with wiggles.
    pilot = None if is_share else fit_noise(tuned("rough", even, None, starts("rough", even)), *rows)
    seasonal = ["seasonal"] * (stands_out and pairs.is_time)
    names = ["flat", "straight", "smooth", "rough", *seasonal] if kernel == "auto" else [kernel]
    scored: list[tuple[float, Shape]] = []
    for done, name in enumerate(names):
        progress((done + 1) / (len(names) + 2))
        scored += [_scored(shape, rows, price(shape)) for shape in candidates(name, pilot)]
    best = max(scored, key=lambda entry: entry[0])[1]
    if not is_share:
        if kernel == "auto" and best.name == "straight" and (even.bend or uneven):
            best = _line_or_bend(best, scored, rows, coarse)
        return fit_noise(best, *rows)
    if best.period or len(scored) == 1:
        return best
    # Yes-or-no rows seldom single out one kernel, and the kernels part ways where rows are few.
    chances = softmax([score for score, _ in scored])
    blend = [(chance, shape) for chance, (_, shape) in zip(chances, scored, strict=True) if chance > _NO_SAY]
    return replace(best, blend=tuple(blend))


def _line_or_bend(line: Shape, scored: list[tuple[float, Shape]], rows: Rows, coarse: tuning.Pooled) -> Shape:
    """A line stays only if it fits as well as the best bend, at the bend's price and dispersion.

    A crowded stretch sets its slope for a thin tail too, and a dispersion passes its misses off as quirks.
    Its narrow band then hides both, whereas a needless bend costs little.
    """
    bends = [entry for entry in scored if entry[1].name in ("smooth", "rough")]
    score, bend = max(bends, key=lambda entry: entry[0])
    evidence = max(entry[0] for entry in scored) + _PRICE * line.kernel.n_dims
    if line.dispersion > bend.dispersion:
        evidence = condition(replace(line, dispersion=bend.dispersion), *rows).log_evidence
    if evidence - _PRICE * bend.kernel.n_dims >= score:
        return line
    # A wave gets no such favour: it has already lost at its full price.
    mean, covariance = condition(bend, coarse.x, coarse.means, coarse.counts).predict(coarse.x)
    return bend if len(turning_points(mean, np.sqrt(covariance.diagonal().clip(0)))) <= 2 else line


def _scored(shape: Shape, rows: Rows, price: float) -> tuple[float, Shape]:
    evidence = condition(shape, *rows).log_evidence
    if shape.period:
        without = replace(shape, kernel=kernels.without_season(shape.kernel))
        if evidence - condition(without, *rows).log_evidence < _SEASON_PRICE:
            return -np.inf, replace(shape, period=None)
    return evidence - price, shape


def _tune(shape: Shape, starts: list[Kernel], pooled: tuning.Pooled, uneven: bool) -> Shape:
    warped, profile = replace(pooled, x=shape.warp(pooled.x)), shape.noise_at(pooled.x)
    best, noise, dispersion = tuning.tune(starts, warped, profile, uneven, known=shape.base is not None)
    period = kernels.period_of(best) if shape.period else None
    return replace(shape, kernel=best, period=period, noise=noise * shape.noise, dispersion=dispersion)


def _in_twos(rows: Rows, cases: np.ndarray) -> Rows:
    """Pooling neighbours keeps every row's say but blurs a season, so that is tuned on a sample instead.

    Each case comes with the next along X, to tell short-lived departures from noise.
    """
    x, y, _ = rows
    firsts, along = cases[: _TUNING_POINTS // 2], np.sort(cases)
    seconds = along.take(np.searchsorted(along, firsts, side="right"), mode="clip")
    few = np.unique([firsts, seconds])
    return x[few], y[few], np.ones(len(few))
