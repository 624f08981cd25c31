"""Calls as Python. Users' text reaches the code only through `repr`, so it stays text."""

import inspect
import math
from collections.abc import Mapping, Sequence
from typing import Any

from probcore.sharing.calls import TABLE, Call, find_function
from probcore.sharing.pins import Pin, Source


def snippet(pin: Pin) -> str:
    """A few lines that print the pinned result from the original file."""
    reading = [_reading_line(pin.source, repr(pin.source.name))] if pin.call.uses_table else []
    return "\n".join(
        ["import probcore as pc", "", *reading, *_call_lines(pin.call), "pc.sharing.show(result)"]
    )


def script(pins: Sequence[Pin]) -> str:
    """A program that prints every pinned result. Its arguments replace the files, in order."""
    files = {pin.source.digest: pin.source for pin in pins if pin.call.uses_table and not pin.source.example}
    lines = [
        '"""Prints every figure of a probcore report. Name files as arguments to use those instead."""',
        "",
    ]
    lines += ["import sys", "", "import probcore as pc", ""]
    lines += [
        f"FILES = {[source.name for source in files.values()]!r}",
        "FILES[: len(sys.argv) - 1] = sys.argv[1:]",
    ]
    loaded = None
    for pin in pins:
        lines += ["", f"print({chr(10) + '## ' + pin.title!r})"]
        if pin.call.uses_table and pin.source != loaded:
            loaded = pin.source
            path = "" if loaded.example else f"FILES[{list(files).index(loaded.digest)}]"
            lines.append(_reading_line(loaded, path))
        lines += [*_call_lines(pin.call), "pc.sharing.show(result)"]
    return "\n".join(lines) + "\n"


def _reading_line(source: Source, path: str) -> str:
    choices = ", ".join(f"{name}={_literal(value)}" for name, value in source.settings.to_dict().items())
    if source.example:
        changes = f".with_settings(pc.Settings({choices}))" if choices else ""
        return f"data = pc.dataset.read_example({source.example!r}){changes}"
    return f"data = pc.read_csv({path}{f', settings=pc.Settings({choices})' if choices else ''})"


def _call_lines(call: Call) -> list[str]:
    """Statements that leave the answer in `result`, given the table in `data`."""
    variables, lines = {TABLE.key: "data"}, []
    for step in call.steps():
        if step.key not in variables:
            variables[step.key] = "result" if step.key == call.key else f"step{len(variables)}"
            lines.append(f"{variables[step.key]} = {_expression(step, variables)}")
    return lines or ["result = data"]


def _literal(value: Any, variables: Mapping[str, str] | None = None) -> str:
    if isinstance(value, Call):
        return (variables or {})[value.key]
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_literal(item, variables)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_literal(item, variables) for item in value) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


def _expression(call: Call, variables: Mapping[str, str]) -> str:
    parameters = inspect.signature(find_function(call.name)).parameters
    arguments = [_literal(value, variables) for value in call.args]
    for name, value in call.kwargs.items():
        text = _literal(value, variables)
        arguments.append(f"{name}={text}" if name in parameters else f"**{{{name!r}: {text}}}")
    if next(iter(parameters), "") == "self" and call.args:
        return f"{arguments[0]}.{call.name.rpartition('.')[2]}({', '.join(arguments[1:])})"
    return f"pc.{call.name}({', '.join(arguments)})"
