"""Short labels take a quicker way through the reader, and must come out as they were written."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import probcore as pc
from probcore.dataset.files import body
from probcore.dataset.files.short_labels import ShortLabels

NEAR_TWINS = ["", "\0", "a", "a\0", "\0a", "ab", "é", "男", "positive", "positives", "positive\0", "\0" * 8]


@pytest.mark.parametrize("seed", range(30))
def test_every_text_comes_back_whether_or_not_it_was_expected(seed):
    rng = np.random.default_rng(seed)
    texts = np.array([*NEAR_TWINS, *map(str, rng.integers(10**9, size=400))], object)
    expected = [*rng.choice(texts[: len(NEAR_TWINS)], 4), *map(str, rng.integers(10**6, size=150))]
    block = rng.choice([*texts, *expected], rng.choice([0, 1, 3000])).tolist()
    cells = ShortLabels(pa.array(expected).unique()).encode(pa.array(["skipped", *block])[1:])
    assert cells.texts.take(cells.places).to_pylist() == block


def test_labels_that_first_appear_late_or_only_in_the_footer_are_read_as_in_a_small_file(monkeypatch):
    rng = np.random.default_rng(0)
    early, late = rng.choice(["yes", "no", ""], 2000), rng.choice(["no", "NO ", "NA", "would not say"], 2000)
    lines = (f"{answer},{rng.integers(1, 6)}" for answer in [*early, *late])
    raw = "\r\n".join(["answer,rating", *lines, "Source: a survey,"]).encode()
    small = pc.read_csv(raw)
    for name, size in {"FIRST_BLOCK": 3000, "BLOCK": 2000, "MANY_ROWS": 1}.items():
        monkeypatch.setattr(body, name, size)
    blocks, encode = [], ShortLabels.encode
    monkeypatch.setattr(ShortLabels, "encode", lambda *given: blocks.append(given) or encode(*given))
    large = pc.read_csv(raw)
    assert len(blocks) > 20
    pd.testing.assert_frame_equal(large.frame, small.frame)
    assert large.notes == small.notes
