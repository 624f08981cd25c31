"""A pin with its answer, ready for a page or a report. It does not hold on to the table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd
import plotly.graph_objects as go

import probcore as pc
from probcore import phrases
from probcore.dataset import Dataset
from probcore.errors import ProbcoreError
from probcore.results import Progress, Result
from probcore.sharing.answers import Answers
from probcore.sharing.calls import TABLE, Call
from probcore.sharing.pins import Pin, Source
from probcore.sharing.printing import as_frame, as_text, words_of

MOST_PINS = 100
_NOT_DRAWN = "The pinned chart cannot be drawn from this file, so this is the default one."


@dataclass(frozen=True, eq=False)
class Section:
    pin: Pin
    summary: str
    notes: tuple[str, ...] = ()
    figure: go.Figure | None = None
    # None when the question was refused, and then `summary` says why.
    table: pd.DataFrame | None = None
    n_rows: int = 0
    # The sentence and picture of each item, when the result is a list such as Findings.
    items: tuple[tuple[str, go.Figure | None], ...] = ()
    # Set when `figure` is not the chart that was pinned.
    chart_note: str = ""

    @property
    def answered(self) -> bool:
        return self.table is not None

    def origin(self, data: Dataset) -> str:
        """A remark where this is not about `data` as it stands, or about only some of its rows."""
        source = self.pin.source
        if not self.pin.uses_table:
            return ""
        rows = f" Only rows where {source.settings.filter}." if source.settings.filter else ""
        if source.digest != data.digest:
            return f"From another file, {phrases.quoted(source.name)}.{rows}"
        return (
            f"Pinned under other reading choices.{rows}" if source.settings != data.settings else rows.strip()
        )


def section_of(pin: Pin, result: Result | pd.DataFrame, chart: go.Figure | None = None) -> Section:
    """`chart` takes the place of the result's default picture."""
    frame = as_frame(result)
    items = [item for item in result if isinstance(item, Result)] if isinstance(result, list) else []
    pictures = tuple((item.summary, pc.plots.figure(item)) for item in items)
    figure = pc.plots.figure(result) if chart is None else chart
    return Section(pin, *words_of(result), figure, as_text(frame), len(frame), pictures)


def findings_section(answers: Answers, view: Call = TABLE, outcome: str | None = None) -> Section:
    """Asked in the same two steps as on the Findings page, so that the two share one search."""
    overview = answers.describe(pc.dependence.dependence_map, view, outcome=outcome)
    pin = Pin("Findings", answers.describe(pc.dependence.findings_on, overview), Source.of(answers.data))
    try:
        return section_of(pin, answers.answer(pin.call))
    except ProbcoreError as refusal:
        return Section(pin, str(refusal))


def ask_again(pins: Iterable[Pin], data: Dataset, progress: Progress | None = None) -> list[Section]:
    """Each pin's question of this file, read as the pin read its own. One that fails is kept, with why."""
    pins, answers, sections = list(pins), Answers(data), []
    for pin in pins:
        try:
            if pin.uses_table and pin.source.settings != answers.data.settings:
                answers = Answers(data.with_settings(pin.source.settings))
            sections.append(_answered(replace(pin, source=Source.of(answers.data)), answers))
        except ProbcoreError as refusal:
            sections.append(Section(pin, f"Not answered. {refusal}"))
        if progress:
            progress(len(sections) / len(pins))
    return sections


def _answered(pin: Pin, answers: Answers) -> Section:
    result = answers.answer_saved(pin.call, (Result, pd.DataFrame))
    if pin.chart is None:
        return section_of(pin, result)
    try:
        chart = answers.answer_saved(replace(pin.chart, args=(pin.call, *pin.chart.args)), go.Figure)
    except ProbcoreError:
        return replace(section_of(pin, result), chart_note=_NOT_DRAWN)
    return section_of(pin, result, chart)
