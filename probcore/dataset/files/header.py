"""Where the table starts, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from string import ascii_lowercase

from probcore import phrases
from probcore.dataset.files.records import Record
from probcore.dataset.values.blanks import MARKERS, NO_VALUE_WORDS
from probcore.dataset.values.cells import excerpt

_MOST_TITLE_ROWS = 60
_MOST_JUDGED = 100
_NUMBER = re.compile(r"[-−+($€£¥ ]*[.,]?\d[\d.,' \xa0]*(e[-+]?\d+)?[ %€)-]*", re.IGNORECASE)
_DATE = re.compile(r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}-\d\d|\d\d?[- ]\w{3}[- ]\d{2,4})([T ].*)?")
_YEAR = re.compile(r"(19|20)\d\d")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[%°$€£].{0,3}|[kcmµ]?[gmls]|units?|years?|yrs?|days|min|ppm|usd|eur|\w+/\w+", re.I
)
_NO_VALUE = re.compile(NO_VALUE_WORDS)
_BLANKS = frozenset(["", *MARKERS])

Row = Sequence[str]


@dataclass(eq=False)
class Header:
    names: list[str]  # as typed; empty where there is no header
    line: int
    rows: int
    first_data: int  # a position among the records
    notes: list[str] = field(default_factory=list)


def shape_of(cell: str) -> str:
    return "date" if _DATE.fullmatch(cell) else "number" if _NUMBER.fullmatch(cell) else "word"


def find_header(sample: Sequence[Record], line: int | None, depth: int | None) -> Header:
    """`sample` has a record with something in it. A chosen `line` is the line of its first record, or 0."""
    rows = [record.texts for record in sample]
    places = [place for place, row in enumerate(rows) if any(row)]
    body = _Body([rows[place] for place in places])
    top = places[0] if line else _table_start(rows, places, body)
    if line == 0 or (line is None and depth is None and body.is_data(rows[top], strictly=True)):
        note = "The table has no header row, so its columns are numbered."
        return Header([], 0, 0, top, [*_title_note(sample[:top]), note])
    if line is None and depth is None and top > places[0] and _names_groups(rows[top - 1], rows[top]):
        top, depth = top - 1, 2
    if depth is None:
        depth = 1
        while depth < 3 and top + depth + 1 < len(rows) and body.extends_header(rows[top], rows[top + depth]):
            depth += 1
    names, note = _join(rows[top : top + depth], sample[top].line)
    return Header(names, sample[top].line, depth, top + depth, [*_title_note(sample[:top]), note])


class _Body:
    """What the columns look like further down, to tell names from values."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.width = Counter(
            len(row) for row in reversed(rows) if len(row) > 1 or rows[0] is row
        ).most_common(1)[0][0]
        self.width = max(self.width, Counter(map(len, rows)).most_common(1)[0][0])
        self.rows = [row for row in rows if _filled(row) > 1] or rows
        self.used = max(map(_filled, self.rows[len(self.rows) // 2 :][:50]))
        columns = list(zip_longest(*(row[:_MOST_JUDGED] for row in self.rows), fillvalue=""))
        self.tallies = [Counter(column) for column in columns]
        lower = [
            [cell for cell in column[max(1, len(column) // 3) :] if cell not in _BLANKS] for column in columns
        ]
        self.shapes = [_usual_shape(cells) for cells in lower]
        self.repeats = [len(cells) >= 4 and len(set(cells)) <= len(cells) / 2 for cells in lower]
        self.years = [any(_YEAR.fullmatch(cell) for cell in cells) for cells in lower]

    def votes(self, row: Row) -> Counter[str]:
        """How many cells look like names or like values, among numbers and dates and among labels."""
        votes: Counter[str] = Counter()
        # Where files were joined, the names come again, but only ever all together.
        copies = sum(other == row for other in self.rows)
        are_alone = copies <= len(self.rows) / 5 and all(
            t[c] == copies for t, c in zip(self.tallies, row, strict=False)
        )
        for place, cell in enumerate(row[: len(self.shapes)]):
            if cell in _BLANKS:
                continue
            if self.shapes[place] != "word":
                is_value = shape_of(cell) == self.shapes[place] or _NO_VALUE.fullmatch(cell)
                is_year = _YEAR.fullmatch(cell) and not self.years[place] and self._has_years(row)
                votes["value" if is_value and not is_year else "name"] += 1
            elif self.repeats[place]:
                votes["label" if self.tallies[place][cell] > 1 and not are_alone else "rare"] += 1
        return votes

    def is_data(self, row: Row, strictly: bool = False) -> bool:
        votes = self.votes(row)
        if not strictly:
            return votes["value"] + votes["label"] > votes["name"] + votes["rare"]
        if len(self.rows) == 1:
            return all(shape_of(cell) != "word" for cell in row if cell)
        if votes["name"] or (self._counts_up(row) and not any(map(self._counts_up, self.rows[-3:]))):
            return False
        if votes["value"]:
            return bool(row[0] or not self.rows[-1][0]) and votes["value"] + votes["label"] > votes["rare"]
        are_letters = all(len(cell) == 1 for cell in row) and "".join(row).lower() in ascii_lowercase
        return not are_letters and votes["label"] >= 2 and votes["label"] > 3 * votes["rare"]

    def is_names(self, row: Row) -> bool:
        votes = self.votes(row)
        return not votes["value"] and not votes["label"] and votes["name"] + votes["rare"] > 0

    def extends_header(self, names: Row, row: Row) -> bool:
        """Whether `row`, under `names`, holds units or more names."""
        votes, cells = self.votes(row), [cell for cell in row if cell not in _BLANKS]
        if not cells:
            return set(row) == {"", "-"} and not any(
                "-" in later for later in self.rows[2:] if later is not row
            )
        if votes["value"] or votes["label"]:
            return False
        if all(cell[0] in "([" and cell[-1] in ")]" for cell in cells):
            return all(cell[:1] not in ("(", "[") for cell in self.rows[-1] if cell)
        if votes["name"] >= 2 or (votes["name"] and any(_UNIT.fullmatch(cell) for cell in cells)):
            return True
        has_groups = len({name for name in names if name}) < len(set(cells)) - (not names[0])
        return has_groups and (votes["name"] > 0 or votes["rare"] >= 2)

    def _has_years(self, row: Row) -> bool:
        return all(_YEAR.fullmatch(cell) for cell in row if shape_of(cell) == "number")

    @staticmethod
    def _counts_up(row: Row) -> bool:
        """Whether its numbers rise in even steps, as numbered columns do."""
        numbers = [int(cell) for cell in row if cell.isdecimal() and len(cell) < 10]
        steps = {after - before for before, after in pairwise(numbers)}
        are_all = len(numbers) == sum(shape_of(cell) != "word" for cell in row)
        return (
            are_all and len(steps) == 1 and steps.pop() > 0 and (len(numbers) >= 3 or list(row) == ["0", "1"])
        )


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _usual_shape(cells: Sequence[str]) -> str:
    shapes = Counter(map(shape_of, cells[:40]))
    return next((shape for shape, count in shapes.items() if count >= 0.75 * shapes.total()), "word")


def _table_start(rows: Sequence[Row], places: Sequence[int], body: _Body) -> int:
    """The first row that is as wide as the table, unless a better header follows it before the data does."""

    def is_wide(row: Row) -> bool:
        if row[0].startswith("#") and (len(row) != body.width or _filled(row) < body.used):
            return False
        return _filled(row) > body.used / 2 or (not row[0] and _filled(row) == body.used - 1)

    wide = [place for place in places if is_wide(rows[place])] or list(places)
    top, data_rows = wide[0], 0
    if top > places[0] and body.is_data(rows[top], strictly=True) and len(rows[top - 1]) == len(rows[top]):
        # A header with most of its names missing is still the header.
        return top - 1 if _filled(rows[top - 1]) > 1 and body.is_names(rows[top - 1]) else top
    for place in wide[1:_MOST_TITLE_ROWS]:
        if _is_better_header(rows, top, place, body):
            top = place
        data_rows += body.is_data(rows[place]) and _filled(rows[place]) >= min(3, body.used)
        if data_rows > 2:
            break
    return top


def _is_better_header(rows: Sequence[Row], top: int, place: int, body: _Body) -> bool:
    """Whether the rows from `top` are details of the export, such as its author, above the real header."""
    old, new = rows[top], rows[place]
    gain, is_labelled = _filled(new) - _filled(old), old[0].endswith(":")
    is_wider = gain > 0 and len(old) < body.width - 1
    is_set_off = not any(rows[place - 1]) and (place > top + 2 or is_labelled or gain > (not old[0]))
    is_set_off |= not any(rows[place - 1]) and body.width == 1 and " " in old[0]
    follows_details = _filled(old) == 2 and (is_labelled or len(old) < len(new))
    if not (is_wider or is_set_off or follows_details) or not body.is_names(new) or new == old:
        return False
    return bool(body.votes(new)["name"]) or not any(map(body.is_data, rows[top:place]))


def _names_groups(above: Row, names: Row) -> bool:
    """Whether the sparse row above the names groups them, and is needed to tell them apart."""
    are_distinct = len(set(names)) == len(names) and all(names)
    return len(above) == len(names) and any(above[1:]) and not are_distinct


def _join(rows: Sequence[Row], line: int) -> tuple[list[str], str]:
    """One name per column from the header's rows, and a note that says how."""
    if len(rows) == 1:
        return list(rows[0]), f"The column names are on line {line:,}."
    width = max(map(len, rows))
    upper, lower = ([*row, *[""] * (width - len(row))] for row in rows[:2])
    start = f"The header takes {len(rows)} rows from line {line:,}"
    used = [place for place in range(width) if upper[place] or lower[place]]
    if len({upper[place] for place in used} - {""}) >= len(used) - (not upper[0]) and (
        upper[0] or len(used) > 2
    ):
        units = phrases.listed([excerpt(cell) for cell in lower if cell], 4) or "nothing"
        return upper, f"{start}. The names come from the first; what follows ({units}) is not data."
    if len({lower[place] or upper[place] for place in used}) == len(used):
        return [
            low or up for up, low in zip(upper, lower, strict=True)
        ], f"{start}. The names come from the second."
    names, group = [], ""
    for up, low in zip(upper, lower, strict=True):
        group = up or group
        names.append(f"{group} {low}".strip() if up or low else "")
    return names, f"{start}, and each name joins the two."


def _title_note(above: Sequence[Record]) -> list[str]:
    titles = [" ".join(record.texts) for record in above if any(record.texts)]
    if not titles:
        return []
    return [
        f"Left out {phrases.counted(len(titles), 'line')} above the table, beginning {excerpt(titles[0])}."
    ]
