"""What every format comes down to: named columns of text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as arrow

from probcore.dataset.column import smallest_codes
from probcore.dataset.inferences import Inferences
from probcore.dataset.values.cells import Cells


@dataclass(frozen=True, eq=False)
class Outline:
    """Where a text's columns and rows proved to be, so that a few columns can be read again alone."""

    places: Mapping[str, int]
    left_out: np.ndarray  # positions among the records

    def of(self, names: Iterable[str]) -> "Outline":
        return Outline({name: self.places[name] for name in names}, self.left_out)


@dataclass(eq=False)
class Sheet:
    columns: dict[str, Cells]
    inferred: Inferences
    outline: Outline | None = None


def as_cells(column: pa.ChunkedArray) -> Cells:
    """One block of a column, in as few bytes as it can be."""
    block = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if not pa.types.is_dictionary(block.type):
        return Cells(block)
    return Cells(block.dictionary, smallest_codes(block.indices.to_numpy(), len(block.dictionary)))


def join_blocks(blocks: list[Cells]) -> Cells:
    """Empties `blocks`, so that a table is not held twice."""
    texts = [block.texts for block in blocks]
    places = [block.places for block in blocks if block.places is not None]
    blocks.clear()
    if not places:
        return Cells(pa.chunked_array(texts, pa.string()))
    encoded = pa.concat_arrays(texts).dictionary_encode()
    moved = smallest_codes(encoded.indices.to_numpy(), len(encoded.dictionary))
    starts = np.cumsum([0, *map(len, texts)])
    parts = [moved[start:].take(part) for start, part in zip(starts, places, strict=False)]
    return Cells(encoded.dictionary, np.concatenate(parts))


def mostly_differ(texts: pa.Array | pa.ChunkedArray) -> bool:
    """Whether a column is better held as a text per row, judging by its first rows."""
    return len(texts) >= 200 and len(arrow.unique(texts)) > 0.8 * len(texts)


def longest(cells: Cells) -> int:
    return arrow.max(arrow.binary_length(cells.texts)).as_py() or 0
