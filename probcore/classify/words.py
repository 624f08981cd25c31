"""Texts as sets of words. Scripts written without spaces give pairs of characters instead."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Sized
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# Python's \w leaves out the vowel signs of Indic scripts, which would cut their words apart.
_LETTER = f"(?:[^\\W\\d_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])"
_WORD = re.compile(f"{_LETTER}+|\\d+|[$£€¥%!?@\u2600-\u27bf\U0001f300-\U0001faff]")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_SHORT_NUMBER = 2
_MOST_CHARACTERS = 10_000


def words_in(text: str) -> list[str]:
    """Each word once, in lower case. A long number also gives its length, as it seldom recurs itself."""
    text = unicodedata.normalize("NFKC", text[:_MOST_CHARACTERS]).casefold()
    words = _WORD.findall(text)
    words += [f"a {len(word)}-digit number" for word in words if word.isdigit() and len(word) > _SHORT_NUMBER]
    for run in _UNSPACED_RUN.findall(text):
        words += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
    return list(dict.fromkeys(words))


@dataclass(frozen=True, eq=False)
class Words:
    vocabulary: pd.Index
    # A row per text and a column per word, holding 1 where the text has the word.
    matrix: sparse.csr_array


def find_words(texts: Iterable[str]) -> Words:
    seen: dict[str, int] = {}
    matrix = _matrix(([seen.setdefault(word, len(seen)) for word in words_in(text)] for text in texts), seen)
    vocabulary, order = pd.Index(list(seen), dtype=str).sort_values(return_indexer=True)
    return Words(vocabulary, matrix[:, order])


def words_among(texts: Iterable[str], vocabulary: pd.Index) -> sparse.csr_array:
    """A row per text and a column per word of `vocabulary`."""
    known = {word: place for place, word in enumerate(vocabulary.tolist())}
    return _matrix(([known[word] for word in words_in(text) if word in known] for text in texts), known)


def _matrix(rows: Iterable[list[int]], columns: Sized) -> sparse.csr_array:
    places, ends = array("i"), array("q", [0])
    for row in rows:
        places.extend(row)
        ends.append(len(places))
    return sparse.csr_array((np.ones(len(places)), places, ends), (len(ends) - 1, len(columns)))
