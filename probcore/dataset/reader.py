"""A file or frame under some settings. A change of settings reads only the columns that it touches."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from probcore import phrases
from probcore.dataset.columns.column import Column
from probcore.dataset.columns.spelling import spell_date, spell_numbers
from probcore.dataset.files.formats import read_sheet
from probcore.dataset.files.limits import in_turn, require_room
from probcore.dataset.files.packed import File
from probcore.dataset.files.sheet import Outline, RawColumn
from probcore.dataset.frequencies import as_weights, blank_count_notes, find_counts
from probcore.dataset.inferences import Doubt, Inferences
from probcore.dataset.settings import Settings
from probcore.dataset.shaping import shape
from probcore.dataset.table import Dataset, require_columns
from probcore.dataset.totals import doubt_totals
from probcore.dataset.values.cells import Cells
from probcore.dataset.values.choices import ColumnChoices
from probcore.dataset.values.conventions import Conventions, find_conventions
from probcore.dataset.values.interpreting import Interpreted, interpret
from probcore.dataset.values.numbers import MARK_NAMES
from probcore.dataset.values.remarks import Remarks
from probcore.errors import ProbcoreError
from probcore.results import Progress

_LAYOUT_SETTINGS = ("sheet", "encoding", "separator", "header_line", "header_rows", "keep_footer")
_PARSING_SHARE = 0.6  # of the time, for the progress bar
_ROWS_WORTH_THREADS = 50_000
# Past this, two columns at once take too much working memory.
_MOST_ROWS_IN_THREADS = 2_000_000
# To compare and sort the spellings of a column that is read as labels, however many they are.
_BYTES_PER_LABEL = 200


@dataclass(frozen=True, eq=False)
class Reader:
    """A file or frame, and its columns as they were last read."""

    source: File | pd.DataFrame
    layout: tuple[Any, ...] = ()
    inferred: Inferences = field(default_factory=Inferences)
    columns: Mapping[str, Interpreted] = field(default_factory=dict)
    usual: Conventions = field(default_factory=Conventions)
    outline: Outline | None = None

    @property
    def file(self) -> File | None:
        return None if isinstance(self.source, pd.DataFrame) else self.source

    def read(self, settings: Settings, progress: Progress | None = None) -> Dataset:
        reader = self._under(settings, progress)
        columns = [read.column for name, read in reader.columns.items() if name != settings.counts]
        if not columns:
            raise ProbcoreError(
                f"{phrases.quoted(settings.counts)} is the only column, so there is nothing for it to count."
            )
        may_guess = settings.counts is None and settings.guess_counts and self.file is not None
        guess, is_plain = find_counts(columns) if may_guess else (None, False)
        if is_plain and not any(
            guess in choices for choices in (settings.kinds, settings.bins, settings.merges)
        ):
            return reader.read(replace(settings, counts=guess), progress)
        weights = None if settings.counts is None else _weights(reader.columns[settings.counts])
        data = Dataset.assemble(columns, weights, reader, settings)
        data.inferred = reader._inferences(data, guess)
        return shape(data, settings)

    def _under(self, settings: Settings, progress: Progress | None) -> "Reader":
        """This reader with its columns as `settings` want them, keeping those that already are."""
        layout = tuple(getattr(settings, name) for name in _LAYOUT_SETTINGS)
        known = self.columns if layout == self.layout else {}
        kept = {
            name: read for name, read in known.items() if read.choices == ColumnChoices.of(name, settings)
        }
        named = _columns_to_read(settings)
        if known and len(kept) == len(known):
            require_columns(named, known)
            return self
        if isinstance(self.source, pd.DataFrame):
            return Reader(self.source, layout, columns=_read_frame(self.source, settings, named))
        with in_turn(self.source.size):
            if known:
                require_columns(named, known)
                only = self.outline and self.outline.of(name for name in known if name not in kept)
                as_before = replace(settings, encoding=self.inferred.encoding)
                sheet = read_sheet(self.source.unpack(), as_before, _stage(progress, 0, _PARSING_SHARE), only)
                reader, names = self, list(known)
            else:
                sheet = read_sheet(self.source.unpack(), settings, _stage(progress, 0, _PARSING_SHARE))
                require_columns(named, names := list(sheet.columns))
                usual = find_conventions(sheet.columns, sheet.inferred.separator)
                reader = Reader(self.source, layout, sheet.inferred, usual=usual, outline=sheet.outline)
            columns = _interpret_all(
                sheet.columns, kept, settings, reader.usual, _stage(progress, _PARSING_SHARE, 1)
            )
            pa.default_memory_pool().release_unused()
        return replace(reader, columns={name: columns[name] for name in names})

    def _inferences(self, data: Dataset, guess: str | None) -> Inferences:
        notes, reads = list(self.inferred.notes), self.columns.values()
        if decimal := data.settings.decimal or self.usual.decimal:
            notes.append(f"The decimal mark is a {MARK_NAMES[decimal]}.")
        warnings: list[str] = []
        doubts = [doubt for read in reads for doubt in read.remarks.doubts]
        if data.settings.counts is not None:
            notes.append(
                f"{phrases.quoted(data.settings.counts)} is the count column, so "
                f"{phrases.counted(data.n_rows, 'row')} count as {phrases.counted(data.n, 'case')}."
            )
            notes += (warnings := blank_count_notes(self.columns[data.settings.counts].column))
        elif guess is not None:
            name = phrases.quoted(guess)
            notes.append(f"{name} may be a count column, but each row counts once until it is named as one.")
            question = f"Does {name} say how many cases each row stands for? For now, each row counts once."
            doubts.insert(0, Doubt(question, "counts", guess))
        if totals := doubt_totals(data):
            notes.append(totals[0])
            doubts.append(totals[1])
        return replace(
            self.inferred,
            decimal=decimal or ".",
            blanks={name: tuple(read.remarks.blanks) for name, read in self.columns.items()},
            date_orders={
                name: order for name, read in self.columns.items() if (order := read.remarks.date_order)
            },
            notes=tuple(notes),
            warnings=(
                *self.inferred.warnings,
                *warnings,
                *(text for read in reads for text in read.remarks.warnings),
            ),
            doubts=tuple(doubts),
        )


def _weights(read: Interpreted) -> np.ndarray:
    return as_weights(read.column, allow_blanks=True)


def _columns_to_read(settings: Settings) -> list[str]:
    """The columns of the file that `settings` cannot do without."""
    chosen = [*settings.blanks, *settings.kinds, *settings.date_orders, *settings.keep_spellings]
    return [
        *([] if settings.ignore_absent else chosen),
        *([] if settings.counts is None else [settings.counts]),
    ]


def _interpret_all(
    cells: dict[str, RawColumn],
    kept: Mapping[str, Interpreted],
    settings: Settings,
    usual: Conventions,
    progress: Progress,
) -> dict[str, Interpreted]:
    """Empties `cells` as it goes, so that a column's text and its codes are not held together for long."""
    names, rows, done = list(cells), len(next(iter(cells.values()))), dict(kept)

    for name in kept:
        cells.pop(name, None)

    def read(name: str, weights: np.ndarray | None) -> Interpreted:
        if rows > _MOST_ROWS_IN_THREADS:
            pa.default_memory_pool().release_unused()
        return interpret(name, cells.pop(name), ColumnChoices.of(name, settings), usual, weights)

    weights = None
    if settings.counts is not None:
        done[settings.counts] = done.get(settings.counts) or read(settings.counts, None)
        weights = _weights(done[settings.counts])
    waiting = [name for name in names if name not in done]
    chosen = [cells[name] for name in waiting if settings.kinds.get(name) == "label"]
    labels = [len(column.texts) for column in chosen if isinstance(column, Cells)]
    require_room(_BYTES_PER_LABEL * sum(sorted(labels)[-2:]) + _working_bytes(cells.values(), rows))
    with ThreadPoolExecutor(2) as pool:
        each: Callable[..., Any] = pool.map if _ROWS_WORTH_THREADS <= rows <= _MOST_ROWS_IN_THREADS else map
        for count, result in enumerate(each(partial(read, weights=weights), waiting), 1):
            done[result.column.name] = result
            progress(count / len(waiting))
    return done


def _working_bytes(columns: Iterable[RawColumn], rows: int) -> int:
    """To sort a column's values, now or when it is first binned. The file's text has gone by then."""
    values = max((len(column.texts) if isinstance(column, Cells) else rows for column in columns), default=0)
    return 16 * rows + 48 * values


def _read_frame(frame: pd.DataFrame, settings: Settings, named: list[str]) -> dict[str, Interpreted]:
    """A frame's columns as they stand, but for those with choices of their own, which are read as text."""
    plain, weighted = Dataset(frame), Dataset(frame, settings.counts)
    require_columns(named, plain.columns)
    columns = {}
    for name in plain.columns:
        choices = ColumnChoices.of(name, settings)
        if name == settings.counts:
            columns[name] = Interpreted(plain[name], choices, Remarks(name))
        elif choices != ColumnChoices(counts=settings.counts):
            usual = Conventions(decimal=".")
            columns[name] = interpret(name, _as_cells(plain[name]), choices, usual, weighted.weights)
        else:
            columns[name] = Interpreted(weighted[name], choices, Remarks(name))
    return columns


def _as_cells(column: Column) -> Cells:
    texts = column.distinct
    if column.is_numeric:
        values = texts.to_numpy(float)
        texts = spell_numbers(values) if column.kind == "number" else pd.Index(map(spell_date, values))
    return Cells(pa.array([*texts.tolist(), ""], pa.string()), column.places)


def _stage(progress: Progress | None, start: float, end: float) -> Progress:
    return lambda done: progress and progress(start + (end - start) * done)
