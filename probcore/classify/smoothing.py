"""From class counts per level to evidence, smoothed as far as held-out cases ask for."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

_STRENGTHS = (2.0, 8.0, 32.0, 128.0)
_BANDWIDTHS = np.geomspace(0.015, 1.2, 8)
_KERNEL_STRENGTHS = (2.0,)
MOST_BINS = 64


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Evidence by fold, level and class, from counts without that fold.

    With a single fold each case leaves only itself out, which changes just its `own` class's count.
    """

    other: np.ndarray
    own: np.ndarray

    def for_rows(self, codes: np.ndarray, labels: np.ndarray, folds: np.ndarray | None) -> np.ndarray:
        """Shape (classes, rows). The code past the last level gives no evidence."""
        other, own = (np.pad(table, ((0, 0), (0, 1), (0, 0))) for table in (self.other, self.own))
        fold = 0 if folds is None else folds
        evidence = other[fold, codes].T
        evidence[labels, np.arange(len(labels))] = own[fold, codes, labels]
        return evidence


def smooth(counts: np.ndarray, ordered: bool, unordered: bool) -> tuple[np.ndarray, HeldOut]:
    """ln P(class | level) / P(class) by level and class, from counts by fold, level and class.

    A level's shares are pulled towards the overall ones, and if `ordered` towards its neighbours'.
    """
    counts = counts.astype(float)
    total = counts.sum(0)
    best = None
    for kernel, strength in _choices(total.sum(1), ordered, unordered):
        held_out, loss = hold_out(counts, strength, kernel)
        if best is None or loss < best[0]:
            best = loss, kernel, strength, held_out
    assert best is not None
    _, kernel, strength, held_out = best
    return evidence_from(total, strength, kernel), held_out


def evidence_from(counts: np.ndarray, strength: float, kernel: np.ndarray | None = None) -> np.ndarray:
    pooled = counts if kernel is None else kernel @ counts
    shares = _shares(counts.sum(0), 0, 0)
    return np.log((pooled / shares + strength) / (pooled.sum(-1, keepdims=True) + strength))


def hold_out(counts: np.ndarray, strength: float, kernel: np.ndarray | None = None) -> tuple[HeldOut, float]:
    """Also gives the log loss of predicting each case from its level alone."""
    removed = int(len(counts) == 1)
    rest = counts if removed else counts.sum(0) - counts
    pooled = rest if kernel is None else kernel @ rest
    classes = rest.sum(1, keepdims=True)
    size = np.maximum(pooled.sum(-1, keepdims=True) - removed, 0) + strength
    own_shares = _shares(classes, removed, removed)
    own = np.log((np.maximum(pooled - removed, 0) / own_shares + strength) / size)
    other = np.log((pooled / _shares(classes, 0, removed) + strength) / size) if removed else own
    return HeldOut(other, own), -float(np.sum(counts * (own + np.log(own_shares))))


def _shares(classes: np.ndarray, from_class: int, from_all: int) -> np.ndarray:
    everyone = np.maximum(classes.sum(-1, keepdims=True) - from_all, 0)
    return (np.maximum(classes - from_class, 0) + 0.5) / (everyone + 0.5 * classes.shape[-1])


def _choices(sizes: np.ndarray, ordered: bool, unordered: bool) -> Iterator[tuple[np.ndarray | None, float]]:
    ordered = ordered and 2 < len(sizes) <= 2 * MOST_BINS
    if unordered or not ordered:
        yield from ((None, strength) for strength in _STRENGTHS)
    if ordered:
        position = ndtri((np.cumsum(sizes) - sizes / 2) / sizes.sum())
        for bandwidth in _BANDWIDTHS:
            kernel = np.exp(-0.5 * (np.subtract.outer(position, position) / bandwidth) ** 2)
            yield from ((kernel, strength) for strength in _KERNEL_STRENGTHS)
