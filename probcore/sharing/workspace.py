"""A visitor's work as versioned JSON: reading choices, added columns, edited networks and pins.

It holds questions, not the table or its answers, so it opens on any file with the same columns.
"""

import json
from dataclasses import dataclass
from typing import Any, Self

import probcore as pc
from probcore.dataset import Settings
from probcore.errors import ProbcoreError
from probcore.memory import MB
from probcore.sharing.calls import TABLE, Call
from probcore.sharing.pins import Pin, Source
from probcore.sharing.sections import MOST_PINS

FORMAT, VERSION = "probcore workspace", 1
MOST_MB = 20


@dataclass(frozen=True)
class Workspace:
    source: Source
    pins: tuple[Pin, ...] = ()
    # How the current table follows from the file's.
    view: Call = TABLE
    networks: tuple["pc.BayesNet", ...] = ()

    def to_json(self) -> str:
        pins = [_pack_pin(pin) for pin in self.pins]
        work = {"source": _pack_source(self.source), "view": _pack(self.view), "pins": pins}
        networks = [network.to_dict() for network in self.networks]
        return json.dumps({"format": FORMAT, "version": VERSION, **work, "networks": networks})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        if len(text) > MOST_MB * MB:
            raise ProbcoreError(f"A workspace is at most {MOST_MB} MB, so this file is something else.")
        try:
            saved = json.loads(text)
            _check_heading(saved)
            pins = [_pin(p) for p in saved["pins"]]
            networks = [pc.BayesNet.from_dict(network) for network in saved["networks"]]
            return cls(_source(saved["source"]), tuple(pins), _call(saved["view"]), tuple(networks))
        except ProbcoreError:
            raise
        except json.JSONDecodeError as fault:
            raise ProbcoreError(
                f"This is not a probcore workspace: it stops being JSON at line {fault.lineno}, column "
                f"{fault.colno}. Open a file saved from the Report page."
            ) from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise ProbcoreError(
                "This is not a probcore workspace, or it is damaged. Open a file saved from the Report page."
            ) from None


def _check_heading(saved: Any) -> None:
    if saved["format"] != FORMAT or saved["version"] < 1:
        raise ValueError
    if saved["version"] > VERSION:
        raise ProbcoreError(
            f"This workspace has format version {saved['version']}, and this probcore reads version "
            f"{VERSION}. Upgrade probcore to open it."
        )
    if len(saved["pins"]) > MOST_PINS:
        raise ProbcoreError(
            f"A workspace holds at most {MOST_PINS} pins, and this has {len(saved['pins']):,}."
        )


def _pack(value: Any) -> Any:
    if isinstance(value, Call):
        return {"call": value.name, "args": _pack(value.args), "options": _pack(value.kwargs)["mapping"]}
    if isinstance(value, dict):
        return {"mapping": {key: _pack(item) for key, item in value.items()}}
    return [_pack(item) for item in value] if isinstance(value, list | tuple) else value


def _unpack(value: Any) -> Any:
    if isinstance(value, dict):
        return _call(value) if "call" in value else {k: _unpack(item) for k, item in value["mapping"].items()}
    return [_unpack(item) for item in value] if isinstance(value, list) else value


def _call(saved: Any) -> Call:
    return Call(str(saved["call"]), tuple(_unpack(saved["args"])), _unpack({"mapping": saved["options"]}))


def _pack_pin(pin: Pin) -> dict[str, Any]:
    chart = {"chart": _pack(pin.chart)} if pin.chart else {}
    return {"title": pin.title, "question": _pack(pin.call), **chart, "source": _pack_source(pin.source)}


def _pin(saved: Any) -> Pin:
    chart = _call(saved["chart"]) if "chart" in saved else None
    return Pin(str(saved["title"] or "Untitled"), _call(saved["question"]), _source(saved["source"]), chart)


def _pack_source(source: Source) -> dict[str, Any]:
    return vars(source) | {"settings": source.settings.to_dict()}


def _source(saved: Any) -> Source:
    settings = Settings.from_dict(saved["settings"])
    digest, example = (str(saved[key]) if saved[key] else None for key in ("digest", "example"))
    return Source(str(saved["name"]), digest, settings, example)
