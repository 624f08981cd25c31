"""Number columns that are tied by a formula, so that their link is no news."""

import re
from collections.abc import Sequence

import numpy as np

from probcore import phrases
from probcore.dataset import Dataset, row_sample
from probcore.dependence.search.weighted_sums import parts_of
from probcore.dependence.statistics.evidence import ratio

_ROWS, _FEWEST_ROWS = 1_000, 20
# A formula may miss by this share of its term's own spread, for rounding and small extras.
_SLACK = 0.1
_MOST_TERMS, _MOST_DECIMALS = 8, 7
_NEARLY_ALWAYS, _SOMETIMES = 0.995, 0.01
_SMALLEST_PART, _SHORTEST_NAME = 0.005, 4
_EXACT = 0.99
# An average over a day is only roughly midway between that day's low and high.
_MIDWAY_SLACK = 0.3


class Formulas:
    """Looks for sums, products and parts of a total among `columns`, on a sample of the rows."""

    def __init__(self, data: Dataset, columns: Sequence[str], seed: int) -> None:
        sample = row_sample(data, _ROWS, seed)
        rows = sample.complete([])
        self._names = [name for name in columns if data[name].kind == "number"]
        self._values = np.array([sample[name].values[rows] for name in self._names])
        self._weights = np.ones(rows.sum()) if sample.weights is None else sample.weights[rows].astype(float)
        self._ties: dict[frozenset[str], str] = {}
        # A score may also give points for each yes.
        flags = [name for name in columns if data[name].kind == "label" and len(data[name].distinct) == 2]
        marks = [np.array([0, 1, np.nan])[sample[name].places[rows]] for name in flags]
        self._terms, self._term_values = self._names + flags, np.array([*self._values, *marks])
        self._parts: dict[str, list[str]] = {}

    def tie(self, x: str, y: str) -> str:
        """A clause on the arithmetic that ties two columns; empty if none shows."""
        pair = frozenset((x, y))
        if pair not in self._ties:
            plain = (self._feeds(x, y) or self._feeds(y, x)) if pair <= set(self._names) else ""
            self._ties[pair] = plain or self._weighs_in(x, y) or self._weighs_in(y, x)
        return self._ties[pair]

    def binds(self, x: str, y: str, third: str) -> bool:
        """Whether two of the three are tied, or holding one fixed must link the other two."""
        if self.tie(x, y) or self.tie(x, third) or self.tie(y, third):
            return True
        if {x, y} & set(self._parts_of(third)):
            return True
        if not {x, y, third} <= set(self._names):
            return False
        values, weights = self._complete(x, y, third)
        if len(weights) < _FEWEST_ROWS:
            return False
        values = values[[self._names.index(name) for name in (x, y, third)]]
        positive = (values > 0).all(0)
        return (
            _is_capped(values[0] + values[1], values[2], weights)
            or _is_exact(values, weights)
            or (bool(positive.mean() > 0.9) and _is_exact(np.log(values[:, positive]), weights[positive]))
        )

    def _parts_of(self, whole: str) -> list[str]:
        if whole in self._names and whole not in self._parts:
            places = parts_of(self._names.index(whole), self._term_values, self._weights)
            self._parts[whole] = [self._terms[place] for place in places]
        return self._parts.get(whole, [])

    def _weighs_in(self, part: str, whole: str) -> str:
        if part not in (parts := self._parts_of(whole)):
            return ""
        others = np.isin(self._terms, [name for name in parts if name != part])
        # As in a plain sum, a lone column with both signs may be a difference worked out from the two.
        if _has_both_signs(self._term_values[others], self._weights).sum() == 1 == others.sum():
            return ""
        named = phrases.names(parts, _MOST_TERMS)
        return f"{phrases.quoted(whole)} is close to an average or a weighted sum of {named}"

    def _complete(self, *names: str) -> tuple[np.ndarray, np.ndarray]:
        """Every column's values, and the weights, in the rows that have all of `names`."""
        rows = ~np.isnan(self._values[[self._names.index(name) for name in names]]).any(0)
        return self._values.compress(rows, 1), self._weights[rows]

    def _feeds(self, part_name: str, whole_name: str) -> str:
        values, weights = self._complete(part_name, whole_name)
        if len(weights) < _FEWEST_ROWS:
            return ""
        places = [self._names.index(part_name), self._names.index(whole_name)]
        (part, whole), others = values[places], np.delete(values, places, axis=0)
        names = [phrases.quoted(name) for name in self._names if name not in (part_name, whole_name)]
        own, total = phrases.quoted(part_name), phrases.quoted(whole_name)
        if terms := _other_terms(part, whole, others, weights):
            return f"{total} is close to {' + '.join([own, *(names[term] for term in terms)])}"
        if (factor := _other_factor(part, whole, others, weights)) is not None:
            return f"{total} is nearly in proportion to {own} × {names[factor]}"
        if (end := _other_end(part, whole, others, weights)) is not None:
            return f"{total} lies about midway between {own} and {names[end]}"
        if _is_capped(part, whole, weights) or (
            _named_alike(part_name, whole_name) and _could_be_part(part, whole, weights)
        ):
            return f"{own} hardly ever exceeds {total}, as if it were a part of it"
        return ""


def _spread(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean distance from the mean, along the last axis."""
    shares = weights / weights.sum()
    return np.abs(values - (values @ shares)[..., None]) @ shares


def _has_both_signs(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (values < 0) @ weights > (1 - _NEARLY_ALWAYS) * weights.sum()


def _other_terms(part: np.ndarray, whole: np.ndarray, others: np.ndarray, weights: np.ndarray) -> list[int]:
    """Which of `others` make up the whole with the part, taken greedily; none if they do not."""
    others, shares = np.where(np.isnan(others), 0, others), weights / weights.sum()
    # A column with both signs is a difference worked out from the two, such as a change or a profit.
    unused = list(np.flatnonzero(~_has_both_signs(others, weights)))
    rest, slack, terms = whole - part, _SLACK * _spread(part, weights), list[int]()
    while (miss := np.abs(rest) @ shares) > slack:
        misses = np.abs(rest - others[unused]) @ shares
        if len(terms) == _MOST_TERMS or misses.min(initial=miss) >= miss:
            return []
        terms.append(int(unused.pop(misses.argmin())))
        rest = rest - others[terms[-1]]
    return terms


def _other_factor(part: np.ndarray, whole: np.ndarray, others: np.ndarray, weights: np.ndarray) -> int | None:
    """Which of `others` gives the whole when multiplied by the part and a constant."""
    positive = (part > 0) & (whole > 0)
    if positive.sum() < _FEWEST_ROWS:
        return None
    part, whole, others, weights = (
        part[positive],
        whole[positive],
        others.compress(positive, 1),
        weights[positive],
    )
    usable = np.flatnonzero((others > 0).all(1))
    factors, gap = np.log(others[usable]), np.log(whole) - np.log(part)
    slack = _SLACK * np.minimum(_spread(np.log(part), weights), _spread(factors, weights))
    fitting = usable[_spread(gap - factors, weights) < slack]
    # With the most decimals it is a rate worked out from the two, which leaves their own link real.
    if not len(fitting) or _decimals(others[fitting[0]]) > max(_decimals(part), _decimals(whole)):
        return None
    return int(fitting[0])


def _other_end(end: np.ndarray, middle: np.ndarray, others: np.ndarray, weights: np.ndarray) -> int | None:
    """Which of `others` is as far to one side of the middle as `end` is to the other."""
    shares, slack = weights / weights.sum(), _MIDWAY_SLACK * _spread(np.array([end, middle]), weights).min()
    beyond = np.where(np.isnan(others), middle, others) - middle
    between = (np.sign(beyond) * np.sign(end - middle) <= 0) @ shares >= _NEARLY_ALWAYS
    # The other end must account for most of the gap, which one that merely copies the middle does not.
    miss, gap = np.abs(beyond + end - middle) @ shares, np.abs(end - middle) @ shares
    return next(iter(np.flatnonzero(between & (miss < min(2 * slack, gap / 2))).tolist()), None)


def _decimals(values: np.ndarray) -> int:
    return sum(bool((values.round(places) != values).any()) for places in range(_MOST_DECIMALS))


def _stays_within(part: np.ndarray, total: np.ndarray, weights: np.ndarray) -> bool:
    within = (part >= 0) & ((part < total) | np.isclose(part, total, rtol=1e-6, atol=0))
    return bool(np.average(within, weights=weights) >= _NEARLY_ALWAYS)


def _is_capped(part: np.ndarray, total: np.ndarray, weights: np.ndarray) -> bool:
    """A smaller number also stays below. A part is sometimes the whole, and exceeds other rows' totals."""
    is_whole = np.isclose(part, total, rtol=1e-6, atol=0) & (total > 0)
    totals_exceeded = np.searchsorted(np.sort(total), part) / len(total)
    return (
        _stays_within(part, total, weights)
        and bool(np.average(is_whole, weights=weights) >= _SOMETIMES)
        and bool(np.average(totals_exceeded, weights=weights) >= _SOMETIMES)
    )


def _could_be_part(part: np.ndarray, total: np.ndarray, weights: np.ndarray) -> bool:
    if not _stays_within(part, total, weights) or part @ weights < _SMALLEST_PART * (total @ weights):
        return False
    return bool(np.cov(part, total, aweights=weights, ddof=0)[0, 1] > 0)


def _named_alike(x: str, y: str) -> bool:
    """As `sales` and `online_sales` are, or `paid_total` and `paid_interest`."""
    short, long = sorted((re.sub(r"total|[\W\d_]", "", name.lower()) for name in (x, y)), key=len)
    return len(short) >= _SHORTEST_NAME and short in long


def _is_exact(values: np.ndarray, weights: np.ndarray) -> bool:
    """Whether the first two lie on one line once the third is taken out."""
    values = ratio(values, np.abs(values).max(1, keepdims=True))
    (aa, ab, ac), (_, bb, bc), (*_, cc) = np.cov(values, aweights=weights, ddof=0)
    return bool((ab * cc - ac * bc) ** 2 > _EXACT**2 * (aa * cc - ac**2) * (bb * cc - bc**2))
