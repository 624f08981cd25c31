"""What every result offers, so that it can be shown, exported, pinned and reproduced."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeVar, runtime_checkable

import pandas as pd

Function = TypeVar("Function", bound=Callable[..., Any])

# Long jobs take `progress` and call it with the share done, from 0 to 1.
Progress = Callable[[float], object]


@runtime_checkable
class Result(Protocol):
    @property
    def summary(self) -> str:
        """The answer in a plain sentence or two. Plain text, never markup."""

    @property
    def notes(self) -> Sequence[str]:
        """What was left out, assumed or approximated."""

    def to_frame(self) -> pd.DataFrame:
        """Every figure of the result, as a tidy table whose index means nothing."""


def repeatable(function: Function) -> Function:
    """Mark a public function that a saved workspace may name.

    It must give the same result for the same arguments, touch no file, and refuse work that is
    too large, because anyone who can upload a workspace chooses its arguments.
    """
    function.repeatable = True  # type: ignore[attr-defined]
    return function


def labelled_frame(labels: Mapping[str, Any], figures: Mapping[str, Any]) -> pd.DataFrame:
    """Users' columns beside our figures. A column that is itself called `count`, say, is not overwritten."""
    columns: dict[str, Any] = {}
    for name, values in labels.items():
        while name in figures or name in columns:
            name += " (column)"
        columns[name] = values
    return pd.DataFrame(columns | dict(figures))
