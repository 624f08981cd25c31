"""How much one node tells about another."""

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from probcore import phrases
from probcore.networks.limits import TooLarge

if TYPE_CHECKING:
    from probcore.networks.model import BayesNet

_COMMON = 0.02


def pointwise_bits(joint: np.ndarray) -> np.ndarray:
    """log2 of how much likelier each cell of a two-way table is than under independence; 0 in empty cells."""
    rows, columns = np.nonzero(joint)
    bits = np.zeros(joint.shape)
    bits[rows, columns] = np.log2(joint[rows, columns] / joint.sum(1)[rows]) - np.log2(joint.sum(0)[columns])
    return bits


def mutual_bits(joint: np.ndarray) -> float:
    return max(float((joint * pointwise_bits(joint)).sum()), 0.0)


def strongest_link(net: "BayesNet") -> str:
    """A sentence on the arc whose ends share most information, or nothing where that cannot be worked out."""
    if not net.arcs:
        return "No node tells anything about another."
    with suppress(TooLarge):
        calibration = net.tree.calibrate()
        joints = {arc: calibration.marginal(arc) for arc in net.arcs}
        parent, child = arc = max(joints, key=lambda arc: round(mutual_bits(joints[arc]), 12))
        shares = joints[arc].sum(1)
        common = np.flatnonzero(shares >= _COMMON * shares.max())
        given = joints[arc][common] / shares[common, None]
        state = int(np.ptp(given, axis=0).round(12).argmax())
        high, low = given[:, state].argmax(), given[:, state].argmin()
        if phrases.percent(given[high, state]) != phrases.percent(given[low, state]):
            ends = (
                f"{phrases.percent(given[row, state])} when {parent} = {net[parent].states[common[row]]}"
                for row in (high, low)
            )
            event = f"{child} = {net[child].states[state]}"
            return f"Its strongest link: the chance of {event} is {', and '.join(ends)}."
    return ""
