"""Calls as Python. Users' text reaches the code only through `repr`, so it stays text."""

import inspect
import math
from collections.abc import Mapping
from typing import Any

from probcore.dataset import Dataset, Settings
from probcore.sharing.calls import TABLE, Call, find_function


def snippet(call: Call, data: Dataset) -> str:
    """A few lines that print the result of `call` from the original file."""
    reading = [reading_line(repr(data.name), data.settings)] if call.uses_table else []
    return "\n".join(["import probcore as pc", "", *reading, *call_lines(call), "pc.sharing.show(result)"])


def reading_line(path: str, settings: Settings) -> str:
    choices = ", ".join(f"{name}={literal(value)}" for name, value in settings.to_dict().items())
    return f"data = pc.read_csv({path}{f', settings=pc.Settings({choices})' if choices else ''})"


def call_lines(call: Call) -> list[str]:
    """Statements that leave the answer in `result`, given the table in `data`."""
    variables, lines = {TABLE.key: "data"}, []
    for step in call.steps():
        if step.key not in variables:
            variables[step.key] = "result" if step.key == call.key else f"step{len(variables)}"
            lines.append(f"{variables[step.key]} = {_expression(step, variables)}")
    return lines or ["result = data"]


def literal(value: Any, variables: Mapping[str, str] | None = None) -> str:
    if isinstance(value, Call):
        return (variables or {})[value.key]
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {literal(item, variables)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(literal(item, variables) for item in value) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


def _expression(call: Call, variables: Mapping[str, str]) -> str:
    parameters = inspect.signature(find_function(call.name)).parameters
    arguments = [literal(value, variables) for value in call.args]
    for name, value in call.kwargs.items():
        text = literal(value, variables)
        arguments.append(f"{name}={text}" if name in parameters else f"**{{{name!r}: {text}}}")
    if next(iter(parameters), "") == "self" and call.args:
        return f"{arguments[0]}.{call.name.rpartition('.')[2]}({', '.join(arguments[1:])})"
    return f"pc.{call.name}({', '.join(arguments)})"
