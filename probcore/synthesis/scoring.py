"""One scorecard for every generator, beside the best and the worst that could be expected."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.arguments import seeded
from probcore.dataset import Dataset, Table, as_dataset
from probcore.errors import ProbcoreError
from probcore.results import Progress, repeatable
from probcore.synthesis.generators import METHODS, generate
from probcore.synthesis.measures import Yardstick
from probcore.synthesis.source import Source, read_source

REAL, SHUFFLED = "Real rows", "Shuffled columns"
MEASURES = ("one-way distance", "two-way distance", "linked-pair distance", "told apart", "copied rows")
NOT_ANONYMOUS = (
    "Synthetic does not mean anonymous. These rows can repeat real ones, rare labels and extreme values, and "
    "can reveal what is true of a real person. Share them only where you could share the real table."
)
_HELD_OUT = 0.4
_LEAST_DRAWN = 2_000
# Shuffling must add this share to the real rows' distance before the links can be measured.
_NOTICEABLE = 0.1
_FEW_ROWS = 200


@dataclass(frozen=True)
class Scores:
    one_way: float
    # NaN where only one column varies.
    two_way: float
    told_apart: float
    copied: float
    # The two-way distance over just the pairs that go together in the real table; NaN if none does.
    linked: float


@dataclass(frozen=True, eq=False)
class Scorecard:
    real: Scores
    shuffled: Scores
    # By method. The summary speaks of the first.
    generators: dict[str, Scores]
    # By method, the pairs of columns whose tables are furthest off, beyond what chance gives.
    weakest: dict[str, list[tuple[str, str]]]
    notes: tuple[str, ...]
    # The pairs of columns that go together in the real table, and all pairs.
    pairs: tuple[int, int] = (0, 0)

    def links_kept(self, method: str) -> float:
        """How far the linked pairs' distance lies from shuffled columns (0) towards real rows (1), or NaN."""
        gap = self.shuffled.linked - self.real.linked
        if not gap > _NOTICEABLE * self.real.linked:
            return math.nan
        return min(max((self.shuffled.linked - self.generators[method].linked) / gap, 0.0), 1.0)

    @property
    def summary(self) -> str:
        method, scores = next(iter(self.generators.items()))
        title = METHODS[method] if method == "network" else METHODS[method][0].lower() + METHODS[method][1:]
        if math.isnan(scores.linked):
            links = f"This table shows no clear links between columns for the {title} to keep."
        elif math.isnan(kept := self.links_kept(method)):
            links = f"The links between columns are too faint to tell how well the {title} keeps them."
        else:
            linked, every = self.pairs
            links = f"Rows from the {title} keep about {kept:.0%} of how pairs of columns go together"
            links += f", in the {linked:,} of {every:,} pairs that clearly do." if linked < every else "."
        return (
            f"{links} A classifier tells its rows from real ones {scores.told_apart:.0%} of the time, where "
            f"guessing gets 50%. {self._copies(scores.copied)}"
        )

    def _copies(self, share: float) -> str:
        if not share:
            return "None is a copy of a row that it learned from."
        by_chance = phrases.percent(self.real.copied)
        return (
            f"{phrases.percent(share)} are copies of rows that it learned from, against {by_chance} by "
            "coincidence among real rows that it did not see."
        )

    def to_frame(self) -> pd.DataFrame:
        named = {METHODS[method]: scores for method, scores in self.generators.items()}
        rows = {REAL: self.real, **named, SHUFFLED: self.shuffled}
        return pd.DataFrame(
            [(name, s.one_way, s.two_way, s.linked, s.told_apart, s.copied) for name, s in rows.items()],
            columns=["rows", *MEASURES],
        )


@repeatable
def scorecard(
    data: Table,
    method: str = "network",
    seed: int = 0,
    columns: Sequence[str] | None = None,
    progress: Progress | None = None,
) -> Scorecard:
    """Train `method` on part of `data`, and compare its rows with the part held out."""
    data, rng = as_dataset(data), seeded(seed)
    source = read_source(data, columns, rng)
    held_out, training = np.split(source.values, [round(_HELD_OUT * source.values.shape[1])], axis=1)
    yardstick, size = Yardstick(training, held_out, source.numeric), training.shape[1]
    if not yardstick.varying:
        raise ProbcoreError("No column varies among the rows sampled, so there is nothing to score.")
    # Distances shrink with more rows, so every set is as large as the real one. Small sets are drawn again
    # and averaged, to take the luck out of the comparison.
    sets = -(-_LEAST_DRAWN // size)
    shuffled = [rng.permuted(training, axis=1) for _ in range(sets)]
    synthetic = np.split(generate(training, source.numeric, sets * size, method, rng, progress), sets, axis=1)

    def score(samples: list[np.ndarray], copies: np.ndarray) -> tuple[Scores, np.ndarray]:
        one_way, two_way = (
            np.mean(part, axis=0) for part in zip(*map(yardstick.distances, samples), strict=True)
        )
        pairs, linked = (
            float(d.mean()) if len(d) else math.nan for d in (two_way, two_way[yardstick.linked])
        )
        told_apart = yardstick.told_apart(samples[0], seed)
        return Scores(float(one_way.mean()), pairs, told_apart, yardstick.copied(copies), linked), two_way

    real, chance = score([training], held_out)
    scores, distances = score(synthetic, np.hstack(synthetic))
    excess = distances - 2 * chance
    worst = [yardstick.pairs[i] for i in np.argsort(-excess)[:3] if excess[i] > 0.02]
    weakest = [(source.names[a], source.names[b]) for a, b in worst]
    notes = _notes(data, source, size, weakest)
    unlinked, counts = (
        score(shuffled, np.hstack(shuffled))[0],
        (int(yardstick.linked.sum()), len(yardstick.pairs)),
    )
    return Scorecard(real, unlinked, {method: scores}, {method: weakest}, tuple(notes), counts)


@repeatable
def side_by_side(cards: Sequence[Scorecard]) -> Scorecard:
    """Scorecards of several generators, on the same columns and seed, as one."""
    if not cards or not all(isinstance(card, Scorecard) for card in cards):
        raise ProbcoreError("Give at least one scorecard.")
    if any(card.real.one_way != cards[0].real.one_way for card in cards):
        raise ProbcoreError(
            "These scorecards held out different rows. Use one table, seed and set of columns."
        )
    return replace(
        cards[0],
        generators={method: scores for card in cards for method, scores in card.generators.items()},
        weakest={method: pairs for card in cards for method, pairs in card.weakest.items()},
    )


def _notes(data: Dataset, source: Source, trained: int, weakest: list[tuple[str, str]]) -> Iterator[str]:
    yield NOT_ANONYMOUS
    used = source.values.shape[1]
    sample = f", from a sample of the table's {data.n:,}" if used < data.n else ""
    rough = " With so few rows the scores are rough." if used < _FEW_ROWS else ""
    split = f"learned from {trained:,} rows and {used - trained:,} were held out"
    yield f"To be scored, the generator {split}{sample}.{rough}"
    if weakest:
        pairs = (f"{phrases.quoted(a)} with {phrases.quoted(b)}" for a, b in weakest)
        yield f"Least like the real rows: {phrases.listed(pairs)}."
    fates = {
        "identifier": "Given made-up identifiers",
        "text": "Left blank, being free text",
        "constant": "Constant or empty, and kept so",
    }
    for kind, fate in fates.items():
        if names := [name for name in source.columns if data[name].kind == kind]:
            yield f"{fate}: {phrases.names(names)}."
    if left := [name for name in data.columns if name not in source.columns]:
        yield f"Left out, of {len(data.columns):,} columns: {phrases.names(left)}."
