"""Deciding what a column is: amounts, codes, labels, identifiers, free text or a constant."""

from dataclasses import replace

import numpy as np
import pandas as pd

from probcore import phrases
from probcore.dataset.columns.column import Column, Kind
from probcore.dataset.columns.naming import hints
from probcore.dataset.columns.ordering import natural_order
from probcore.dataset.columns.ranking import looked_up, rank_values, smallest_codes
from probcore.dataset.columns.spelling import is_whole, spell_date, spell_numbers
from probcore.dataset.columns.unranked import Unranked, are_measurements

_MOST_SORTED = 20_000
_FEW = 20
_MANY = 50
_LEAST_GRADES = 8
_SERIAL = r"[A-Za-z]{0,8}[-_]?[0-9]{4,}|[0-9a-fA-F-]{16,}"


def from_floats(name: str, values: np.ndarray, weights: np.ndarray | None) -> Column:
    """`values` has a finite number or NaN for each row."""
    if are_measurements(values, may_be_codes=hints(name).code):
        return Unranked(name, values).weighted(weights)
    return number_column(name, *rank_values(values), weights)


def number_column(
    name: str, distinct: np.ndarray, places: np.ndarray, weights: np.ndarray | None, kind: Kind | None = None
) -> Column:
    """A column of numbers, unless they are clearly codes. `kind` overrules."""
    column = Column(name, "number", pd.Index(distinct, copy=False), places, True)
    reason = "" if kind or len(distinct) < 2 else _why_codes(column, weights)
    if kind == "number" or not (kind or reason or len(distinct) < 2):
        return column.weighted(weights)
    labelled = Column(name, "label", spell_numbers(distinct), places)
    labelled = replace(labelled, kind=kind or label_kind(labelled, weights))
    if reason and labelled.kind == "label":
        return replace(labelled, notes=(f"{phrases.quoted(name)} is read as labels, not amounts: {reason}.",))
    return labelled


def date_column(
    name: str, days: np.ndarray, places: np.ndarray, weights: np.ndarray | None, kind: Kind | None = None
) -> Column:
    if len(days) < 2 and kind != "date":
        return Column(name, "constant", pd.Index([spell_date(day) for day in days], dtype=str), places)
    return Column(name, "date", pd.Index(days, copy=False), places, True).weighted(weights)


def label_column(
    name: str, labels: pd.Index, places: np.ndarray, weights: np.ndarray | None, kind: Kind | None = None
) -> Column:
    """A column of distinct `labels`, put in their natural order. `kind` overrules."""
    column = Column(name, "label", labels, places)
    kind = kind or label_kind(column, weights)
    if len(labels) <= _MOST_SORTED:
        positions, ordered = natural_order(labels.tolist())
        order = np.array(positions, np.intp)
    elif kind == "label":
        order, ordered = labels.argsort(), False
    else:
        return replace(column, kind=kind)
    moved = np.full(len(labels) + 1, len(labels))
    moved[order] = np.arange(len(labels))
    places = looked_up(smallest_codes(moved, len(labels)), places)
    return Column(name, kind, labels.take(order), places, ordered and kind == "label")


def label_kind(column: Column, weights: np.ndarray | None) -> Kind:
    labels = column.distinct
    if len(labels) < 2:
        return "constant"
    if len(labels) < 5:
        return "label"
    hint = hints(column.name)
    if len(labels) <= _FEW and not hint.code and max(map(len, labels.tolist())) < 30:
        return "label"
    filled = ~column.blank
    cases = int(np.count_nonzero(filled) if weights is None else weights[filled].sum())
    sample = labels[:: len(labels) // 500 + 1]
    words = np.mean(sample.str.count(" ")) + 1
    # Chinese and Japanese put no spaces between words.
    is_prose = words >= 5 or np.mean(sample.str.count("[\u3040-\u9fff]")) >= 12
    if is_prose and (len(labels) > 0.5 * cases or (len(labels) > 4 * _MANY)):
        return "text"
    if len(labels) > (0 if hint.key else _FEW) and len(labels) > 0.9 * cases:
        return (
            "text"
            if words >= 3 and np.mean(sample.str.istitle()) < 0.2 and _is_lower(sample)
            else "identifier"
        )
    if hint.subject and len(labels) >= 10 and (len(labels) > _MANY or sample.str.contains("[0-9]").all()):
        return "identifier"
    if hint.key and len(labels) > _MANY:
        return "identifier"
    is_serial = len(labels) > max(2 * _MANY, cases / 50) and not hint.code and _are_serials(sample)
    return "identifier" if is_serial else "label"


def _is_lower(sample: pd.Index) -> bool:
    """Whether most go on in small letters, as sentences do and names do not."""
    return bool(np.mean(sample.str.contains(" [a-z]+ [a-z]")) > 0.5)


def _are_serials(sample: pd.Index) -> bool:
    return bool(sample.str.fullmatch(_SERIAL).all()) and sample.str.len().nunique() == 1


def may_be_either(name: str, distinct: np.ndarray) -> bool:
    """Whether only its name suggests codes, as school does, in a column that could hold small amounts."""
    hint = hints(name)
    is_small = len(distinct) >= 4 and distinct[0] >= 0 and distinct[-1] <= 100
    return bool(is_small and hint.code and not hint.key and not hint.subject and is_whole(distinct))


def _why_codes(column: Column, weights: np.ndarray | None) -> str:
    distinct = column.distinct.to_numpy(float)
    if len(distinct) == 2 and distinct.tolist() in ([0, 1], [1, 2]):
        return f"it holds only {phrases.listed(spell_numbers(distinct))}"
    if may_be_either(column.name, distinct) and _is_graded(column.tally(weights)):
        return ""
    if hints(column.name).code and distinct[0] >= -1 and is_whole(distinct):
        return "it holds whole numbers under a name that codes have"
    return ""


def _is_graded(tally: np.ndarray) -> bool:
    """Whether the cases rise to a peak and fall away by degrees. Neighbouring codes have no such likeness."""
    sizes = np.log(tally[tally > 0])
    if len(sizes) < _LEAST_GRADES or max(sizes[0], sizes[-1]) > sizes.max() - np.log(4):
        return False
    # Von Neumann's ratio, which is about 2 for sizes in no order.
    return bool(np.mean(np.diff(sizes) ** 2) < 0.75 * sizes.var(ddof=1))
