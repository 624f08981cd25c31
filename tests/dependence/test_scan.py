import numpy as np
import pandas as pd
import pytest
from scipy import stats

import probcore as pc
from probcore.dataset.pair_counts import count_level_pairs
from tests.dependence.tables import labels, mixed_table


def test_bit_sets_count_what_indicators_count():
    rng, sizes = np.random.default_rng(0), [2, 1, 5, 3]
    codes = [
        rng.integers(size + blanks, size=1001).astype(np.uint8)
        for size, blanks in zip(sizes, [0, 0, 1, 0], strict=True)
    ]
    indicators = (
        np.hstack([column[:, None] == np.arange(size) for column, size in zip(codes, sizes, strict=True)]) * 1
    )
    assert (count_level_pairs(codes, sizes) == indicators.T @ indicators).all()


@pytest.mark.parametrize("variant", ["rows", "counts", "dated"])
def test_every_pair_has_the_figures_of_its_own_test(variant):
    rng = np.random.default_rng(0)
    frame = mixed_table(3).assign(
        other=labels(rng.integers(3, size=400)), town=[f"t{i}" for i in rng.zipf(1.2, 400) % 99]
    )
    if variant == "dated":
        walks = rng.normal(size=(2, 400)).cumsum(1)
        frame = frame.assign(date=pd.date_range("2020-01-01", periods=400), up=walks[0], down=walks[1])
    data = (
        pc.Dataset(frame.assign(n=rng.integers(0, 5, 400)), "n") if variant == "counts" else pc.Dataset(frame)
    )
    scan, names = pc.dependence_scan(data), ["p_value", "effect", "effect_low", "effect_high", "n"]
    assert len(scan) == len(data.columns) * (len(data.columns) - 1) // 2
    for pair in scan.itertuples():
        test = pc.independence(data, pair.x, pair.y)
        assert [getattr(pair, n) for n in names] == pytest.approx(
            [getattr(test, n) for n in names], rel=1e-6
        ), pair
    assert scan["q_value"].to_numpy() == pytest.approx(stats.false_discovery_control(scan["p_value"]))
    assert ((scan["verdict"] == "dependent") == (scan["q_value"] < 0.05)).all()


def test_one_column_gives_an_empty_scan():
    scan = pc.dependence_scan(pd.DataFrame({"x": list("abab")}))
    assert scan.empty
    assert {"x", "y", "effect", "p_value", "q_value", "verdict"} <= set(scan.columns)


def test_a_scan_has_a_map_whose_points_name_their_pairs():
    scan = pc.dependence_scan(pc.dataset.read_example("titanic"))
    assert sorted(pc.plots.figure(scan).data[-1].customdata) == list(scan.index)
