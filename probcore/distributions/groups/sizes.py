"""Outcomes that mostly measure how large a group is, such as deaths beside a population."""

import re

import numpy as np

from probcore import phrases
from probcore.dataset import Dataset
from probcore.dataset.columns.naming import words_in

_SIZE = re.compile(
    r"(^|_)(n|pop|population|inhabitants|residents|households|exposure|size|area|employees|staff|headcount"
    r"|customers|users|visitors|visits|holders|patients|students|hours|miles|km|(person|patient)_(years|days))($|_)"
)
_MOST_TRIED = 5
_FEWEST_CASES = 8
_MOST_LEFT_OVER = 0.35


def is_named(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.search("_".join(words_in(name))))


def size_column(data: Dataset, outcome: str) -> str | None:
    """The first column that is named like a size, and to which `outcome` is roughly proportional."""
    if data[outcome].kind != "number" or is_named(_SIZE, outcome) or data[outcome].distinct[0] < 0:
        return None
    named = [
        name for name in data.columns_of("number") if is_named(_SIZE, name) and data[name].distinct[0] > 0
    ]
    return next((name for name in named[:_MOST_TRIED] if _is_proportional(data, outcome, name)), None)


def size_warning(data: Dataset, outcome: str) -> list[str]:
    if (size := size_column(data, outcome)) is None:
        return []
    name, size = phrases.quoted(outcome), phrases.quoted(size)
    return [f"This mostly reflects size: {name} rises in step with {size}. To be fair, rank it per {size}."]


def _is_proportional(data: Dataset, outcome: str, size: str) -> bool:
    amounts, sizes = data[outcome].values, data[size].values
    rows = np.isfinite(amounts) & np.isfinite(sizes)
    weights = np.ones(rows.sum()) if data.weights is None else data.weights[rows].astype(float)
    amounts, sizes = amounts[rows], sizes[rows]
    if weights.sum() < _FEWEST_CASES:
        return False
    mean = np.average(amounts, weights=weights)
    left_over = weights @ (amounts - mean * sizes / np.average(sizes, weights=weights)) ** 2
    return bool(left_over < _MOST_LEFT_OVER * weights @ (amounts - mean) ** 2)
