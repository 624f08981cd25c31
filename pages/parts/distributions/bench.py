"""Where one family's sliders stand. Kept apart from the widgets, which come and go."""

import itertools
from dataclasses import dataclass, field

import streamlit as st

from pages.parts import set_choice
from probcore.distributions import Distribution
from probcore.distributions.observed import Observed
from probcore.distributions.stage import Stage, stage_for

_SERIALS = itertools.count()


@dataclass
class Bench:
    # The fit that the sliders started from. When that changes, they start again.
    origin: Distribution | None
    shown: Distribution
    stage: Stage
    shaded: tuple[float, float]
    # Part of each widget's key, so that a new bench gets new widgets.
    serial: int = field(default_factory=lambda: next(_SERIALS))


def set_up(
    shown: Distribution, origin: Distribution | None = None, observed: Observed | None = None
) -> Bench:
    stage = stage_for(shown, observed)
    bench = _benches()[shown.family.name] = Bench(origin, shown, stage, stage.snapped(*shown.interval(0.68)))
    return bench


def current_bench(default: Distribution, fitted: Distribution | None, observed: Observed | None) -> Bench:
    bench = _benches().get(default.family.name)
    return bench if bench and bench.origin == fitted else set_up(fitted or default, fitted, observed)


def open_in_sliders(shown: Distribution, column: str | None = None, observed: Observed | None = None) -> None:
    set_up(shown, None if column is None else shown, observed)
    set_choice("distributions_section", "Sliders")
    set_choice("distributions_family", shown.family.name)
    set_choice("distributions_start", column)


def _benches() -> dict[str, Bench]:
    return st.session_state.setdefault("distributions_benches", {})
