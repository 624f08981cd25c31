"""Encoding labels of up to eight bytes as the numbers that they are, in a third of pyarrow's time."""

import numpy as np
import pyarrow as pa

from probcore.dataset.values.cells import Cells

_WORD = 8
_MOST_LABELS = 200
_SLOT_BITS = 14
_SCATTER = np.uint64(0x9E3779B97F4A7C15)
# By a text's length, what covers the bytes after it. UTF-8 has no byte 0xFF, so no text looks padded.
_PADDING = np.frombuffer(b"".join(bytes(size).ljust(_WORD, b"\xff") for size in range(_WORD + 1)), np.uint64)


class ShortLabels:
    def __init__(self, texts: pa.Array) -> None:
        self._texts = texts
        words, fits = _words(texts)
        slots = _slots(words[fits])
        self._place_in = np.zeros(2**_SLOT_BITS, np.uint8)
        self._place_in[slots] = np.flatnonzero(fits)
        # An empty slot holds the bytes FF 00 00 …, which no text begins with.
        self._word_in = np.full(2**_SLOT_BITS, np.frombuffer(b"\xff".ljust(_WORD, b"\0"), np.uint64)[0])
        self._word_in[slots] = words[self._place_in[slots]]

    @classmethod
    def of(cls, opening: pa.Array) -> "ShortLabels | None":
        """None unless they are nearly all of a column's `opening`."""
        texts = opening.unique()
        labels = cls(texts) if len(texts) <= _MOST_LABELS else None
        return labels if labels and labels._look_up(opening)[1].mean() > 0.9 else None

    def encode(self, block: pa.Array) -> Cells:
        """Its texts are the opening's, used or not, and then those that were not recognised."""
        places, is_known = self._look_up(block)
        if is_known.all():
            return Cells(self._texts, places)
        rows = np.flatnonzero(~is_known)
        others = block.take(rows).dictionary_encode()
        texts = pa.concat_arrays([self._texts, others.dictionary])
        places = places.astype(np.min_scalar_type(len(texts)))
        places[rows] = len(self._texts) + others.indices.to_numpy()
        return Cells(texts, places)

    def _look_up(self, block: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        words, fits = _words(block)
        slots = _slots(words)
        return self._place_in.take(slots), fits & (self._word_in.take(slots) == words)


def _words(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Each text's first eight bytes as a number, and whether they are all of it."""
    _, offsets, letters = texts.buffers()
    ends = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset).astype(np.intp)
    lengths = ends[1:] - ends[:-1]
    padded = b"".join([letters or b"", bytes(_WORD)])
    words = np.ndarray(len(padded) - _WORD + 1, np.uint64, padded, strides=(1,)).take(ends[:-1])
    words |= _PADDING.take(lengths, mode="clip")
    return words, lengths <= _WORD


def _slots(words: np.ndarray) -> np.ndarray:
    slots = words * _SCATTER
    slots >>= np.uint64(64 - _SLOT_BITS)
    return slots.view(np.int64)
