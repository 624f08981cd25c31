"""A column as the file has it: text."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as arrow

from probcore import phrases
from probcore.dataset.columns.ranking import looked_up, smallest_codes, tally_places

_MOST_QUOTED = 40
_MOST_FOR_PYTHON = 300


@dataclass(frozen=True, eq=False)
class Cells:
    """Row i holds texts[places[i]]. Deciding on `texts` is what makes reading fast.

    Texts may repeat. Where nearly all rows differ, there is a text per row and `places` is None.
    """

    texts: pa.Array | pa.ChunkedArray
    places: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.texts if self.places is None else self.places)

    @property
    def longest(self) -> int:
        return arrow.max(arrow.binary_length(self.texts)).as_py() or 0

    def tidied(self) -> "Cells":
        """In one piece, and without the spaces around each text."""
        return Cells(trimmed(whole(self.texts)), self.places)

    def per_row(self, per_text: np.ndarray) -> np.ndarray:
        return per_text if self.places is None else looked_up(per_text, self.places)

    def tally(self, weights: np.ndarray | None) -> np.ndarray:
        """The cases of each text."""
        if self.places is None:
            return np.broadcast_to(np.int64(1), len(self)) if weights is None else weights
        return tally_places(self.places, len(self.texts), weights)

    def at(self, rows: np.ndarray) -> pa.Array:
        """The texts of a few rows, without the spaces around them."""
        places = rows if self.places is None else self.places[rows]
        # Sliced first, because pyarrow joins all the chunks that it takes from.
        first = int(places.min()) if len(places) else 0
        return trimmed(whole(self.texts[first:].take(places - first)))

    def holding(self, text: str) -> np.ndarray:
        """The positions of the rows that hold just `text`."""
        found = mask(arrow.equal(trimmed(whole(self.texts)), text))
        return np.flatnonzero(self.per_row(found) if found.any() else [])

    def keep(self, rows: np.ndarray) -> "Cells":
        """The rows of a mask, and only their texts."""
        if self.places is None:
            return Cells(self.texts.filter(rows))
        places = self.places[rows]
        used = np.zeros(len(self.texts), bool)
        used[places] = True
        if used.all():
            return Cells(self.texts, places)
        return Cells(self.texts.filter(used), smallest_codes(np.cumsum(used) - used, len(used)).take(places))


def whole(texts: pa.Array | pa.ChunkedArray) -> pa.Array:
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def trimmed(texts: pa.Array) -> pa.Array:
    # Seen as signed, every byte of these spaces is at most 32. Numbers and identifiers have none.
    if np.frombuffer(texts.buffers()[2] or b"", np.int8).min(initial=127) > 32:
        return texts
    return arrow.utf8_trim(texts, " \t\r\n\0\x1a\xa0\u200b\u200e\u200f\u3000\ufeff")


def mask(flags: pa.Array) -> np.ndarray:
    return (flags.fill_null(False) if flags.null_count else flags).to_numpy(zero_copy_only=False)


def matching(texts: pa.Array, pattern: str) -> np.ndarray:
    """Which texts match in full. `pattern` must mean the same to Python and to RE2."""
    if len(texts) <= _MOST_FOR_PYTHON:  # pyarrow compiles its pattern on every call
        fits = re.compile(pattern, re.ASCII).fullmatch
        return np.array([fits(text) is not None for text in texts.to_pylist()], bool)
    return mask(arrow.match_substring_regex(texts, f"^(?:{pattern})$"))


def among(texts: pa.Array, options: list[str]) -> np.ndarray:
    return mask(arrow.is_in(texts, pa.array(options, texts.type)))


def dictionary_of(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The distinct texts, and each text's place among them."""
    if len(texts) > 100 * _MOST_FOR_PYTHON and _surely_differ(texts):
        return texts, np.arange(len(texts), dtype=np.uint32)
    encoded = texts.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _surely_differ(texts: pa.Array) -> bool:
    """For identifiers of one length, sorting a hash of each is several times faster than a hash table."""
    starts = np.frombuffer(texts.buffers()[1], np.int32)[texts.offset : texts.offset + len(texts) + 1]
    size = int(starts[1] - starts[0])
    if not 8 <= size <= 64 or (np.diff(starts) != size).any():
        return False
    hashes = np.zeros(len(texts), np.uint64)
    for at in (*range(0, size - 8, 8), size - 8):
        hashes ^= np.ndarray(len(texts), np.uint64, texts.buffers()[2], int(starts[0]) + at, (size,))
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
    hashes.sort()
    return bool((hashes[1:] != hashes[:-1]).all())


def spread(texts: pa.Array, most: int = 100) -> pa.Array:
    """Texts from all along the column, for a quick first look."""
    return texts if len(texts) <= most else texts.take(np.arange(most) * len(texts) // most)


def excerpt(text: str) -> str:
    line = " ".join(text.split())
    return phrases.quoted(line if len(line) <= _MOST_QUOTED else line[:_MOST_QUOTED] + "…")


def examples(texts: pa.Array) -> str:
    return phrases.listed(map(excerpt, arrow.unique(texts[:1000]).to_pylist()), 4)
