import itertools
import math

import numpy as np
import pytest
from scipy import special

import probcore as pc
from probcore.networks import kinds
from probcore.networks.factors import Factor
from tests.networks.support import case, enumerated, margin, random_network

LINES = [
    ["a = x, b = x", 30],
    ["b = y, a = y", 10],
    ["b = x, c = y, d = z", 0],
    [{"c": "x", "d": "x"}, 2.5],
    ["d = y, a = x", 0.1],
    ["c = y", 4],
]


def weight_of(a, b, c, d):
    matches = [
        a == b == "x",
        a == b == "y",
        (b, c, d) == tuple("xyz"),
        c == d == "x",
        d + a == "yx",
        c == "y",
    ]
    return math.prod(line[1] for line, matched in zip(LINES, matches, strict=True) if matched)


@pytest.mark.parametrize("seed", range(10))
def test_a_moral_graph_keeps_the_distribution_and_the_blankets(seed):
    net = random_network(seed)
    moral, truth = kinds.moralise(net), enumerated(net, {})
    posteriors = moral.posteriors()
    assert posteriors.log_total == pytest.approx(0, abs=1e-12)
    for name in net.nodes:
        assert posteriors.arrays[name] == pytest.approx(margin(net, truth, [name]))
        assert set(moral.neighbours[name]) == set(net.markov_blanket(name))


def test_only_parents_without_an_arc_between_them_are_married():
    assert kinds.moralise(case("gate.bif")).married == (("A", "B"),)
    shop = kinds.moralise(case("shop.bif"))
    assert shop.married == ()
    assert shop.separated("Season", "Queue", ["Sales"])
    assert not shop.separated("Season", "Queue", ["Advert"])


def test_typed_potentials_match_enumeration():
    net = kinds.markov_from_weights(LINES)
    weights = {c: weight_of(*c) for c in itertools.product("xy", "xy", "xy", "xyz") if c[3] == "z"}
    total, posteriors = sum(weights.values()), net.posteriors({"d": "z"})
    assert math.exp(posteriors.log_total) == pytest.approx(total)
    chance = sum(weight for c, weight in weights.items() if c[0] == "x") / total
    assert posteriors["a"]["x"] == pytest.approx(chance)
    assert tuple(posteriors.likeliest[name] for name in "abcd") == max(weights, key=weights.get)
    rows = net.sample(20_000, evidence={"d": "z"})
    assert (rows["a"] == "x").mean() == pytest.approx(chance, abs=0.015)
    assert not ((rows["b"] == "x") & (rows["c"] == "y")).any()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (["a is x", 1], "Line 7 must name"),
        ([None, 1], "Line 7 must name"),
        (["a = x, a = y", 1], "Line 7 must name"),
        (["a = x", None], "Line 7 needs a weight"),
        (["a = x", -1], "Line 7 needs a weight"),
        (["b = x, a = x", 2], "Line 7 gives .* a second weight"),
        (["e = x", 2], "only one state of “e”"),
    ],
)
def test_a_bad_line_is_named(line, message):
    with pytest.raises(pc.ProbcoreError, match=message):
        kinds.markov_from_weights([*LINES, line])


def test_bad_or_contradictory_potentials_are_refused():
    states = {"a": ["x", "y"]}
    for values in ([1, -1], [1, 2, 3], [0, 0], [1, math.inf]):
        with pytest.raises(pc.ProbcoreError, match="potential over “a”"):
            kinds.MarkovNet(states, [Factor(("a",), values)])
    with pytest.raises(pc.ProbcoreError, match="every case a weight of 0"):
        kinds.MarkovNet(states, [Factor(("a",), [0, 1]), Factor(("a",), [1, 0])]).posteriors()


def test_the_smallest_ising_grid_has_the_partition_function_of_a_ring():
    ring = (2 * math.cosh(0.7)) ** 4 + (2 * math.sinh(0.7)) ** 4
    assert kinds.ising_grid(2, 0.7).posteriors().log_total == pytest.approx(math.log(ring))


@pytest.mark.parametrize(("coupling", "field"), [(0, 0.3), (0.44, 0), (0.9, -0.05), (-0.6, 0.4)])
def test_the_ising_simulation_matches_exact_inference(coupling, field):
    net = kinds.ising_grid(5, coupling, field)
    exact = net.tree.calibrate()
    run = kinds.simulate_ising(5, coupling, field, sweeps=2_500)
    assert run.agreement.mean() == pytest.approx(
        np.mean([exact.marginal(e).trace() for e in net.edges]), abs=0.01
    )
    assert run.up.mean() == pytest.approx(np.mean([up for _, up in exact.marginals().values()]), abs=0.03)


def test_a_strongly_coupled_grid_has_onsagers_magnetisation():
    run = kinds.simulate_ising(96, 0.6, sweeps=40)
    assert np.abs(2 * run.up - 1).mean() == pytest.approx((1 - math.sinh(1.2) ** -4) ** (1 / 8), abs=0.015)
    assert kinds.simulate_ising(96, 0, 0.5, sweeps=5).up.mean() == pytest.approx(special.expit(1), abs=0.01)
