"""Taking out of X's and Y's scores what the given numbers still explain within a stratum."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.special import ndtri

from probcore.dependence.statistics.evidence import ratio
from probcore.dependence.statistics.strata import Strata, split, stratum_size
from probcore.dependence.statistics.variables import Variable, midranks
from probcore.memory import require_memory

_GRID = 4096
_BATCH_ROWS = 4096
_MOST_SPLINE_TERMS = 45
_MOST_PRODUCTS = 21
# Strata this large can always spare the cases that slopes of their own use up.
_ROOMY = 50
_SLOPES_NEEDED = 2.0
# Where strata needed slopes, bends remain too: about this share of what the slopes took out, with one
# given number and with several.
_BEYOND_SLOPES = (0.01, 0.2)


@dataclass(frozen=True, eq=False)
class Basis:
    """Splines of some ranks and products of normal quantiles, built a batch of rows at a time."""

    spline: np.ndarray
    steps: list[np.ndarray]
    quantiles: np.ndarray
    products: list[tuple[int, ...]]

    def __len__(self) -> int:
        return len(self.spline) * len(self.steps) + len(self.products)

    def at(self, rows: slice) -> np.ndarray:
        quantiles, width = self.quantiles[:, rows], len(self.spline)
        terms = np.empty((len(self), quantiles.shape[1]))
        for place, steps in enumerate(self.steps):
            self.spline.take(steps[rows], axis=1, out=terms[place * width : (place + 1) * width], mode="clip")
        for term, factors in zip(terms[width * len(self.steps) :], self.products, strict=True):
            term[:] = quantiles[factors[0]]
            for factor in factors[1:]:
                term *= quantiles[factor]
        return terms


@dataclass(frozen=True, eq=False)
class Residuals:
    scores: np.ndarray
    # The degrees of freedom left in each stratum.
    free: np.ndarray
    # The correlation that the given numbers may still cause, judged by how intricate they proved.
    suspected: float = 0.0


def adjust(
    scores: np.ndarray, leading: list[int], ranks: np.ndarray, cells: Strata, strata: Strata
) -> Residuals:
    """`leading` names the main score of X and of Y."""
    n = strata.n.sum()
    basis = basis_of(ranks, min(round(n**0.25), 16), n - len(strata))
    if len(ranks) > 1 or len(cells) > 1:
        basis = replace(basis, steps=basis.steps + _index_steps(scores[leading], basis, cells))
    slopes = local_slopes(basis.quantiles, strata) if 2 * len(ranks) <= stratum_size(n) else []
    # Where a score is constant its residual would be the fit alone, and X's fit resembles Y's.
    varies = strata.spread(strata.varies(scores))
    residuals, inverse_root = _residuals(scores, basis, strata, [])
    residuals *= varies
    if stratum_size(n) >= _ROOMY:
        free = (strata.n - 1 - _slopes_used(slopes, strata)) * (1 - len(inverse_root) / n)
        return Residuals(_clear(residuals, slopes, strata), free)
    plain = Residuals(residuals, _free(basis, inverse_root, strata, []))
    if max(_slope_evidence(residuals[place], slopes, strata) for place in leading) <= _SLOPES_NEEDED:
        return plain
    residuals, inverse_root = _residuals(scores, basis, strata, slopes)
    sloped = Residuals(residuals * varies, _free(basis, inverse_root, strata, slopes))
    before, after = (
        ratio(strata.sums(fit.scores[leading] ** 2).sum(1), fit.free.sum()) for fit in (plain, sloped)
    )
    gained = float(np.sqrt(np.maximum(ratio(before - after, before), 0).prod()))
    return replace(sloped, suspected=gained * _BEYOND_SLOPES[len(ranks) > 1])


def leftover(a: np.ndarray, b: np.ndarray, ranks: np.ndarray, strata: Strata) -> float:
    """How much correlation the given numbers could still be causing, or 0 if there is no sign of any.

    If near neighbours within a stratum have like residuals, the adjustment missed something. By
    Cauchy-Schwarz the harm is at most the geometric mean of the shares missed in X and in Y.
    """
    leaves = split(strata.labels, ranks, strata.weights, max(2, stratum_size(strata.n.sum()) / 8))
    (share_a, z_a), (share_b, z_b) = (_likeness(scores, leaves, strata) for scores in (a, b))
    return float(np.sqrt(share_a * share_b)) if min(z_a, z_b) > 1 and z_a + z_b > 3.5 else 0.0


def _likeness(scores: np.ndarray, leaves: Variable, strata: Strata) -> tuple[float, float]:
    """The correlation between two rows of one leaf, and its z score, for the score with the most."""
    n = leaves.totals(strata.weights)
    others = np.zeros(leaves.size)
    others[leaves.codes] = strata.spread(strata.n - 1)
    found = []
    for score in scores:
        sums, squares = (
            np.bincount(leaves.codes, strata.weighted(v), leaves.size) for v in (score, score**2)
        )
        # Centring makes any two rows of a stratum slightly unlike.
        alike = ratio(sums**2 - squares, n - 1) + ratio(squares, others) * (n > 1)

        found.append((alike.sum() / n.sum(), float(ratio(alike.sum(), np.sqrt(alike @ alike)))))
    return max(found, key=lambda pair: pair[1])


def basis_of(ranks: np.ndarray, most_intervals: int, free: float) -> Basis:
    numbers = len(ranks)
    room = min(_MOST_SPLINE_TERMS / numbers, free / 4 / (numbers + 2)) - 3
    intervals = int(max(1, min(most_intervals, room)))
    distance = np.abs((np.arange(_GRID) + 0.5) / _GRID * intervals - np.arange(-1, intervals + 2)[:, None])
    spline = (np.maximum(2 - distance, 0) ** 3 - 4 * np.maximum(1 - distance, 0) ** 3) / 6
    products: list[tuple[int, ...]] = []
    for order in (1, 2, 3):
        more = list(combinations(range(numbers), order))
        if order == 1 or len(products) + len(more) <= min(numbers + _MOST_PRODUCTS, free / 8):
            products += more
    # The splines add up to a constant, which the strata hold already.
    return Basis(spline[1:], list((ranks * _GRID).astype(np.uint16)), ndtri(ranks), products)


def _index_steps(scores: np.ndarray, basis: Basis, cells: Strata) -> list[np.ndarray]:
    """Ranks of the fits of X and Y. A curve in these follows confounders that add up before they bend."""
    steps = []
    for fit in scores - _residuals(scores, basis, cells, [])[0]:
        fine = ((fit - fit.min()) * ratio(65_535, np.ptp(fit)) + 0.5).astype(np.intp)
        steps.append((midranks(np.bincount(fine, cells.weights)) * _GRID).astype(np.uint16)[fine])
    return steps


def _residuals(
    scores: np.ndarray, basis: Basis, strata: Strata, slopes: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Least squares on the basis and on each stratum's own mean and slopes.

    Also gives the matrix that makes the basis orthonormal once those means and slopes are out.
    """
    require_memory(16 * len(basis) * len(strata), "This test", "Give fewer columns, or filter the rows.")
    residuals = _clear(scores.copy(), slopes, strata)
    gram, cross = np.zeros((len(basis), len(basis))), np.zeros((len(basis), len(scores)))
    local = np.zeros((1 + len(slopes), len(basis), len(strata)))
    for rows in _batches(scores.shape[1]):
        terms, part = basis.at(rows), strata.part(rows)
        weighted = part.weighted(terms)
        gram += weighted @ terms.T
        cross += weighted @ residuals[:, rows].T
        first = np.searchsorted(strata.starts, rows.start, side="right") - 1
        local[:, :, first : first + len(part)] += [
            part.sums(terms),
            *(part.sums(terms * s[rows]) for s in slopes),
        ]
    local[0] /= np.sqrt(strata.n)
    values, vectors = np.linalg.eigh(gram - sum(sums @ sums.T for sums in local))
    free = values > 1e-11 * np.trace(gram)
    inverse_root = (vectors[:, free] / np.sqrt(values[free])).T
    coefficients = cross.T @ inverse_root.T @ inverse_root
    for rows in _batches(scores.shape[1]):
        residuals[:, rows] -= coefficients @ basis.at(rows)
    return _clear(residuals, slopes, strata), inverse_root


def _clear(scores: np.ndarray, slopes: list[np.ndarray], strata: Strata) -> np.ndarray:
    """Take out each stratum's mean and slopes, in place, so that a long table is not held twice."""
    for score in scores:
        score[:] = without_slopes(strata.centred(score), slopes, strata)
    return scores


def _free(basis: Basis, inverse_root: np.ndarray, strata: Strata, slopes: list[np.ndarray]) -> np.ndarray:
    """Leverage is counted stratum by stratum: it is highest in the tails, where rare events also lie."""
    leverage = []
    for rows in strata.batches(_BATCH_ROWS):
        part = strata.part(rows)
        terms = without_slopes(
            part.centred(inverse_root @ basis.at(rows)), [slope[rows] for slope in slopes], part
        )
        leverage.append(part.sums(np.einsum("ij,ij->j", terms, terms)))
    return np.maximum(strata.n - 1 - _slopes_used(slopes, strata) - np.concatenate(leverage), 0)


def _slopes_used(slopes: list[np.ndarray], strata: Strata) -> np.ndarray:
    return sum((strata.sums(slope * slope) for slope in slopes), np.zeros(len(strata)))


def local_slopes(quantiles: np.ndarray, strata: Strata) -> list[np.ndarray]:
    """Directions that are orthonormal within each stratum, and zero where a number does not vary."""
    slopes: list[np.ndarray] = []
    for quantile in quantiles:
        rest = without_slopes(strata.centred(quantile), slopes, strata)
        squares = strata.sums(rest * rest)
        slopes.append(rest * strata.spread(ratio(squares > 1e-16 * strata.n, np.sqrt(squares))))
    return slopes


def without_slopes(scores: np.ndarray, slopes: list[np.ndarray], strata: Strata) -> np.ndarray:
    for slope in slopes:
        scores = scores - slope * strata.spread(strata.sums(scores * slope))
    return scores


def _slope_evidence(residual: np.ndarray, slopes: list[np.ndarray], strata: Strata) -> float:
    """A z score for the strata having slopes of their own."""
    gain = np.array([strata.sums(residual * s) ** 2 - strata.sums((residual * s) ** 2) for s in slopes])
    return float(ratio(gain.sum(), np.sqrt((gain**2).sum())))


def _batches(rows: int) -> list[slice]:
    return [slice(start, start + _BATCH_ROWS) for start in range(0, rows, _BATCH_ROWS)]
