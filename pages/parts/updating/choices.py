"""Picking levels and outcomes of the loaded table."""

import pandas as pd

import probcore as pc
from pages.parts import pick_one, remember
from probcore.distributions.groups.rows import MOST_GROUPS
from probcore.distributions.groups.sizes import size_column
from probcore.distributions.starters import likely_success

_AVERAGE = "(its average)"


def pick_level(label: str, levels: pd.Index, key: str, default: str | None = None) -> str:
    if not len(levels):
        raise pc.ProbcoreError("That column is all blank. Choose another.")
    return pick_one(label, list(levels[:MOST_GROUPS]), key, default)


def pick_success(data: pc.Dataset, outcome: str, key: str) -> str | None:
    """The level of `outcome` to count, or None to take its average."""
    column = data[outcome]
    if column.kind == "number":
        return None
    levels = column.levels
    default = likely_success(levels) if len(levels) else None
    if data[outcome].holds_numbers and len(levels) > 2:
        levels, default = levels.insert(0, _AVERAGE), _AVERAGE
    chosen = pick_level("Counting", levels, key, default)
    return None if chosen == _AVERAGE else chosen


def pick_outcome_and_group(data: pc.Dataset, start: tuple[str, str], key: str) -> tuple[str, str | None, str]:
    outcome = pick_one("Outcome", data.columns_of("label", "number"), f"{key}_outcome", start[0])
    success = pick_success(data, outcome, f"{key}_success")
    groups = [name for name in data.columns if name != outcome]
    return outcome, success, pick_one("Groups", groups, f"{key}_group", start[1])


def pick_size(data: pc.Dataset, outcome: str, group: str, key: str) -> str | None:
    sizes = [name for name in data.columns_of("number") if name not in (outcome, group)]
    likely = remember("updating_size", outcome, lambda: size_column(data, outcome))
    hint = "A size, such as a population or hours worked, so that large groups do not win for being large."
    return pick_one("Per", [None, *sizes], f"{key}_per_{outcome}", likely, help=hint)
