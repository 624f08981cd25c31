"""The partial-correlation graph: which number columns still move together when the rest are held fixed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset import Table
from probcore.networks.kinds.moments import Moments, moments_of
from probcore.results import repeatable

_FALSE_DISCOVERIES = 0.05
_NEGLIGIBLE = 0.05


@dataclass(frozen=True, eq=False)
class PartialCorrelations:
    columns: list[str]
    # A row per pair, strongest first: x, y, correlation, partial, p_value, q_value, linked.
    pairs: pd.DataFrame
    n: int
    notes: tuple[str, ...]

    @property
    def links(self) -> pd.DataFrame:
        return self.pairs[self.pairs["linked"]]

    @property
    def summary(self) -> str:
        held = " once the other columns are held fixed" * (len(self.columns) > 2)
        if self.links.empty:
            return f"No pair shows a clear straight-line link{held}, in {phrases.counted(self.n, 'case')}."
        top = self.links.iloc[0]
        return (
            f"Pairs that are clearly linked{held}: {len(self.links)} of {len(self.pairs)}. The strongest is "
            f"{phrases.names([top['x'], top['y']])}, at {top['partial']:.2f} on a scale from -1 to 1."
        )

    def to_frame(self) -> pd.DataFrame:
        return self.pairs


@repeatable
def partial_correlations(data: Table, columns: Sequence[str] | None = None) -> PartialCorrelations:
    from scipy import stats

    moments = moments_of(data, columns)
    precision = np.linalg.inv(moments.correlation)
    scale = np.sqrt(np.diag(precision))
    x, y = np.triu_indices(len(scale), 1)
    partial = -precision[x, y] / (scale[x] * scale[y])
    dof = moments.n - len(scale)
    inflation = _inflation(moments, precision / scale, partial, x, y)
    p_values = 2 * stats.t.sf(np.abs(partial) * np.sqrt(dof / (1 - partial**2) / inflation), dof)
    names = np.array(moments.columns, object)
    pairs = pd.DataFrame(
        {
            "x": names[x],
            "y": names[y],
            "correlation": moments.correlation[x, y],
            "partial": partial,
            "p_value": p_values,
            "q_value": (q_values := stats.false_discovery_control(p_values)),
            "linked": (q_values < _FALSE_DISCOVERIES) & (np.abs(partial) >= _NEGLIGIBLE),
        }
    ).sort_values("partial", key=np.abs, ascending=False, ignore_index=True)
    limits = (
        f"A link needs a partial correlation of at least {_NEGLIGIBLE} that chance is unlikely to explain. "
        "Curved relations can be missed, and mixing unlike groups of rows can create or reverse a link."
    )
    return PartialCorrelations(moments.columns, pairs, moments.n, (*moments.notes, limits))


def _inflation(
    moments: Moments, to_residuals: np.ndarray, partial: np.ndarray, x: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """How much more each pair's product of residuals varies than it would in normal data; at least 1.

    Columns that are large in the same rows would otherwise look linked by chance. With e each column's unit
    residual on all the others, a pair's residuals on the rest are e_x + r e_y and e_y + r e_x.
    """
    squares, cubes = np.zeros((2, *to_residuals.shape))
    for values, shares in moments.standardised():
        residuals = values @ to_residuals
        squared = residuals * residuals
        squares += (squared.T * shares) @ squared
        cubes += ((squared * residuals).T * shares) @ residuals
    r, mixed = partial, 1 + partial**2
    fourth = (
        r**2 * (squares[x, x] + squares[y, y])
        + 2 * r * mixed * (cubes[x, y] + cubes[y, x])
        + (mixed**2 + 2 * r**2) * squares[x, y]
    )
    return np.maximum(fourth / ((1 - r**2) ** 2 * (1 + 2 * r**2)), 1)
