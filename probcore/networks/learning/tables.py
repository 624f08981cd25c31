"""From counts to a node's table."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Prior:
    """A Dirichlet prior: `cases` imagined in each row of a table, spread as `centre` is.

    Without a centre they follow the node's overall shares, so that a row with no data says what is usual.
    """

    cases: float = 1.0
    centre: np.ndarray | None = None

    def table(self, counts: np.ndarray) -> np.ndarray:
        """The posterior mean. Without imagined cases: maximum likelihood, and the centre in empty rows."""
        centre = self.centre
        if centre is None:
            overall = counts.reshape(-1, counts.shape[-1]).sum(0) + 1.0
            centre = overall / overall.sum()
        totals = counts.sum(-1, keepdims=True)
        imagined = self.cases or (totals < 1e-200).astype(float)
        return (counts + imagined * centre) / (totals + imagined)
