"""A result kept for the report."""

from dataclasses import dataclass

from probcore.dataset import Settings
from probcore.sharing.calls import Call


@dataclass(frozen=True)
class Pin:
    """The question rather than its answer, so that it can be asked again of next month's file."""

    title: str
    call: Call
    settings: Settings
    table_name: str
