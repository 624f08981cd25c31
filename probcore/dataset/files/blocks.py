"""Splitting one block of regular rows into columns, each in the form that suits it, and joining blocks."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as arrow
import pyarrow.csv

from probcore.dataset.columns.ranking import looked_up, smallest_codes
from probcore.dataset.files.sheet import RawColumn
from probcore.dataset.files.short_labels import ShortLabels
from probcore.dataset.values.cells import Cells
from probcore.dataset.values.decimals import (
    Decimals,
    are_fractions,
    are_whole_amounts,
    whole_numbers,
    without_blanks,
)

LABELS, TEXT, DECIMALS = pa.dictionary(pa.int32(), pa.string()), pa.string(), pa.float64()
# Shares of a column's first texts that differ.
_MOSTLY, _OFTEN = 0.8, 0.4


class NotDecimalsError(Exception):
    """A column that began with plain numbers holds something else further down."""


@dataclass(frozen=True, eq=False)
class Splitter:
    separator: str
    width: int
    forms: Mapping[int, pa.DataType]  # of the wanted columns, by place
    blank: str = ""  # among decimals
    whole: frozenset[int] = frozenset()  # the places of the texts that are whole numbers
    short_labels: Mapping[int, ShortLabels] = field(default_factory=dict)  # by place, where they suit

    @classmethod
    def of_text(cls, separator: str, width: int, wanted: Iterable[int]) -> Self:
        return cls(separator, width, dict.fromkeys(wanted, TEXT))

    def suited_to(self, opening: Sequence[pa.Array], may_be_decimals: Collection[int]) -> Self:
        """A splitter for the columns whose first texts are `opening`."""
        texts = dict(zip(self.forms, opening, strict=True))
        variety = {place: _distinct_share(column) for place, column in texts.items()}
        forms = {place: TEXT if share > _MOSTLY else LABELS for place, share in variety.items()}
        blanks: set[str] = set()  # pyarrow takes one list of them for all columns
        whole: set[int] = set()
        for place in (place for place in may_be_decimals if variety[place] > _OFTEN):
            filled, found = without_blanks(texts[place])
            if len(blanks | found) > 1:
                continue
            if are_fractions(filled):
                forms[place], blanks = DECIMALS, blanks | found
            elif forms[place] == TEXT and are_whole_amounts(filled):
                whole, blanks = {*whole, place}, blanks | found
        return replace(self, forms=forms, blank=min(blanks, default=""), whole=frozenset(whole))

    def expecting_labels_of(self, opening: Sequence[pa.Array]) -> Self:
        """Quicker on blocks of many thousand rows, and slower on short ones."""
        texts = dict(zip(self.forms, opening, strict=True))
        found = {place: ShortLabels.of(texts[place]) for place in texts if self.forms[place] == LABELS}
        return replace(self, short_labels={place: labels for place, labels in found.items() if labels})

    def bytes_kept_of(self, opening: Sequence[pa.Array]) -> int:
        """At most how much memory these texts take once they are in their forms."""

        def size(place: int, texts: pa.Array) -> int:
            if self.forms[place] == LABELS:
                return 3 * len(texts) + texts.unique().nbytes
            if self.forms[place] == DECIMALS or place in self.whole:
                return 10 * len(texts)  # with the blocks that wait their turn
            return texts.nbytes + 4 * len(texts)

        return sum(map(size, self.forms, opening))

    def split(self, block: bytes | memoryview, has_line_breaks: bool, has_quotes: bool = True) -> pa.Table:
        """Raises `ArrowInvalid` for a row of another width, or a cell that does not suit its form."""
        names = [str(place) for place in range(self.width)]
        forms = {
            str(place): TEXT if place in self.short_labels else form for place, form in self.forms.items()
        }
        return pyarrow.csv.read_csv(
            pa.py_buffer(block),
            pyarrow.csv.ReadOptions(column_names=names, block_size=len(block) + 1, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                quote_char=has_quotes and '"',
                newlines_in_values=has_line_breaks,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=forms, include_columns=list(forms), null_values=[self.blank], check_utf8=False
            ),
        )

    def columns_of(self, table: pa.Table) -> list[RawColumn]:
        return list(map(self._compact, self.forms, table.columns))

    def _compact(self, place: int, column: pa.ChunkedArray) -> RawColumn:
        block = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        if place in self.short_labels:
            return self.short_labels[place].encode(block)
        if place in self.whole:
            if (numbers := whole_numbers(block, self.blank)) is None:
                raise NotDecimalsError
            return Decimals(numbers, self.blank, has_points=False)
        if block.type == TEXT:
            return Cells(block)
        if block.type == LABELS:
            return Cells(block.dictionary, smallest_codes(block.indices.to_numpy(), len(block.dictionary)))
        values = block.to_numpy(zero_copy_only=False)
        if np.count_nonzero(np.isfinite(values)) + block.null_count < len(values):  # such as inf and nan
            raise NotDecimalsError
        return Decimals(values, self.blank, has_points=True)


class Pile:
    """One column's blocks so far. Decimals go straight to their place, so that they are not held twice."""

    def __init__(self, expected_rows: int) -> None:
        self._cells: list[Cells] = []
        self._room, self._values, self._rows = expected_rows, np.empty(0), 0
        self._latest: Decimals | None = None

    def add(self, block: RawColumn) -> None:
        if isinstance(block, Cells):
            self._cells.append(block)
            return
        start, self._rows, self._latest = self._rows, self._rows + len(block), block
        if self._rows > len(self._values):
            # pyarrow's pool reuses freed pages. NumPy asks the system for new ones, which are slow to fill.
            room = pa.allocate_buffer(8 * max(self._room, 3 * self._rows // 2))
            earlier, self._values = self._values[:start], np.frombuffer(room)
            self._values[:start] = earlier
        self._values[start : self._rows] = block.values

    def joined(self) -> RawColumn:
        """Lets go of the blocks."""
        cells, self._cells = self._cells, []
        return (
            _join(cells) if self._latest is None else replace(self._latest, values=self._values[: self._rows])
        )


def _join(cells: list[Cells]) -> Cells:
    texts = [block.texts for block in cells]
    places = [block.places for block in cells if block.places is not None]
    if not places:
        return Cells(pa.chunked_array(texts, TEXT))
    encoded = pa.concat_arrays(texts).dictionary_encode()
    moved = smallest_codes(encoded.indices.to_numpy(), len(encoded.dictionary))
    starts = np.cumsum([0, *map(len, texts)])
    parts = [
        looked_up(moved[start:end], part) for (start, end), part in zip(pairwise(starts), places, strict=True)
    ]
    return Cells(encoded.dictionary, np.concatenate(parts))


def _distinct_share(texts: pa.Array) -> float:
    """0 where too few are filled to tell."""
    filled = texts.filter(arrow.not_equal(texts, ""))
    return len(arrow.unique(filled)) / len(filled) if len(filled) >= max(200, len(texts) / 2) else 0
