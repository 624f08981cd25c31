"""Spellings that are one label, such as Yes and yes, and those that are not, such as AA and Aa."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as arrow

from probcore import phrases
from probcore.dataset.values.cells import excerpt, mask

_SHORT_ANSWERS = ({"y", "n"}, {"t", "f"}, {"m", "f"}, {"m", "w"}, {"j", "n"})
_SHORT_WORDS = {"no", "ok", "ja", "si", "sí", "on", "up", "mr", "ms", "dr"}
# Accents, Korean jamo and the voicing marks of kana.
_COMBINING = "[\u0300-\u036f\u0653-\u0655\u1100-\u11ff\u3099\u309a]"
_GENOTYPE = re.compile(r"(?:([a-z])\1){1,4}")


def composed(texts: pa.Array) -> pa.Array:
    """Accents as single characters, however they were typed."""
    loose = mask(arrow.string_is_ascii(texts)) == 0
    if loose.any():
        loose[loose] = mask(arrow.match_substring_regex(texts.filter(loose), _COMBINING))
    if not loose.any():
        return texts
    joined = [unicodedata.normalize("NFC", text) for text in texts.filter(loose).to_pylist()]
    return arrow.replace_with_mask(texts, pa.array(loose), pa.array(joined, texts.type))


def merge_spellings(labels: pa.Array, tally: Callable[[], np.ndarray]) -> tuple[np.ndarray, list[str]]:
    """For each label, the position of the commonest spelling of it; and remarks."""
    keys = labels if mask(arrow.string_is_ascii(labels)).all() else arrow.utf8_normalize(labels, "NFKD")
    keys = arrow.utf8_lower(keys)
    if mask(arrow.match_substring(keys, "  ")).any() or mask(arrow.ends_with(keys, ".")).any():
        keys = arrow.replace_substring_regex(
            arrow.replace_substring_regex(keys, "  +", " "), r"([a-z]{3})\.$", r"\1"
        )
    keys = keys.dictionary_encode()
    targets, key_places = np.arange(len(labels)), keys.indices.to_numpy()
    if len(keys.dictionary) == len(labels):
        return targets, []
    shared = np.flatnonzero(pd.Series(key_places).duplicated(keep=False))
    spelling = dict(zip(shared.tolist(), labels.take(shared).to_pylist(), strict=True))
    groups = defaultdict(list)
    for place, key in zip(spelling, keys.take(shared).to_pylist(), strict=True):
        groups[key].append(place)
    letters = {key for key in keys.dictionary[:100].to_pylist() if len(key) == 1}
    are_answers = any(letters <= answers for answers in _SHORT_ANSWERS)
    cases, merged, apart = tally(), [], []
    for key, places in groups.items():
        places.sort(key=lambda place: (-cases[place], spelling[place]))
        spellings = [spelling[place] for place in places]
        if _case_has_meaning(key, spellings, are_answers):
            apart.append(phrases.listed(map(excerpt, spellings), 4))
        else:
            targets[places] = places[0]
            merged.append(f"{phrases.listed(map(excerpt, spellings[1:]), 4)} as {excerpt(spellings[0])}")
    remarks = [f"other spellings count as the commonest: {_some(merged)}"] if merged else []
    return targets, remarks + (
        [f"letter case is kept, since it may carry meaning: {_some(apart)}"] if apart else []
    )


def _case_has_meaning(key: str, spellings: Sequence[str], are_answers: bool) -> bool:
    if key in _SHORT_WORDS:
        return False
    if len(key) == 1:
        return not are_answers
    if _GENOTYPE.fullmatch(key):
        return True
    if len(key) == 2:
        return not all(spelling.isupper() or spelling.islower() for spelling in spellings)
    is_code = key.isalnum() and any(map(str.isdigit, key))
    odd = [s for s in spellings if s not in (s.lower(), s.upper(), s.title(), s.capitalize())]
    return is_code and bool(odd)


def _some(cases: Sequence[str]) -> str:
    return "; ".join(cases[:3]) + (f"; and {len(cases) - 3:,} more" if len(cases) > 3 else "")
