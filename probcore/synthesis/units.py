"""What the three neural generators share: a unit per group of each column, and the optimiser."""

from collections.abc import Callable, Iterator

import numpy as np

from probcore.errors import ProbcoreError
from probcore.networks.learning.cases import Cases
from probcore.results import Progress

BATCH = 128
_MOST_UNITS = 1_200
# Up to this many units all steps are taken; a wider table takes fewer, in the same time.
_FULL_STEP_UNITS = 300
_MOST_PASSES = 400
_DRAWN_AT_ONCE = 2_000

Weights = list[np.ndarray]


class Units:
    """A case has exactly one unit on among those of each column."""

    def __init__(self, cases: Cases, rng: np.random.Generator) -> None:
        self.sizes, self.width, self._rng = np.array(cases.sizes), sum(cases.sizes), rng
        if self.width > _MOST_UNITS:
            raise ProbcoreError(
                f"These columns have {self.width:,} levels in all, and this generator takes {_MOST_UNITS:,}. "
                "Choose fewer columns, or use the Bayesian network."
            )
        self._starts = np.cumsum(self.sizes) - self.sizes
        self._on = np.array(cases.codes, np.int16).T + self._starts.astype(np.int16)
        # [unit, column]: multiplying by it sums each column's units.
        self.owners = np.repeat(np.eye(len(self.sizes), dtype=np.float32), self.sizes, axis=0)
        self.shares = (np.bincount(self._on.ravel(), minlength=self.width) / cases.rows).astype(np.float32)

    def batches(self, steps: int, progress: Progress) -> Iterator[tuple[float, np.ndarray]]:
        """The share of training done, and some real cases. A small table gets fewer steps."""
        steps = min(
            steps,
            steps * _FULL_STEP_UNITS // self.width,
            max(_MOST_PASSES * len(self._on) // BATCH, steps // 4),
        )
        for step in range(steps):
            progress(step / steps)
            yield step / steps, self._switched_on(self._on[self._rng.integers(len(self._on), size=BATCH)])

    def peaks(self, logits: np.ndarray) -> np.ndarray:
        """The largest logit of each unit's column."""
        return np.repeat(np.maximum.reduceat(logits, self._starts, axis=1), self.sizes, axis=1)

    def gumbel(self, rows: int) -> np.ndarray:
        """With this added, each column's largest logit is a draw from its softmax."""
        uniform = self._rng.random((rows, self.width), np.float32)
        return -np.log(-np.log(np.maximum(uniform, np.float32(1e-20))))

    def winners(self, logits: np.ndarray) -> np.ndarray:
        return (logits == self.peaks(logits)).astype(np.float32)

    def draw(self, n: int, logits_of: Callable[[int], np.ndarray]) -> np.ndarray:
        """`n` cases as codes, [column, case], given a way to get the logits of some number of cases."""
        codes = np.empty((len(self.sizes), n), np.uint8)
        for start in range(0, n, _DRAWN_AT_ONCE):
            rows = min(_DRAWN_AT_ONCE, n - start)
            columns = np.split(logits_of(rows) + self.gumbel(rows), self._starts[1:], axis=1)
            codes[:, start : start + rows] = [column.argmax(1) for column in columns]
        return codes

    def normal(self, *shape: int) -> np.ndarray:
        return self._rng.standard_normal(shape, np.float32)

    def _switched_on(self, on: np.ndarray) -> np.ndarray:
        cases = np.zeros((len(on), self.width), np.float32)
        np.put_along_axis(cases, on, 1, axis=1)
        return cases


class Adam:
    """Kingma and Ba (2015), a step at a time and in place. `average` smooths out the last steps' jitter."""

    def __init__(self, weights: Weights, rate: float, momentum: float = 0.9) -> None:
        self.weights, self.average = weights, [w.copy() for w in weights]
        self._rate, self._momentum, self._steps = rate, momentum, 0
        self._means, self._squares = ([np.zeros_like(w) for w in weights] for _ in range(2))

    def descend(self, gradients: Weights, pace: float = 1.0) -> None:
        self._steps += 1
        rate = pace * self._rate * (1 - 0.99**self._steps) ** 0.5 / (1 - self._momentum**self._steps)
        parts = zip(self.weights, self.average, self._means, self._squares, gradients, strict=True)
        for weight, average, mean, square, gradient in parts:
            # The small constants keep idle units out of the denormal range, where arithmetic crawls.
            mean += (1 - self._momentum) * (gradient + 1e-20 - mean)
            square += 0.01 * (gradient * gradient + 1e-16 - square)
            weight -= rate * mean / np.sqrt(square)
            average += min(1, 10 / self._steps) * (weight - average)
