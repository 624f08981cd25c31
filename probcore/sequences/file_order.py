"""Whether a table with no clock is a series at all, or only a list of separate cases."""

from probcore import phrases
from probcore.dataset import Table, as_dataset
from probcore.errors import ProbcoreError
from probcore.results import repeatable
from probcore.sequences.chain import MarkovChain
from probcore.sequences.memory_check import SURPRISE_LEVEL
from probcore.sequences.ordering import find_clock, follows_calendar, is_row_number


@repeatable
def file_order_doubt(data: Table, column: str) -> str | None:
    """Why not to read `column` down the file as a series: no clock, and no pattern to stand in for one."""
    data = as_dataset(data)
    # A lone column is a record of one thing, and its order is all that it has.
    is_lone = all(name == column or is_row_number(data[name]) for name in data.columns)
    if is_lone or find_clock(data)[0] or follows_calendar(data):
        return None
    try:
        chain = MarkovChain.fit(data, column, in_order=True)
    except ProbcoreError:
        return None  # the fit itself says what is wrong
    # Among the many columns of a list of cases, one or two follow the row before at the 5% level by luck.
    if chain.remembers and chain.next_on_current.p_value < SURPRISE_LEVEL:
        return None
    if chain.is_too_simple and chain.check().p_value < SURPRISE_LEVEL:
        return None
    return (
        f"No column says when each row happened, and {phrases.quoted(column)} shows no clear pattern from "
        "one row to the next. The rows look like separate cases, so there is nothing to forecast."
    )
