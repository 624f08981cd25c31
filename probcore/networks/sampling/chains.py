"""Blocked Gibbs sampling (Geman and Geman, 1984) over any factors, many chains at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from probcore.errors import ProbcoreError
from probcore.networks.factors import Factor
from probcore.networks.sampling.blocks import Block, Term, make_blocks, make_terms, terms_by_block
from probcore.networks.sampling.draws import code_type
from probcore.results import Progress

_MOST_LOOKUPS = 2_000_000_000


@dataclass(frozen=True, eq=False)
class Chains:
    # For each variable, a row per sweep and a column per chain.
    codes: dict[str, np.ndarray]
    joined: list[tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class _Batch:
    """Blocks of one size that share no factor, so that they can be redrawn in one step."""

    blocks: np.ndarray
    # The rest have an entry per pair of a block and a term that touches it, sorted by block.
    terms: np.ndarray
    shifts: np.ndarray
    owners: np.ndarray
    starts: np.ndarray


def run_chains(
    factors: Sequence[Factor], chains: int, sweeps: int, rng: np.random.Generator, progress: Progress | None
) -> Chains:
    """Start each chain anywhere that is possible, warm it up, and keep `sweeps` states of it."""
    blocks = make_blocks(factors, join_tight=True)
    terms = make_terms(factors, blocks)
    batches = _batches(blocks, terms)
    warm_up = max(sweeps // 4, 50)
    if sum(batch.shifts.size for batch in batches) * chains * (warm_up + sweeps) > _MOST_LOOKUPS:
        raise ProbcoreError("This many Gibbs draws of this network would take minutes. Ask for fewer.")
    sizes = np.array([len(block.states) for block in blocks], int)
    current = rng.integers(sizes[:, None], size=(len(blocks), chains))
    logs = np.concatenate([np.empty(0), *(term.logs for term in terms)])
    places = np.repeat(np.cumsum([0, *(len(term.logs) for term in terms)])[:, None], chains, axis=1)
    for place, term in zip(places, terms, strict=False):
        place += sum(shift[current[block]] for block, shift in term.shifts.items())
    kept = np.empty((len(blocks), sweeps, chains), code_type(sizes.max(initial=1)))
    for sweep in range(-warm_up, sweeps):
        for batch in batches:
            _redraw(batch, current, places, logs, rng)
        if sweep >= 0:
            kept[:, sweep] = current
        if progress:
            progress((warm_up + sweep) / (warm_up + sweeps))
    codes = {
        name: block.column(name).astype(code_type(block.states.max()))[history]
        for block, history in zip(blocks, kept, strict=True)
        for name in block.variables
    }
    return Chains(codes, [block.variables for block in blocks if len(block.variables) > 1])


def _redraw(
    batch: _Batch, current: np.ndarray, places: np.ndarray, logs: np.ndarray, rng: np.random.Generator
) -> None:
    pairs = np.arange(len(batch.terms))[:, None]
    others = places[batch.terms] - batch.shifts[pairs, current[batch.blocks[batch.owners]]]
    scores = np.add.reduceat(logs[others[:, :, None] + batch.shifts[:, None, :]], batch.starts)
    # The largest of the scores plus Gumbel noise is a draw from their softmax, with no underflow.
    drawn = (scores + rng.gumbel(size=scores.shape)).argmax(axis=2)
    current[batch.blocks] = drawn
    places[batch.terms] = others + batch.shifts[pairs, drawn[batch.owners]]


def _batches(blocks: Sequence[Block], terms: Sequence[Term]) -> list[_Batch]:
    touching = terms_by_block(terms)
    colours: dict[int, int] = {}
    members = defaultdict(list)
    for index, block in enumerate(blocks):
        taken = {colours.get(other) for term in touching[index] for other in terms[term].shifts}
        colours[index] = next(colour for colour in count() if colour not in taken)
        members[colours[index], len(block.states)].append(index)
    batches = []
    for group in members.values():
        pairs = [(block, term) for block in group for term in touching[block]]
        lengths = np.array([len(touching[block]) for block in group])
        batches.append(
            _Batch(
                blocks=np.array(group),
                terms=np.array([term for _, term in pairs]),
                shifts=np.array([terms[term].shifts[block] for block, term in pairs]),
                owners=np.repeat(np.arange(len(group)), lengths),
                starts=np.cumsum(lengths) - lengths,
            )
        )
    return batches
