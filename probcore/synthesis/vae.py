"""A variational autoencoder (Kingma and Welling 2014) with a softmax output for each column."""

import autograd.numpy as anp
import numpy as np
from autograd import grad

from probcore.networks.learning.cases import Cases
from probcore.results import Progress
from probcore.synthesis.layers import forward, log_softmax, new_decoder, new_layers
from probcore.synthesis.units import BATCH, Adam, Units, Weights

_LATENT, _HIDDEN, _STEPS = 8, 96, 3_000
# The divergence is phased in over this share of training, or the decoder learns to ignore the latent code.
_WARM_UP = 0.3


def draw(cases: Cases, n: int, rng: np.random.Generator, progress: Progress) -> np.ndarray:
    units = Units(cases, rng)
    encoder = new_layers(units, units.width, _HIDDEN, 2 * _LATENT)
    optimiser = Adam([*encoder, *new_decoder(units, _LATENT, _HIDDEN, _HIDDEN)], rate=4e-3)
    split = len(encoder)

    def negative_bound(weights: Weights, real: np.ndarray, divergence_weight: float) -> float:
        code = forward(weights[:split], real)
        mean, log_sd = code[:, :_LATENT], code[:, _LATENT:]
        sd = anp.exp(log_sd)
        logits = forward(weights[split:], mean + sd * units.normal(BATCH, _LATENT))
        divergence = anp.sum((mean * mean + sd * sd) * 0.5 - log_sd)
        return (divergence_weight * divergence - anp.sum(real * log_softmax(units, logits))) / BATCH

    for done, real in units.batches(_STEPS, progress):
        optimiser.descend(grad(negative_bound)(optimiser.weights, real, min(0.1 + done / _WARM_UP, 1.0)))
    return units.draw(n, lambda rows: forward(optimiser.average[split:], units.normal(rows, _LATENT)))
