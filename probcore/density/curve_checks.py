"""Two ways to judge a curve: its bands against held-out rows, and other curves that would do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.density.pairs import Pairs
from probcore.intervals import wilson
from probcore.results import labelled_frame


@dataclass(frozen=True, eq=False)
class Coverage:
    """`inside` of `n` held-out rows fell in the band of each level. Errors are root mean squares."""

    levels: Sequence[float]
    inside: Sequence[int]
    n: int
    error: float
    error_of_average: float

    @property
    def share(self) -> float:
        """Of the widest band."""
        return self.inside[-1] / self.n

    @property
    def summary(self) -> str:
        low, high = wilson(self.inside[-1], self.n)
        level = self.levels[-1]
        verdict = (
            "so it looks too narrow"
            if high < level
            else "so it looks too wide"
            if low > level
            else "in line with its claim"
        )
        return (
            f"The {level:.0%} band held {self.inside[-1]:,} of {self.n:,} rows kept out of the fit "
            f"({phrases.percent(self.share)}), {verdict}."
        )

    @property
    def notes(self) -> list[str]:
        return [
            f"On those rows the curve's typical error is {phrases.number(self.error)}, against "
            f"{phrases.number(self.error_of_average)} for the plain average.",
            "The rows were held out at random, so this checks filling in between rows, not forecasting.",
        ]

    def to_frame(self) -> pd.DataFrame:
        low, high = wilson(self.inside, self.n)
        frame = pd.DataFrame({"band": self.levels, "inside": self.inside, "held out": self.n})
        return frame.assign(share=frame["inside"] / self.n, low=low, high=high)


@dataclass(frozen=True, eq=False)
class Draws:
    pairs: Pairs
    grid: np.ndarray
    curves: np.ndarray  # [draw, x]
    prior: bool
    notes: Sequence[str] = ()

    @property
    def summary(self) -> str:
        curves = phrases.counted(len(self.curves), "curve")
        if self.prior:
            return (
                f"{curves} of the kind that the tuned kernel allows, before they are made to follow the rows."
            )
        return f"{curves} that could lie behind the rows. Where draws part, the data says little."

    def to_frame(self) -> pd.DataFrame:
        return labelled_frame(
            {self.pairs.x_name: self.pairs.x_shown(self.grid)},
            {f"draw {at + 1}": curve for at, curve in enumerate(self.curves)},
        )
