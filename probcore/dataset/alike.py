"""Settings that read another file as a known table was read, however little that file shows by itself."""

from collections.abc import Sequence
from dataclasses import replace

from probcore.dataset.settings import Settings
from probcore.dataset.shaping import part_name
from probcore.dataset.table import Dataset
from probcore.dataset.values.blanks import MARKERS


def settings_like(data: Dataset, names: Sequence[str]) -> Settings:
    """Fixes the kinds, blank markers, date orders and merged levels of `names`, where the file has them."""
    old, alike = data.settings, Settings(guess_counts=False, ignore_absent=True)
    dates = [
        name for name, parts in old.date_parts.items() if any(part_name(name, p) in names for p in parts)
    ]
    for name in dict.fromkeys([*names, *dates]):
        if name not in data.inferred.blanks:  # a column of a frame, or one that was derived
            continue
        column = data[name]
        markers = [
            *data.inferred.blanks[name],
            *(marker for marker in MARKERS if marker not in column.levels),
        ]
        alike = alike.choose("blanks", name, list(dict.fromkeys(markers)))
        alike = alike.choose("date_orders", name, data.inferred.date_orders.get(name))
        if name in old.merges:
            alike = alike.choose("bins", name, old.bins.get(name)).choose("merges", name, old.merges[name])
        if name not in old.merges or name not in old.bins:
            alike = alike.choose("kinds", name, column.kind if column.is_numeric else "label")
        alike = alike.choose("keep_spellings", name, old.keep_spellings.get(name))
    return replace(alike, date_parts={name: old.date_parts[name] for name in dates})


def settings_as_typed(names: Sequence[str]) -> Settings:
    """For a CSV that a program wrote: every cell is a label, and only an empty cell is a blank."""
    return Settings(
        encoding="utf-8",
        separator=",",
        header_line=1,
        header_rows=1,
        keep_footer=True,
        guess_counts=False,
        kinds=dict.fromkeys(names, "label"),
        blanks=dict.fromkeys(names, ()),
        keep_spellings=dict.fromkeys(names, True),
    )
