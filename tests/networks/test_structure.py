import itertools

import networkx as nx
import numpy as np
import pytest
from pytest import approx

import probcore as pc
from tests.networks.support import case, enumerated, grid, margin, random_network
from tests.support import reference_file


def as_graph(net):
    graph = nx.DiGraph(net.arcs)
    graph.add_nodes_from(net.nodes)
    return graph


def subsets(names):
    return (list(some) for size in range(len(names) + 1) for some in itertools.combinations(names, size))


@pytest.mark.parametrize("seed", range(25))
def test_separation_and_its_paths_agree_with_networkx(seed):
    net = random_network(seed)
    graph, (x, y, *rest) = as_graph(net), net.nodes
    for given in subsets(rest):
        expected = nx.is_d_separator(graph, x, y, set(given))
        assert net.d_separated(x, y, given=given) == net.paths(x, y, given).separated == expected
    blanket = set(net.markov_blanket(x))
    assert nx.is_d_separator(graph, x, set(net.nodes) - blanket - {x}, blanket)
    assert not any(nx.is_d_separator(graph, x, member, set(net.nodes) - {x, member}) for member in blanket)


def test_each_path_says_what_blocks_or_opens_it():
    net = pc.networks.example("sprinkler")
    paths = net.paths("Sprinkler", "Rain", ["Cloudy", "Wet grass"]).to_frame().to_numpy().tolist()
    assert paths == [
        ["Sprinkler → Wet grass ← Rain", "open", "Wet grass is head-to-head and is known"],
        ["Sprinkler ← Cloudy → Rain", "blocked", "Cloudy is tail-to-tail and is known"],
    ]
    (chain,) = pc.networks.example("storms").paths("thunder", "storm", ["lightning"]).paths
    assert (chain.open, chain.junctions[0].kind) == (False, "head-to-tail")
    opened = pc.networks.example("asia").paths("Tuberculosis", "Lung cancer", ["Positive X-ray"])
    assert "its descendant Positive X-ray is known" in opened.paths[0].reason


def test_an_open_path_is_listed_however_many_shorter_ones_are_blocked():
    net = grid(7)
    given = ["3_3", "3_4", "4_3", "2_4", "4_2", "2_5", "5_2", "1_5", "5_1", "6_0"]
    result = net.paths("2_2", "6_6", given)
    assert not nx.is_d_separator(as_graph(net), "2_2", "6_6", set(given))
    assert (
        result.notes
        and result.paths[0].open
        and len(set(result.paths[0].nodes)) == len(result.paths[0].nodes)
    )


def test_a_node_in_two_parts_of_a_question_is_refused():
    with pytest.raises(pc.ProbcoreError, match="“Sales” is named twice"):
        case("shop.bif").d_separated("Sales", "Queue", given=["Sales"])


def test_doing_differs_from_seeing_and_leaves_the_network_alone():
    shop = case("shop.bif")
    before, advert = shop.to_dict(), {"Advert": "yes"}
    seen, done = shop.posteriors(advert), shop.do(advert).posteriors()
    assert (seen["Sales"]["high"], seen["Season"]["peak"]) == approx((27 / 40, 3 / 4))
    assert (done["Sales"]["high"], done["Season"]["peak"]) == approx((1 / 2, 2 / 5))
    assert shop.do(advert).posteriors({"Queue": "long"})["Sales"]["high"] == approx(9 / 11)
    assert shop.to_dict() == before

    result = shop.intervention("Advert", "yes", "Sales")
    assert "from 40.0% to 50.0%" in result.summary and "67.5%" in result.summary
    assert result.adjustment == ("Season",)
    assert shop.intervention("Advert", "yes", "Sales", unmeasured=["Season"]).adjustment is None


def test_a_state_that_is_never_seen_can_still_be_set():
    result = case("gate.bif").intervention("Lamp", "on", "Tide", {"A": "on", "B": "on"})
    assert set(result.table["way"]) == {"as things are", "set"}


@pytest.mark.parametrize("seed", range(40))
def test_adjusting_recovers_the_intervention(seed):
    net = random_network(seed, most_nodes=6, zeros=0)
    hidden, cause, outcome = net.order[0], net.order[-2], net.order[-1]
    graph = as_graph(net)
    allowed = sorted(set(net.nodes) - nx.descendants(graph, cause) - {hidden, cause, outcome})
    graph.remove_edges_from(list(graph.out_edges(cause)))
    valid = [set(some) for some in subsets(allowed) if nx.is_d_separator(graph, cause, outcome, set(some))]
    chosen = net.adjustment_set(cause, outcome, unmeasured=[hidden])
    if chosen is None:
        assert not valid
        return
    assert set(chosen) in valid and not any(some < set(chosen) for some in valid)
    joint = margin(net, enumerated(net, {}), [cause, outcome, *chosen])
    joint = joint.reshape(*joint.shape[:2], -1)
    adjusted = joint[0] / joint[0].sum(0) @ joint.sum((0, 1))
    assert net.do({cause: "a"}).posteriors().arrays[outcome] == approx(adjusted)


@pytest.mark.parametrize("name", ["alarm", "hepar2"])
def test_the_layout_points_down_and_nothing_overlaps(name):
    net = pc.read_network(reference_file(f"networks/{name}.bif"))
    layout = pc.networks.lay_out(net.parents)
    assert all(layout.positions[parent][1] < layout.positions[child][1] for parent, child in net.arcs)
    bends = [point for points in layout.bends.values() for point in points]
    for row in range(layout.rows):
        xs = np.sort([x for x, at in layout.positions.values() if at == row])
        assert (np.diff(xs) > 0.999).all() and ((xs > 0.499) & (xs < layout.width - 0.499)).all()
        assert all(np.abs(xs - x).min(initial=1) > 0.5 for x, at in bends if at == row)
