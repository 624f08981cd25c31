"""What a column's name says about its contents, and names made distinct."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from probcore import phrases


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_KEYS = _words("id uuid guid key ref reference serial ssn isbn phone telephone mobile email rownames 编号")
_SUBJECTS = _words(
    "customer client patient subject user person participant respondent student employee member household "
    "account invoice order ticket transaction session visitor device policy machine family"
)
_CODES = _words(
    "code zip zipcode postcode postal plz fips sku store shop branch site region district state county "
    "country province city ward zone department dept division team school hospital clinic centre center "
    "class pclass type category cat group cluster segment status sex gender race ethnicity religion "
    "occupation industry brand product channel vendor supplier batch block plot treatment arm "
    "precinct borough municipality prefecture canton parish tract sector depot office "
    "species colour color label variant cohort station route warehouse plant location firm company"
)
_NUMBERED = _words("no nr num number nbr")
_AMOUNTS = _words(
    "n num count total sum mean avg average per pct percent rate amount size years days months hours "
    "time age distance price cost sales income spend mpg in by of at on to with since from"
)
_TIMES = _words(
    "x t time date day week month quarter year period step hour minute second age trial round wave"
)
_DATES = _words("date datum fecha dob birthdate timestamp datetime 日期")
_MONEY = _words(
    "price cost amount fee fare sales revenue income salary pay spend value gain loss balance total"
)
# Capitals, a Latin word or a word of another script, with any digits after it; or digits alone.
_WORD = re.compile(r"(?:[A-Z]+(?![a-zß-öø-ɏ])|[A-Z]?[a-zÀ-ÖØ-öø-ɏ]+|[^\W\d_A-Za-z]+)\d*|\d+")


@dataclass(frozen=True)
class Hints:
    key: bool  # order_id: it picks out one thing
    subject: bool  # patient: a thing that may have several rows
    code: bool  # store, or either of the above: its numbers are names
    time: bool
    date: bool
    money: bool
    age: bool


def words_in(name: str) -> list[str]:
    """In lower case, however they are joined: "userID" and "user_id" are the same two words."""
    return [word.lower() for word in _WORD.findall(name)]


def hints(name: str) -> Hints:
    words = words_in(re.sub(r"\d", " ", name)) or [""]
    last, before = words[-1], words[-2] if len(words) > 1 else ""
    noun = before if last in _NUMBERED else last
    is_amount = last not in ("id", "code") and not _AMOUNTS.isdisjoint(words[:-1])
    joined_id = last.endswith("id") and last[:-2] in _SUBJECTS | _CODES
    key = not is_amount and (noun in _KEYS or joined_id or words[0] == "id")
    subject = not is_amount and (
        noun in _SUBJECTS or (key and (before in _SUBJECTS or last[:-2] in _SUBJECTS))
    )
    return Hints(
        key=key,
        subject=subject,
        code=key or subject or (noun in _CODES and not is_amount),
        time=not _TIMES.isdisjoint(words),
        date=not _DATES.isdisjoint(words),
        money=not _MONEY.isdisjoint(words),
        age="age" in words,
    )


def distinct_names(typed: Sequence[str]) -> tuple[list[str], list[str]]:
    """A name of its own for every column, and notes on those that changed. No typed name is displaced."""
    taken, seen, names, changes = set(typed), dict[str, int](), [], []
    for place, name in enumerate(typed, 1):
        if name and name not in seen:
            seen[name] = 1
            names.append(name)
            continue
        new = name or f"column {place}"
        stem = new
        while new in taken:
            seen[stem] = seen.get(stem, 1) + 1
            new = f"{stem} ({seen[stem]})"
        taken.add(new)
        names.append(new)
        old = f"a repeated {phrases.quoted(name)}" if name else "a column without a name"
        changes.append(f"{old} is now {phrases.quoted(new)}")
    return names, [f"Every column needs its own name: {phrases.listed(changes)}."] if changes else []
