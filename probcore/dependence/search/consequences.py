"""Third columns that may result from the pair, so that holding them fixed links the two by itself."""

import numpy as np

from probcore.dependence.search.copies import Copies
from probcore.dependence.search.examiner import Examiner
from probcore.dependence.search.roles import comes_first, is_kind, is_measured

# A third is cleared by going with only one of the pair, so even a slight sign of a link counts against it.
_SOME_LINK = 0.01


def may_result(examiner: Examiner, copies: Copies, p: np.ndarray) -> dict[str, np.ndarray]:
    """For reversals and for hidden links, with the axes third, X and Y. `p` holds every pair's p-value.

    The rows look the same whether a third column brings the pair about or results from it. So this goes by
    what kind of column it is, and takes a stated outcome to come after the others.
    """
    data, names, outcomes = examiner.data, examiner.columns, examiner.likely_outcomes()
    is_outcome = np.array([name in outcomes for name in names])
    is_recode = np.array([any({name, own} in copies.fixed for own in outcomes) for name in names])
    can_follow = np.array([not comes_first(data[name]) for name in names])
    kinds = np.array([is_kind(data[name]) for name in names])
    measured = np.array([is_measured(data[name]) for name in names])
    is_stated = np.array([name == examiner.outcome for name in names])
    always = (is_outcome | (is_recode & can_follow & ~kinds))[:, None, None]
    # With no outcome in the pair, nothing says that a number comes before the two.
    unplaced = measured[:, None, None] & ~(is_stated | is_stated[:, None])
    with_x, with_y = p[:, :, None] < _SOME_LINK, p[:, None, :] < _SOME_LINK
    with_both = can_follow[:, None, None] & with_x & with_y
    return {"reversal": always | unplaced, "hidden": always | with_both | (unplaced & (with_x | with_y))}
