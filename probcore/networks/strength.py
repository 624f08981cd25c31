"""How much one node tells about another."""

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
    """A sentence on the arc whose ends share most information, or nothing where there is none to tell."""
    try:
        calibration = net.tree.calibrate()
    except TooLarge:
        return ""
    arc = max(net.arcs, key=lambda arc: round(mutual_bits(calibration.marginal(arc)), 12), default=None)
    if arc is None:
        return ""
    readings = [arc, arc[::-1]] if arc in net.undecided else [arc]
    return max(_contrast(net, *pair, calibration.marginal(pair)) for pair in readings)[1]


def _contrast(net: "BayesNet", known: str, told: str, joint: np.ndarray) -> tuple[float, str]:
    """The widest gap that the commoner states of one node make to a state of another, and it in words."""
    shares = joint.sum(1)
    common = np.flatnonzero(shares >= _COMMON * shares.max())
    given = joint[common] / shares[common, None]
    state = int(np.ptp(given, axis=0).round(12).argmax())
    chances = given[:, state]
    if phrases.percent(chances.max()) == phrases.percent(chances.min()):
        return 0.0, ""
    high, low = (
        f"{phrases.percent(chances[row])} when {known} = {net[known].states[common[row]]}"
        for row in (chances.argmax(), chances.argmin())
    )
    event = f"{told} = {net[told].states[state]}"
    return np.ptp(chances), f"Its strongest link: the chance of {event} is {high}, and {low}."
