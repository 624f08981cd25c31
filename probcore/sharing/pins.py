"""A question kept for the report, and the file that it was asked of."""

from dataclasses import dataclass
from functools import cache
from pathlib import PurePath
from typing import Self

from probcore.dataset import EXAMPLES, Dataset, Settings, read_example
from probcore.sharing.calls import Call


@dataclass(frozen=True)
class Source:
    """How to get a table again, without the table."""

    name: str
    digest: str | None
    settings: Settings

    @classmethod
    def of(cls, data: Dataset) -> Self:
        return cls(data.name, data.digest, data.settings)

    @property
    def example(self) -> str | None:
        """The built-in example that this is, if it is one, and not just a file of the same name."""
        stem = PurePath(self.name).stem
        return stem if stem in EXAMPLES and _example_digest(stem) == self.digest else None


@dataclass(frozen=True)
class Pin:
    """The question rather than its answer, so that it can be asked again of next month's file."""

    title: str
    call: Call
    source: Source

    @property
    def key(self) -> tuple[str, Source | None]:
        return self.call.key, self.source if self.call.uses_table else None


@cache
def _example_digest(name: str) -> str:
    return read_example(name).digest
