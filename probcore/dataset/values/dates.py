"""Dates in their usual spellings, as days since 1970."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as arrow

from probcore.dataset.columns.ordering import MONTHS
from probcore.dataset.columns.spelling import MS_PER_DAY, as_days, is_whole, spell_date
from probcore.dataset.values.cells import excerpt, mask, matching, spread

# German, French and Spanish, a month to each comma.
_FOREIGN_MONTHS = (
    "januar janvier janv enero ene,februar février févr febrero,märz mär mrz mars marzo,avril avr abril abr,"
    "mai mayo,juni juin junio,juli juillet juil julio,août agosto ago,sept septembre septiembre,"
    "oktober okt octobre octubre,novembre noviembre,dezember dez décembre déc diciembre dic"
)
_MONTH_NUMBERS = {
    word: number
    for number, (month, foreign) in enumerate(zip(MONTHS, _FOREIGN_MONTHS.split(","), strict=True), 1)
    for word in (month.lower(), month[:3].lower(), *foreign.split())
}
_MONTH = "|".join(_MONTH_NUMBERS)
_DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    rf"(?P<a>[0-9]{{1,4}}|{_MONTH})(?:st|nd|rd|th)?(?P<joint>[-/. 年]|\. |)"
    rf"(?P<b>[0-9]{{1,4}}|{_MONTH})(?:st|nd|rd|th)?(?:(?:[-/. 月]|[.,] |)(?P<c>[0-9]{{1,4}})日?|月)?"
    r"(?:(?:t|,? +|:)(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2}(?:\.[0-9]+)?))?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt|[a-z]{1,2}[sd]?t|[-+][0-9]{2}:?(?:[0-9]{2})?)?)?"
)
_ISO = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9:.]{5,}Z?)?"
_QUARTER = "([12][0-9]{3})[-/ ]?[qQ][1-4]|[qQ][1-4][-/ ]([12][0-9]{3})"
_DECIMAL = re.compile(r"[0-9]+(\.[0-9]+)?|[0-9]{1,3}([. ][0-9]{3})+")
_SPREADSHEET_EPOCH = -25_569  # 1899-12-30


@dataclass(eq=False)
class Dates:
    """Days per text, NaN where it is no date. Remarks go on from "In column x, "."""

    values: np.ndarray
    remarks: list[str] = field(default_factory=list)
    # The order that the dates themselves show, if they are written like 31/01/2024.
    shown_order: str | None = None
    contrary: str = ""  # an example that can only be in the other order
    order: str | None = None  # the one that they were read in
    # A text such as 03/04/2021 that nothing in the column explains, and the order that it was read in.
    ambiguous: tuple[str, str] | None = None


def could_be_dates(texts: pa.Array) -> bool:
    sample = [text.lower() for text in _quarters_as_months(spread(texts, 40)).to_pylist()]
    return sum(map(_looks_like_date, sample)) >= max(1, len(sample) / 2)


def _looks_like_date(text: str) -> bool:
    return len(text) < 60 and not _DECIMAL.fullmatch(text) and re.fullmatch(_DATE, text) is not None


def _quarters_as_months(texts: pa.Array) -> pa.Array:
    if not matching(spread(texts), _QUARTER).any():
        return texts
    for quarter, month in enumerate(("01", "04", "07", "10"), 1):
        pattern = _QUARTER.replace("[1-4]", str(quarter))
        texts = arrow.replace_substring_regex(texts, f"^(?:{pattern})$", rf"\1\2-{month}")
    return texts


def parse_dates(texts: pa.Array, chosen: str | None = None, usual: str = "month first") -> Dates:
    """`chosen` is an order that was set; `usual` is the one to take when nothing tells."""
    if matching(spread(texts), _ISO).all():
        with suppress(pa.ArrowInvalid):
            return Dates(as_days(arrow.utf8_rtrim(texts, "Z").cast(pa.timestamp("us")).to_numpy()))
    found = arrow.extract_regex(arrow.utf8_lower(months := _quarters_as_months(texts)), f"^{_DATE}$")
    part = {field.name: values for field, values in zip(found.type, found.flatten(), strict=True)}
    (a, a_size), (b, b_size), (c, c_size) = (_field(part[name]) for name in "abc")
    a_word, b_word, no_third = a_size < 0, b_size < 0, c_size == 0
    joined = mask(arrow.not_equal(part["joint"], "")) | a_word | b_word
    dotted = mask(arrow.starts_with(part["joint"], "."))
    year = np.where(c_size == 2, c + np.where(c < 69, 2000, 1900), np.where(c_size == 4, c, np.nan))
    first = np.ones(len(texts))
    forms = [
        ((a_size == 4) & ~no_third & joined, (a, b, c)),
        ((a_size == 4) & no_third & joined & ~dotted & (b_size != 1), (a, b, first)),
        ((b_size == 4) & no_third & joined & ~dotted, (b, a, first)),
        (a_word & ~b_word, (year, a, b)),
        (b_word & ~a_word, (year, b, a)),
    ]
    dates = Dates(np.select([form for form, _ in forms], [_days(*ymd) for _, ymd in forms], np.nan))
    if months is not texts:
        example = _example(texts, dates, mask(arrow.not_equal(months, texts)))
        dates.remarks.append(f"a quarter is read as its first day in the calendar year, so {example}")
    # 1.2.10 is a version, where 01.02.10 is a date.
    is_version = dotted & (c_size == 2) & ((a_size == 1) | (b_size == 1))
    numeric = (a_size > 0) & (a_size <= 2) & (b_size > 0) & (b_size <= 2) & joined & ~is_version
    readings = {"day first": _days(year, b, a), "month first": _days(year, a, b)}
    _settle_order(dates, texts, readings, numeric, chosen, "day first" if dotted.any() else usual)
    if (short := (c_size == 2) & (a_size != 4) & ~np.isnan(dates.values)).any():
        dates.remarks.append(f"two-digit years run from 1969 to 2068, so {_example(texts, dates, short)}")
    if len(set(arrow.unique(part["zone"]).to_pylist()) - {None, ""}) > 1:
        dates.remarks.append("times are in several time zones, and are read as the clock showed them")
    dates.values += _time_of_day(part)
    return dates


def dates_from_numbers(values: np.ndarray, is_chosen: bool) -> Dates | None:
    """20240131, a spreadsheet's day numbers, or seconds since 1970."""
    known = values[np.isfinite(values)]
    if not len(known):
        return None
    low, high = known.min(), known.max()
    if low >= 1000_01_01 and high <= 2999_12_31 and is_whole(known):
        days = _days(values // 10_000, values // 100 % 100, values % 100)
        return (
            Dates(days, ["numbers such as 20240131 are read as dates"])
            if np.isfinite(days).sum() == len(known)
            else None
        )
    # Other programs count days from other years, so unless asked only recent dates are believed.
    if low >= 1 and (high <= 100_000 if is_chosen else low >= 10_000 and 33_000 <= high <= 55_000):
        return Dates(
            values + _SPREADSHEET_EPOCH, ["the numbers are read as a spreadsheet's dates: days since 1900"]
        )
    for unit, per_day in (("seconds", MS_PER_DAY / 1000), ("milliseconds", MS_PER_DAY)):
        if low / per_day >= 5000 and high / per_day <= 30_000:
            return Dates(values / per_day, [f"the numbers are read as dates: {unit} since 1970"])
    return None


def _settle_order(
    dates: Dates,
    texts: pa.Array,
    readings: dict[str, np.ndarray],
    numeric: np.ndarray,
    chosen: str | None,
    usual: str,
) -> None:
    fits = {order: numeric & ~np.isnan(days) for order, days in readings.items()}
    if not any(fit.any() for fit in fits.values()):
        return
    tied = fits["day first"].sum() == fits["month first"].sum()
    dates.shown_order = None if tied else max(fits, key=lambda order: fits[order].sum())
    order = dates.order = chosen or dates.shown_order or usual
    other = next(name for name in fits if name != order)
    dates.values[fits[order]] = readings[order][fits[order]]
    differ = fits[order] & (readings[order] != readings[other])
    if differ.any():
        dates.remarks.append(f"dates are read {order}, so {_example(texts, dates, differ)}")
        if tied and not chosen:
            dates.ambiguous = texts[int(differ.argmax())].as_py(), order
    if (contrary := fits[other] & ~fits[order]).any() and not chosen:
        dates.values[contrary] = readings[other][contrary]
        dates.contrary = _example(texts, dates, contrary)


def _example(texts: pa.Array, dates: Dates, among: np.ndarray) -> str:
    first = int(among.argmax())
    return f"{excerpt(texts[first].as_py())} is {spell_date(dates.values[first])}"


def _field(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """A part of each date as a number, and how many digits it has: 0 if absent, -1 if a month's name."""
    encoded = texts.fill_null("").dictionary_encode()
    words = encoded.dictionary.to_pylist()
    numbers = np.array([_MONTH_NUMBERS.get(word) or float(word or "nan") for word in words], float)
    sizes = np.array([-1 if word in _MONTH_NUMBERS else len(word) for word in words], np.int64)
    places = encoded.indices.to_numpy()
    return numbers[places], sizes[places]


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    valid = (year >= 1000) & (year <= 9999) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype("int64").astype("datetime64[M]")
    days = as_days(months) + day - 1
    return np.where(valid & (days < as_days(months + 1)), days, np.nan)


def _time_of_day(part: dict[str, pa.Array]) -> np.ndarray:
    hour, minute, second = (np.nan_to_num(_field(part[name])[0]) for name in ("hour", "minute", "second"))
    half = pd.Series(part["half"].fill_null(""), dtype=str)
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "pm"))
    valid = (hour <= 24) & (minute < 60) & (second < 61)
    return np.where(valid, (hour * 3600 + minute * 60 + second) / 86_400, np.nan)
