"""A network from a table."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from probcore import phrases
from probcore.arguments import require_choice, require_whole, seeded
from probcore.classify.recodes import recodes_of, set_aside_note
from probcore.dataset import Dataset, Table, as_dataset
from probcore.errors import ProbcoreError
from probcore.networks.answers.strength import Focus, mutual_bits
from probcore.networks.learning.blanks.em import blanks_kept, estimate_tables
from probcore.networks.learning.cases import Cases
from probcore.networks.learning.columns import most_related
from probcore.networks.learning.equivalence import Arc, reversible
from probcore.networks.learning.resampling import Recipe, Votes, resample
from probcore.networks.learning.row_check import RowCheck
from probcore.networks.learning.rules import Arcs, Tiers, named_in, rules_for
from probcore.networks.learning.search.scores import MOST_TABLE_CELLS
from probcore.networks.learning.states import COMMONEST_KEPT, MOST_STATES, OTHER, choose_states, state_codes
from probcore.networks.learning.structure import METHODS, Search, families_of, working_cases
from probcore.networks.learning.tables import Prior
from probcore.networks.model import BayesNet, Evidence
from probcore.networks.node import Node
from probcore.results import Progress, repeatable

MOST_COLUMNS = 500
MOST_PARENTS = 10
_QUICK_SEARCH, _QUICK_RESAMPLES = 15_000, 40
_NOT_CAUSES = (
    "Arrows are not causes. An arc says that two columns inform each other beyond what the rest explain; "
    "read it as a cause only if you know that from elsewhere."
)
_CUT_SHORT = (
    "The search reached its limit on work while it was still improving, so this is the best graph so far and "
    "may lack clear links. Choose fewer columns for a full search."
)


class LearnedNetwork(BayesNet):
    """A `BayesNet` that also knows how it was learned. Editing it gives a plain one."""

    def __init__(
        self,
        nodes: Iterable[Node],
        name: str,
        notes: Iterable[str],
        recipe: Recipe,
        n: int,
        votes: Votes | None,
        focus: Focus | None,
        rows: RowCheck,
    ) -> None:
        super().__init__(nodes, name, notes)
        self.recipe, self.n, self.focus = recipe, n, focus
        self._votes, self._rows = votes, rows

    def caution(self, evidence: Evidence, answers: Mapping[str, np.ndarray]) -> str:
        return self._rows.caution(self, self.encode(evidence), answers) if evidence else ""

    @cached_property
    def undecided(self) -> tuple[Arc, ...]:
        """The arcs that would fit any data as well the other way round, or that turned in resamples."""
        dictated = self.recipe.dictated(self.arcs)
        turning = reversible(self.arcs, dictated)
        if self._votes:
            turning |= {arc for arc in self.arcs if arc not in dictated and not self._votes.is_steady(arc)}
        return tuple(arc for arc in self.arcs if arc in turning)

    @property
    def summary(self) -> str:
        source = f"{phrases.counted(len(self.nodes), 'column')} and {phrases.counted(self.n, 'row')}"
        if self.focus is None:
            return f"From {source}, the network finds no link strong enough to draw. Weak ones may exist."
        name, near = phrases.quoted(self.focus.name), phrases.names(self.focus.neighbours)
        found = f"From {source}, the network finds {phrases.counted(len(self.arcs), 'direct link')}"
        if not near:
            return f"{found}, but none with {name}."
        order = ", strongest first," if len(self.focus.neighbours) > 1 else ""
        return f"{found}. {name} is linked{order} to {near}."


@repeatable
def learn_network(
    data: Table,
    seed: int = 0,
    *,
    columns: Sequence[str] | None = None,
    required: Arcs = (),
    forbidden: Arcs = (),
    tiers: Tiers = (),
    method: str = "orders",
    max_parents: int = 5,
    most_columns: int = 100,
    outcome: str | None = None,
    set_aside: bool = True,
    progress: Progress | None = None,
) -> LearnedNetwork:
    """Arcs and tables for `columns`: by default the label and number columns, up to `most_columns` of them.

    `required` and `forbidden` hold (from, to) pairs. No arc points from a later tier to an earlier one.
    A wide table keeps `outcome` and the columns linked to it, and the summary speaks of it. Its recodes are
    `set_aside`, unless `columns` or a rule names them.
    """
    data, rng = as_dataset(data), seeded(seed)
    ruled = [data[name].name for name in named_in(required, forbidden, tiers)]
    if outcome is not None and data[outcome].name not in ruled:
        ruled.append(outcome)
    _check_choices(method, max_parents, len(columns) if columns else max(most_columns, len(ruled)))
    recodes: list[str] = []
    if columns is None:
        if outcome is not None and set_aside:
            recodes = [name for name in recodes_of(data, outcome) if name not in ruled]
        usable = {*data.columns_of("label", "number"), *ruled} - {*recodes}
        offered = [name for name in data.columns if name in usable]
        chosen = most_related(data, offered, most_columns, ruled, seed, outcome)
    else:
        chosen = offered = list(dict.fromkeys(columns))
    states = {name: found for name in chosen if len(found := choose_states(data, name)) > 1}
    if not states:
        raise ProbcoreError(
            "A network needs a column of labels or numbers with at least two different values."
        )
    names = sorted(states)
    recipe = Recipe(names, rules_for(names, required, forbidden, tiers), method, max_parents)
    cases = cases_of(data, {name: states[name] for name in names})
    _check_required(recipe, cases)
    working = working_cases(cases, rng)
    search = Search(recipe.rules, rng, method, max_parents)
    families = families_of(search.parents(working, progress))
    recipe = replace(recipe, work=search.work)
    fit = estimate_tables(working if working.n == cases.n else cases, families, [Prior()] * len(names), rng)
    nodes = {
        name: Node(name, states[name], tuple(names[parent] for parent in family[:-1]), table)
        for name, family, table in zip(names, families, fit.tables, strict=True)
    }
    # A few columns give a direction little to rest on, and are also cheap to check by resampling.
    is_quick = method == "orders" and search.work <= _QUICK_SEARCH
    votes = resample(recipe, working, _QUICK_RESAMPLES, rng) if is_quick else None
    unsuited = (
        sorted({*data.columns} - {*offered, *recodes}, key=data.columns.index) if columns is None else []
    )
    notes = [_NOT_CAUSES, *_column_notes(data, offered, chosen, states, unsuited, outcome)]
    if outcome is not None and recodes:
        notes.insert(0, set_aside_note(recodes, outcome))
    if search.cut_short:
        notes.append(_CUT_SHORT)
    if is_sample := working.n < cases.n:
        notes.append(f"Arcs were chosen on a sample of {working.n:,} rows; the tables use all {cases.n:,}.")
    if gappy := [names[column] for column in cases.gappy]:
        notes.append(blanks_kept(gappy))
    focus = _focus(names, families, working, cases, outcome)
    totals = [counts.reshape(-1, counts.shape[-1]).sum(0).round() for counts in fit.counts]
    rows = RowCheck(names, working, is_sample, totals)
    return LearnedNetwork(
        [nodes[name] for name in states], data.name, [*notes, *fit.notes], recipe, data.n, votes, focus, rows
    )


def _focus(
    names: list[str], families: list[list[int]], working: Cases, cases: Cases, outcome: str | None
) -> Focus | None:
    """On `outcome` where that is a node, or else on the node with most links. None where there is no link."""
    near: list[list[int]] = [[] for _ in names]
    for *parents, child in families:
        for parent in parents:
            near[parent].append(child)
            near[child].append(parent)
    if not any(near):
        return None
    hub = max(range(len(names)), key=lambda at: (names[at] == outcome, len(near[at]), -cases.sizes[at]))
    tables = {other: working.table([hub, other]) for other in near[hub]}
    bits = {other: round(mutual_bits(table / max(table.sum(), 1)), 12) for other, table in tables.items()}
    ranked = sorted(bits, key=lambda other: -bits[other])
    counts = cases.table([ranked[0], hub]) if ranked else np.zeros((0, 0), int)
    return Focus(names[hub], tuple(names[other] for other in ranked), counts)


def cases_of(data: Dataset, states: Mapping[str, Sequence[str]]) -> Cases:
    codes = [state_codes(data, name, its_states) for name, its_states in states.items()]
    return Cases([len(its_states) for its_states in states.values()], codes, data.weights)


def _check_choices(method: str, max_parents: int, columns: int) -> None:
    require_choice(method, "method", METHODS)
    require_whole(max_parents, "The most parents of a node", 1, MOST_PARENTS)
    require_whole(columns, "The number of columns in a network", 1, MOST_COLUMNS)


def _check_required(recipe: Recipe, cases: Cases) -> None:
    for name, family in zip(recipe.names, families_of(recipe.rules.required), strict=True):
        if (cells := math.prod(cases.sizes[column] for column in family)) > MOST_TABLE_CELLS:
            raise ProbcoreError(
                f"The arcs required into {phrases.quoted(name)} give it a table of {cells:,} cells, and the "
                f"limit is {MOST_TABLE_CELLS:,}. Require fewer, or merge levels."
            )


def _column_notes(
    data: Dataset,
    offered: list[str],
    chosen: list[str],
    states: Mapping[str, Sequence[str]],
    unsuited: list[str],
    outcome: str | None,
) -> Iterator[str]:
    if len(chosen) < len(offered):
        others = "others" if outcome is None else f"{phrases.quoted(outcome)} or to others"
        yield (
            f"Of {len(offered):,} columns, the {len(chosen)} most related to {others} are used. Left out: "
            f"{phrases.names(name for name in offered if name not in chosen)}."
        )
    if unsuited:
        kinds = (f"{phrases.quoted(name)} ({data[name].kind})" for name in unsuited)
        yield f"Left out: {phrases.listed(kinds)}."
    if constant := [name for name in chosen if name not in states]:
        yield f"Left out for having fewer than two values: {phrases.names(constant)}."
    if binned := [name for name in states if len(data[name].levels) < len(data[name].distinct)]:
        yield f"Numbers are grouped into the table's bins: {phrases.names(binned)}."
    if grouped := [n for n in states if states[n][-1] == OTHER and len(data[n].levels) > MOST_STATES]:
        yield (
            f"In {phrases.names(grouped)}, all but the {COMMONEST_KEPT} commonest levels count as {OTHER}. "
            f"To keep others, merge levels or filter rows until at most {MOST_STATES} are left."
        )
