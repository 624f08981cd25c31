"""A column of plain numbers that often differ. It is parsed as the file is split, and keeps no text."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as arrow

from probcore.dataset.columns.spelling import spell_numbers
from probcore.dataset.values.blanks import MARKERS
from probcore.dataset.values.cells import among
from probcore.dataset.values.numbers import as_floats, decimal_evidence

_FIRST = 100
# Longer whole numbers may be identifiers, which a float would round.
_LARGEST = 1e15


@dataclass(frozen=True, eq=False)
class Decimals:
    """Answers the questions about rows that `Cells` does."""

    values: np.ndarray  # finite, or NaN for a blank
    blank: str  # how every blank is spelt
    has_points: bool  # or else all are written as whole numbers

    def __len__(self) -> int:
        return len(self.values)

    def at(self, rows: np.ndarray) -> pa.Array:
        texts = spell_numbers(self.values[rows])
        return pa.array([self.blank if text == "nan" else text for text in texts], pa.string())

    def holding(self, text: str) -> np.ndarray:
        number = as_floats(pa.array([text]))
        is_equal = self.values == (np.nan if number is None else number[0])
        return np.flatnonzero(np.isnan(self.values) if text == self.blank else is_equal)

    def keep(self, rows: np.ndarray) -> "Decimals":
        return replace(self, values=self.values[rows])


def without_blanks(texts: pa.Array) -> tuple[pa.Array, set[str]]:
    """The other texts, and the spellings of a blank."""
    is_blank = among(texts, ["", *MARKERS])
    return texts.filter(~is_blank), set(texts.filter(is_blank).unique().to_pylist())


def are_fractions(filled: pa.Array) -> bool:
    """Whether these texts can be nothing but numbers with a decimal point."""
    if len(filled) < _FIRST or (values := as_floats(filled)) is None:
        return False
    # Among whole numbers there may be codes such as 007.
    is_fraction = np.floor(values[: _FIRST // 2]) < values[: _FIRST // 2]
    return bool(is_fraction.mean() > 0.7) and decimal_evidence(filled[:_FIRST]) == "."


def are_whole_amounts(filled: pa.Array) -> bool:
    """Whether these texts are whole numbers that do not merely count the rows."""
    if len(filled) < _FIRST or (values := whole_numbers(filled, "")) is None:
        return False
    return not (np.diff(values) == 1).all()


def whole_numbers(texts: pa.Array, blank: str) -> np.ndarray | None:
    """NaN for a blank. None if any other text is not a whole number, or would lose something as one."""
    _, offsets, letters = texts.buffers()
    if (numbers := _as_integers(texts)) is None:
        is_filled = arrow.not_equal(texts, blank).buffers()[1]
        numbers = _as_integers(pa.Array.from_buffers(texts.type, len(texts), [is_filled, offsets, letters]))
    if numbers is None:
        return None
    values = numbers.to_numpy(zero_copy_only=False).astype(float, copy=False)
    ends = np.frombuffer(offsets, np.int32, len(texts) + 1)
    firsts = np.frombuffer(letters, np.uint8).take(ends[:-1], mode="clip") if ends[-1] else ends[:-1]
    is_padded = (firsts == ord("0")) & (np.diff(ends) > 1)
    return None if is_padded.any() or (np.abs(values) >= _LARGEST).any() else values


def _as_integers(texts: pa.Array) -> pa.Array | None:
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.int64())
    return None
