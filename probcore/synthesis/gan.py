"""A generative adversarial network (Goodfellow et al. 2014).

The critic sees drawn labels, and the gradient passes straight through each draw to its softmax.
"""

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.tracer import getval

from probcore.networks.learning.cases import Cases
from probcore.results import Progress
from probcore.synthesis.layers import forward, log_softmax, new_decoder, new_layers
from probcore.synthesis.units import BATCH, Adam, Units, Weights

_LATENT, _HIDDEN, _STEPS = 16, 96, 3_000
# Keeps the critic from winning by memorising the real rows.
_DECAY = 2e-3


def draw(cases: Cases, n: int, rng: np.random.Generator, progress: Progress) -> np.ndarray:
    units = Units(cases, rng)
    forger = Adam(new_decoder(units, _LATENT, _HIDDEN, _HIDDEN), rate=1e-3, momentum=0.5)
    critic = Adam(new_layers(units, units.width, _HIDDEN, 1), rate=4e-3, momentum=0.5)
    signs = np.repeat(np.array([-1, 1], np.float32), BATCH)[:, None]

    def realness(weights: Weights, rows: np.ndarray) -> np.ndarray:
        # Smooth units, so that the slope at one label says what switching to another would do.
        return forward(weights[2:], anp.log1p(forward(weights[:2], rows - units.shares) ** 2))

    def forger_loss(weights: Weights, fake: np.ndarray) -> float:
        """It leaves its rows in `fake`, for the critic to learn from."""
        logits = forward(weights, units.normal(BATCH, _LATENT))
        shares = anp.exp(log_softmax(units, logits))
        fake[:] = units.winners(getval(logits) + units.gumbel(BATCH))
        caught = anp.mean(anp.logaddexp(0, -realness(critic.weights, shares + (fake - getval(shares)))))
        # The second term holds each column near its real shares, or rare labels would die out.
        return caught - anp.sum(units.shares * anp.log(anp.mean(shares, 0) + 1e-6))

    def critic_loss(weights: Weights, both: np.ndarray) -> float:
        return anp.sum(anp.logaddexp(0, signs * realness(weights, both))) / BATCH

    for done, real in units.batches(_STEPS, progress):
        # The two chase each other for ever unless their steps shrink.
        pace = min(1.0, 2 * (1 - done))
        fake = np.empty_like(real)
        forger.descend(grad(forger_loss)(forger.weights, fake), pace)
        slopes = grad(critic_loss)(critic.weights, np.concatenate([real, fake]))
        critic.descend([s + _DECAY * w for s, w in zip(slopes, critic.weights, strict=True)], max(pace, 0.3))
    return units.draw(n, lambda rows: forward(forger.weights, units.normal(rows, _LATENT)))
