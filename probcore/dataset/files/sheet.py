"""What every format comes down to: named columns of text."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as arrow

from probcore.dataset.column import smallest_codes
from probcore.dataset.inferences import Inferences
from probcore.dataset.values.cells import Cells


@dataclass(eq=False)
class Sheet:
    columns: dict[str, Cells]
    inferred: Inferences


@dataclass(eq=False)
class Gatherer:
    """Collects one column block by block, in as few bytes as it can."""

    texts: list[pa.Array] = field(default_factory=list)
    places: list[np.ndarray] = field(default_factory=list)

    def add(self, block: pa.ChunkedArray) -> None:
        if not pa.types.is_dictionary(block.type):
            self.texts += block.chunks
            return
        for chunk in block.chunks:
            self.texts.append(chunk.dictionary)
            self.places.append(smallest_codes(chunk.indices.to_numpy(), len(chunk.dictionary)))

    def finish(self) -> Cells:
        texts, places, self.texts, self.places = self.texts, self.places, [], []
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
