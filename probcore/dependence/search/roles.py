"""What part a column is likely to play, from its name and its kind."""

import re

from probcore.dataset import Column, Dataset
from probcore.dataset.columns.naming import hints, words_in
from probcore.dependence.statistics.variables import is_number
from probcore.dependence.ties.recognising import tells_time

_OUTCOME_NAME = re.compile(
    r"surviv|admit|outcome|result|success|recover|churn|attrition|fraud|default|died|death|target|response"
    r"|convert|^(y|class|label)$",
    re.IGNORECASE,
)
_MARGIN_NAME = re.compile(
    r"\b(se|sem|sd|stderr|stdev|stddev|std$|(std|standard) (err|error|dev|deviation)|moe|margin of error"
    r"|[lu]?ci(95)?|[lu]cl|conf (low|high)|(lower|upper) (bound|limit))\b"
)
# So few groups are each known by name, as cities are, and how they differ is news.
FEW_GROUPS = 12


def is_named_like_outcome(name: str) -> bool:
    return bool(_OUTCOME_NAME.search(name))


def is_margin(column: Column) -> bool:
    """A standard error or a confidence limit, which is worked out from another column and a group's size."""
    return is_number(column) and bool(_MARGIN_NAME.search(" ".join(words_in(column.name[:100]))))


def is_kind(column: Column) -> bool:
    """A label of several levels in no order, such as species or branch."""
    return column.kind == "label" and not column.ordered and len(column.distinct) > 2


def comes_first(column: Column) -> bool:
    """A time or an age, which is seldom the result of other columns."""
    return tells_time(column) or hints(column.name).age


def is_measured(column: Column) -> bool:
    """Any other number, which could be."""
    return is_number(column) and not comes_first(column)


def names_cases(data: Dataset, name: str) -> bool:
    """A label with under two cases to a value, such as an address. It goes with all that a case keeps."""
    column = data[name]
    if column.kind != "label" or len(column.distinct) <= FEW_GROUPS:
        return False
    return len(column.distinct) > column.tally(data.weights).sum() / 2
