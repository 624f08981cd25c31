"""What reading a file decided, and what it could not decide."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from probcore.dataset.settings import Settings


@dataclass(frozen=True)
class Doubt:
    """A question for the user. Until it is answered, the table is read as if the answer were no."""

    question: str
    setting: str
    value: Any
    column: str | None = None

    def accepted(self, settings: Settings) -> Settings:
        """`settings`, changed as a yes would have them."""
        if self.column is None:
            return replace(settings, **{self.setting: self.value})
        return settings.choose(self.setting, self.column, self.value)


@dataclass(frozen=True)
class Inferences:
    """The choices in force, whether inferred or set. Those that do not apply to the format are None."""

    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str = "."
    header_line: int | None = None
    header_rows: int | None = None
    # Every column of the file, with the markers that were read as blank in it.
    blanks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # For the columns with dates such as 03/04/2021.
    date_orders: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    # The notes on data that was left out or could not be read.
    warnings: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
