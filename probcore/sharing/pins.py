"""A question kept for the report, and the file that it was asked of."""

from dataclasses import dataclass
from typing import Self

from probcore.dataset import Dataset, Settings, example_name
from probcore.sharing.calls import Call


@dataclass(frozen=True)
class Source:
    """How to get a table again, without the table."""

    name: str
    digest: str | None
    settings: Settings
    example: str | None = None

    @classmethod
    def of(cls, data: Dataset) -> Self:
        return cls(data.name, data.digest, data.settings, example_name(data))


@dataclass(frozen=True)
class Pin:
    """The question rather than its answer, so that it can be asked again of next month's file."""

    title: str
    call: Call
    source: Source
    # A plot function and its arguments after the first, which is the answer. None is the default picture.
    chart: Call | None = None

    @property
    def uses_table(self) -> bool:
        """A chart can show a column beside an answer that needs no table."""
        return self.call.uses_table or (self.chart is not None and self.chart.uses_table)

    @property
    def key(self) -> tuple[str, Source | None]:
        return self.call.key, self.source if self.call.uses_table else None
