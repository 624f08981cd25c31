"""From draws to shares, with how much each share can be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from probcore.intervals import Z95
from probcore.networks.sampling.draws import Codes

_CHECKPOINTS = 40
_FIRST_CHECKPOINT = 10


@dataclass(frozen=True, eq=False)
class Tally:
    # How many draws had been made at each checkpoint; the last is all of them.
    checkpoints: np.ndarray
    # For each node, its states' shares at each checkpoint: NaN until a draw has counted.
    running: dict[str, np.ndarray]
    # For each node and state, how many independent draws would be as precise. None without sampling.
    worth: dict[str, np.ndarray] | None = None
    effective: float | None = None
    r_hat: float | None = None


def checkpoints(n: int) -> np.ndarray:
    return np.unique(np.geomspace(min(_FIRST_CHECKPOINT, n), n, _CHECKPOINTS).round().astype(int))


def tally_independent(codes: Codes, sizes: Mapping[str, int], weights: np.ndarray | None = None) -> Tally:
    """Draws that do not depend on each other, perhaps weighted. Some weight must be positive."""
    n = len(next(iter(codes.values())))
    marks = checkpoints(n)
    running = {name: _running(codes[name], size, marks, weights) for name, size in sizes.items()}
    if weights is None:
        return Tally(marks, running, {name: np.full(size, float(n)) for name, size in sizes.items()}, n)
    squares = (weights / weights.sum()) ** 2
    kish = 1 / squares.sum()
    worth = {}
    for name, size in sizes.items():
        # The delta method's variance of a ratio. A state that the heaviest draws favour is less sure.
        share, own = running[name][-1], np.bincount(codes[name], squares, size)
        variance = own * (1 - share) ** 2 + (own.sum() - own) * share**2
        worth[name] = _worth(share * (1 - share), variance, kish)
    return Tally(marks, running, worth, float(kish))


def tally_chains(codes: Codes, sizes: Mapping[str, int], chains: int) -> Tally:
    """Draws laid out sweep after sweep, of an even number of sweeps.

    Each chain is cut in two, so that one that is still drifting disagrees with itself (split R-hat,
    Gelman and others, 2013). The spread of these halves also gives the precision of their mean.
    """
    from scipy.special import stdtrit

    n = len(next(iter(codes.values())))
    marks, halves = checkpoints(n), 2 * chains
    half_of = np.arange(n) % chains + chains * (np.arange(n) >= n // 2)
    shares = {
        name: np.bincount(half_of * size + codes[name], minlength=halves * size).reshape(halves, size)
        / (n // halves)
        for name, size in sizes.items()
    }
    by_state, by_node = {}, {}
    for name, by_half in shares.items():
        spread, variance = by_half.mean(0) * (1 - by_half.mean(0)), by_half.var(0, ddof=1) / halves
        by_state[name] = _worth(spread, variance, n)
        by_node[name] = float(_worth(spread.sum(), variance.sum(), n))
    effective = min(by_node.values())
    # The spread is itself estimated from few halves, as in Student's t.
    shrink = (Z95 / stdtrit(halves - 1, 0.975)) ** 2
    worth = {}
    for name, by_half in shares.items():
        never_seen = by_half.sum(0) % halves == 0
        worth[name] = shrink * np.where(never_seen, effective, np.minimum(by_state[name], by_node[name]))
    running = {name: _running(codes[name], size, marks, None) for name, size in sizes.items()}
    return Tally(marks, running, worth, effective, max(_r_hat(s, n // halves) for s in shares.values()))


def _running(codes: np.ndarray, size: int, marks: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    stretches = map(slice, [0, *marks[:-1]], marks)
    counts = np.cumsum(
        [np.bincount(codes[part], None if weights is None else weights[part], size) for part in stretches], 0
    )
    totals = counts.sum(axis=1, keepdims=True)
    return counts / np.where(totals > 0, totals, np.nan)


def _worth(spread: np.ndarray, variance: np.ndarray, most: float) -> np.ndarray:
    known = (spread > 0) & (variance * most > spread)
    return np.where(known, spread / np.where(known, variance, 1), most)


def _r_hat(shares: np.ndarray, length: int) -> float:
    """The worst state's potential scale reduction; infinite if halves disagree and none ever moved."""
    within = (shares * (1 - shares)).mean(axis=0)
    between = shares.var(axis=0, ddof=1)
    if ((within == 0) & (between > 0)).any():
        return np.inf
    ratios = (within + between)[within > 0] / (within[within > 0] * length / (length - 1))
    return float(np.sqrt(ratios.max(initial=1.0)))
