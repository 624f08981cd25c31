"""Small multilayer perceptrons that autograd can differentiate."""

from itertools import pairwise

import autograd.numpy as anp
import numpy as np
from autograd.tracer import getval

from probcore.synthesis.units import Units, Weights


def new_layers(units: Units, *widths: int) -> Weights:
    """A matrix and a bias for each layer."""
    return [
        part
        for inputs, outputs in pairwise(widths)
        for part in (units.normal(inputs, outputs) * inputs**-0.5, np.zeros(outputs, np.float32))
    ]


def new_decoder(units: Units, *widths: int) -> Weights:
    """Layers that end in a logit per unit, and start out near each column's own shares."""
    *layers, last, _ = new_layers(units, *widths, units.width)
    return [*layers, last * 0.3, np.log(units.shares)]


def forward(weights: Weights, inputs: np.ndarray) -> np.ndarray:
    for layer in range(0, len(weights), 2):
        if layer:
            inputs = inputs * (np.float32(0.2) + np.float32(0.8) * (getval(inputs) > 0))  # a leaky rectifier
        inputs = anp.dot(inputs, weights[layer]) + weights[layer + 1]
    return inputs


def log_softmax(units: Units, logits: np.ndarray) -> np.ndarray:
    """Normalised within each column's units."""
    shifted = logits - units.peaks(getval(logits))
    return shifted - anp.dot(anp.log(anp.dot(anp.exp(shifted), units.owners)), units.owners.T)
