"""The default generator: a Bayesian network learned on the groups, and sampled from parents to children."""

import numpy as np

from probcore.networks import BayesNet, Node
from probcore.networks.learning.cases import Cases
from probcore.networks.learning.rules import Rules
from probcore.networks.learning.structure import Search, families_of, working_cases
from probcore.networks.learning.tables import Prior
from probcore.networks.sampling import sample_codes
from probcore.results import Progress

# Slight, so that combinations that cannot happen, such as a female husband, stay very rare.
_PRIOR = Prior(0.05)
_SHAKES = 10
# A firmer prior makes large tables cheaper: here a weak link matters, and a needless arc does little harm.
_MOST_IMAGINED = 500


def draw(cases: Cases, n: int, rng: np.random.Generator, progress: Progress) -> np.ndarray:
    search = Search(
        Rules.free(len(cases.sizes)), rng, shakes=_SHAKES, imagined=min(cases.n / 4, _MOST_IMAGINED)
    )
    families = families_of(search.parents(working_cases(cases, rng), progress))
    net = BayesNet(
        Node(
            str(i),
            tuple(map(str, range(size))),
            tuple(map(str, family[:-1])),
            _PRIOR.table(cases.table(family)),
        )
        for i, (size, family) in enumerate(zip(cases.sizes, families, strict=True))
    )
    codes = sample_codes(net, n, seed=int(rng.integers(2**31)))
    return np.array([codes[name] for name in net.nodes])
