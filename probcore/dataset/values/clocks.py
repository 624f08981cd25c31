"""Times of day and durations, such as 11:38:36 or 3:45, as numbers in the unit of their first part."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as arrow

from probcore.dataset.values.cells import excerpt, mask, matching, spread
from probcore.dataset.values.numbers import Numbers

_CLOCK = (
    r"(?P<first>[0-9]{1,3}):(?P<second>[0-5][0-9](?:\.[0-9]+)?)(?::(?P<third>[0-5][0-9](?:\.[0-9]+)?))?"
    r" ?(?P<half>[aApP][mM])?"
)


def could_be_clocks(texts: pa.Array) -> bool:
    return bool(matching(spread(texts), _CLOCK).mean() >= 0.5)


def parse_clocks(texts: pa.Array) -> Numbers | None:
    """None where times with two parts are among times with three, as they may be hours or minutes."""
    found = arrow.extract_regex(texts, f"^{_CLOCK}$")
    *digits, half = found.flatten()
    first, second, third = (
        arrow.if_else(arrow.equal(part, ""), None, part).cast(pa.float64()).to_numpy(zero_copy_only=False)
        for part in digits
    )
    has_half, is_late = (mask(arrow.ends_with(half, end, ignore_case=True)) for end in ("m", "pm"))
    has_seconds = ~np.isnan(third)
    if has_seconds.any() and (~np.isnan(first) & ~has_seconds & ~has_half).any():
        return None
    values = np.where(has_half, first % 12 + 12 * is_late, first) + second / 60 + np.nan_to_num(third) / 3600
    shown = int(np.argmax(values % 1 > 0))
    unit = "hours" if has_seconds.any() or has_half.any() else "decimals of their first part"
    remark = f"times are read as {unit}, so {excerpt(texts[shown].as_py())} is {values[shown]:.4g}"
    return Numbers(values, [remark], is_plain=False)
