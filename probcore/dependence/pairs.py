"""The default test of two columns with nothing given, on a whole stack of tables at once."""

import numpy as np

from probcore.dataset import Dataset, count_codes
from probcore.dependence.cells import Cells
from probcore.dependence.evidence import (
    Outcome,
    chi_square_evidence,
    combine,
    rarest_cell,
    ratio,
    strongest_direction,
    tempered_square,
)
from probcore.dependence.pearson import pearson_evidence
from probcore.dependence.variables import (
    RANK_STEPS,
    Variable,
    crossed,
    equal_count_steps,
    midranks,
    stepped,
    weights_of,
)

_DEGREE = 3


def bins_for(n: np.ndarray) -> np.ndarray:
    """How many bins a number is cut into for Pearson's statistic, among n cases."""
    return 2 + (n >= 45) + (n >= 80)


def pair_outcome(data: Dataset, x: str, y: str, rows: np.ndarray) -> Outcome:
    weights = weights_of(data, rows)
    first, second = sorted((_in_steps(data, name, rows) for name in (x, y)), key=lambda v: v.numeric)
    if not second.numeric:
        return _label_outcome(Cells.from_rows(crossed([], len(first.codes)), first, second, weights))
    table = count_codes([first.codes, second.codes], [first.size, second.size], weights)
    return table_outcome(table[None], first.numeric, True)


def loses_most_rows(present: np.ndarray | float, complete: np.ndarray | float) -> np.ndarray:
    """Whether the other column's blanks leave so little of a number that it must be ranked afresh."""
    return np.less(2 * complete, present)


def table_outcome(tables: np.ndarray, x_numeric: bool, y_numeric: bool) -> Outcome:
    """Tables are (questions, X, Y). If only one of the two is a number, it is Y."""
    if not y_numeric:
        return _label_outcome(Cells.from_tables(tables))
    tables = tables.astype(float)
    n = tables.sum((1, 2))
    z, skewness, x_scores, y_scores = _score_correlations(tables, x_numeric)
    squares = tempered_square(z, skewness)
    line = (slice(None), slice(1) if x_numeric else slice(None), 0)
    line_dof = (np.minimum(x_scores, 1) if x_numeric else x_scores) * np.minimum(y_scores, 1)
    strongest = strongest_direction(np.linalg.eigvalsh(z.mT @ z), (x_scores - 1) * (y_scores - 1))
    dof = x_scores * y_scores * (n - 1 > np.maximum(x_scores, y_scores))
    coarse = tables @ _binning(tables.sum(1), n)
    if x_numeric:
        coarse = _binning(tables.sum(2), n).mT @ coarse
    line_dof, line_size = line_dof * (n - 1 > line_dof), (z[line] ** 2).sum(1)
    evidence = combine(
        [
            chi_square_evidence(
                "trend", squares[line].sum(1), line_dof, n - 1 - line_dof, line_size, line_size
            ),
            chi_square_evidence(
                "curve", squares.sum((1, 2)), dof, n - x_scores - y_scores, strongest, (z**2).sum((1, 2))
            ),
            pearson_evidence(Cells.from_tables(coarse), each=True),
        ]
    )
    return Outcome(evidence, rarest_cell(tables.sum(2), tables.sum(1), x_numeric, True))


def _label_outcome(cells: Cells) -> Outcome:
    return Outcome(combine([pearson_evidence(cells, each=True)]), cells.least_expected)


def _in_steps(data: Dataset, name: str, rows: np.ndarray) -> Variable:
    column = data[name]
    if column.is_numeric and len(column.distinct) > RANK_STEPS:
        weights = np.ones(data.n_rows) if data.weights is None else data.weights
        if loses_most_rows(weights[~column.blank].sum(), weights[rows].sum()):
            return stepped(column, weights * rows).take(rows)
    return stepped(column, data.weights).take(rows)


def _score_correlations(tables: np.ndarray, x_numeric: bool) -> tuple[np.ndarray, ...]:
    """z scores and their skewness for X's scores by Y's, and how many free scores each has."""
    n = np.maximum(tables.sum((1, 2)), 1)[:, None, None]
    x_share = tables.sum(2, keepdims=True) / n
    y_scores, y_skewness = _polynomials(tables.sum(1))
    sums = tables @ y_scores / n
    if x_numeric:
        x_scores, x_skewness = _polynomials(tables.sum(2))
        correlation, x_free = x_scores.mT @ sums, x_scores.any(1).sum(1)
        x_skewness = x_skewness.mT
    else:
        correlation, x_free = ratio(sums, np.sqrt(x_share)), np.maximum((x_share > 0).sum((1, 2)) - 1, 0)
        x_skewness = ratio(1 - 2 * x_share, np.sqrt(x_share * (1 - x_share)))
    return correlation * np.sqrt(n - 1), x_skewness * y_skewness / np.sqrt(n), x_free, y_scores.any(1).sum(1)


def _polynomials(totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Orthonormal polynomials in the rank, as (questions, values, degree), and their skewness."""
    share = ratio(totals, totals.sum(1, keepdims=True))
    rank, values = 2 * midranks(totals) - 1, (totals > 0).sum(1, keepdims=True)
    found = [np.ones_like(share)]
    for degree in range(1, _DEGREE + 1):
        score = rank * found[-1]
        for earlier in found:
            score = score - earlier * (share * score * earlier).sum(1, keepdims=True)
        found.append(ratio(score, np.sqrt((share * score**2).sum(1, keepdims=True))) * (values > degree))
    scores = np.stack(found[1:], axis=2)
    return scores, share[:, None] @ (scores * scores * scores)


def _binning(totals: np.ndarray, n: np.ndarray) -> np.ndarray:
    """The matrices that add neighbouring values into a few equal-count bins."""
    bins = bins_for(n)[:, None]
    return (equal_count_steps(totals, 12) // (12 // bins))[..., None] == np.arange(4.0)
