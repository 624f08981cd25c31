"""A question as data: a public function and its arguments, which may be other questions.

One value is the cache key, the reproducing code and the saved form of a pinned result.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import ModuleType
from typing import Any

import probcore
from probcore import phrases
from probcore.errors import ProbcoreError


@dataclass(frozen=True, eq=False)
class Call:
    name: str
    args: tuple[Any, ...] = ()
    kwargs: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        text = json.dumps([self.name, self.args, self.kwargs], default=lambda call: {"\0": call.key})
        return hashlib.sha256(text.encode()).hexdigest()

    def steps(self) -> Iterator["Call"]:
        """Every call that this one needs, innermost first, and then itself."""
        inner: list[Call] = []
        replace_calls([self.args, self.kwargs], inner.append)
        for call in inner:
            yield from call.steps()
        yield self

    @property
    def uses_table(self) -> bool:
        return any(step.key == TABLE.key for step in self.steps())


TABLE = Call("table")


def replace_calls(value: Any, replace: Callable[[Call], Any]) -> Any:
    if isinstance(value, Call):
        return replace(value)
    if isinstance(value, Mapping):
        return {key: replace_calls(item, replace) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [replace_calls(item, replace) for item in value]
    return value


def find_function(name: str) -> Callable[..., Any]:
    """The repeatable function that `pc.<name>` is. Nothing else can be reached by name."""
    found: Any = probcore
    for part in name.split("."):
        is_package = isinstance(found, ModuleType)
        public = part in getattr(found, "__all__", ()) if is_package else not part.startswith("_")
        found = getattr(found, part, None) if public else None
    if getattr(found, "repeatable", False) is not True:
        raise ProbcoreError(f"{phrases.quoted(name)} is not a question that probcore can answer.")
    return found


@cache
def public_name(module: str, qualified_name: str) -> str:
    """The shortest spelling under `pc.` of a function or method defined in `module`."""
    packages = module.split(".")[1:]
    for depth in range(len(packages) + 1):
        name = ".".join([*packages[:depth], qualified_name])
        try:
            if find_function(name).__module__ == module:
                return name
        except ProbcoreError:
            continue
    raise TypeError(f"{module}.{qualified_name} must be @repeatable and listed in its package's stub.")
