"""Texts as sets of words. Scripts written without spaces give pairs of characters instead."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
# Python's \w leaves out the vowel signs of Indic scripts, which would cut their words apart.
_LETTER = f"(?:[^\\W\\d_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])"
_WORD = re.compile(f"{_LETTER}+|\\d+|[$£€¥%!?@\u2600-\u27bf\U0001f300-\U0001faff]")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_SHORT_NUMBER = 2


def words_in(text: str) -> list[str]:
    """Each word once, in lower case. A long number also gives its length, as it seldom recurs itself."""
    text = unicodedata.normalize("NFKC", text).casefold()
    words = _WORD.findall(text)
    words += [f"({len(word)}-digit number)" for word in words if word.isdigit() and len(word) > _SHORT_NUMBER]
    for run in _UNSPACED_RUN.findall(text):
        words += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
    return list(dict.fromkeys(words))


@dataclass(frozen=True, eq=False)
class Words:
    vocabulary: pd.Index
    # A row per text and a column per word, holding 1 where the text has the word.
    matrix: sparse.csr_array

    def among(self, vocabulary: pd.Index) -> sparse.csr_array:
        """The matrix with these words as its columns."""
        places = vocabulary.get_indexer(self.vocabulary)
        shared = np.flatnonzero(places >= 0)
        shape = len(self.vocabulary), len(vocabulary)
        return self.matrix @ sparse.csr_array((np.ones(len(shared)), (shared, places[shared])), shape)


def find_words(texts: Iterable[str]) -> Words:
    found = [words_in(text) for text in texts]
    places, vocabulary = pd.factorize(np.array(list(chain.from_iterable(found)), object), sort=True)
    starts = np.cumsum([0, *map(len, found)])
    matrix = sparse.csr_array((np.ones(len(places)), places, starts), (len(found), len(vocabulary)))
    return Words(pd.Index(vocabulary, dtype=str), matrix)
