"""The four generators on Adult: how near their rows come, and how long they train."""

import time
from collections.abc import Iterator

import probcore as pc
from benchmarks.harness import REFERENCE_DATA, Row, within

ADULT = REFERENCE_DATA / "test_only" / "adult.csv"


def rows() -> Iterator[Row]:
    if not ADULT.exists():
        yield Row("synthetic rows on Adult", "not run: the reference data is absent")
        return
    adult = pc.read_csv(ADULT)
    for method, title in pc.synthesis.METHODS.items():
        start = time.perf_counter()
        card = pc.synthesis.scorecard(adult, method)
        yield within(
            f"{title}: train on 19,537 rows of Adult, draw and score", time.perf_counter() - start, 60
        )
        scores = card.generators[method]
        ratio, is_default = scores.two_way / card.shuffled.two_way, method == "network"
        yield Row(
            f"{title}: two-way distance",
            f"{scores.two_way:.4f} ({ratio:.2f} of shuffled); one-way {scores.one_way:.4f}, "
            f"told apart {scores.told_apart:.0%}, copied {scores.copied:.2%}",
            f"real rows {card.real.two_way:.4f}; shuffled columns {card.shuffled.two_way:.4f}",
            "at most half of shuffled" if is_default else "under shuffled",
            ratio <= 0.5 if is_default else ratio < 1,
        )
