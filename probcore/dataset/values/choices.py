"""The part of the settings that one column's reading depends on."""

from collections.abc import Sequence
from dataclasses import dataclass

from probcore.dataset.settings import Kind, Settings
from probcore.dataset.values.blanks import MARKERS


@dataclass(frozen=True)
class ColumnChoices:
    kind: Kind | None = None
    blanks: Sequence[str] | None = None
    extra_blanks: Sequence[str] = ()
    decimal: str | None = None
    date_order: str | None = None
    keep_spellings: bool = False
    counts: str | None = None

    @classmethod
    def of(cls, name: str, settings: Settings) -> "ColumnChoices":
        if name == settings.counts:
            return cls("number", tuple(MARKERS), decimal=settings.decimal)
        return cls(
            settings.kinds.get(name),
            settings.blanks.get(name),
            settings.extra_blanks,
            settings.decimal,
            settings.date_orders.get(name),
            settings.keep_spellings.get(name, False),
            settings.counts,
        )
