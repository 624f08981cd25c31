"""Every choice that turns a file into a Dataset, as one frozen, serialisable value."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Settings:
    counts: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The choices that differ from the defaults, as JSON values that `Settings(**...)` takes."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    @classmethod
    def from_dict(cls, choices: Mapping[str, Any]) -> Self:
        return cls(**choices)
