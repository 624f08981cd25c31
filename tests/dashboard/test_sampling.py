import numpy as np
import pytest

import probcore as pc
from probcore.networks import BayesNet, Node
from tests.networks.support import case
from tests.support import open_page, page_text

SECTIONS = ["Sample", "Graph and tables", "One draw", "Compare methods"]


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception, app.exception[0].stack_trace


def test_the_page_opens_on_a_sample_of_the_loaded_tables_network():
    app = open_page("sampling")
    assert "10,000 rows drawn" in page_text(app)
    assert "survived" in app.dataframe[0].value


@pytest.mark.parametrize("section", SECTIONS)
@pytest.mark.parametrize("name", pc.networks.EXAMPLES)
def test_every_section_shows_every_built_in_network(name, section):
    net = pc.networks.example(name)
    evidence = {net.order[-1]: net[net.order[-1]].states[0]}
    app = open_page("sampling", network=net, network_evidence=evidence, sampling_tab=section)
    assert app.get("plotly_chart")
    assert not app.warning


@pytest.mark.parametrize("section", SECTIONS)
def test_one_row_of_one_node_with_one_state_is_shown(section):
    net = BayesNet([Node("天气", ("晴",), (), np.ones(1))])
    app = open_page("sampling", network=net, sampling_tab=section, sampling_rows=1)
    assert app.get("plotly_chart")


def test_impossible_evidence_is_a_plain_message():
    evidence = {"A": "on", "B": "on", "Lamp": "on"}
    assert "is impossible" in page_text(
        open_page("sampling", network=case("gate.bif"), network_evidence=evidence)
    )


def test_loading_the_sample_keeps_the_network_that_it_came_from():
    app = open_page("sampling", sampling_rows=500)
    before = app.dataframe[0].value
    press(app, "Load as the current table")
    data = app.session_state["visit"].answers.data
    assert data.n == 500
    assert data.frame.head(100).astype(str).equals(before.astype(str))
    assert app.dataframe[0].value.equals(before)


def test_a_draw_is_stepped_through_node_by_node():
    app = open_page("sampling", network=case("shop.bif"), sampling_tab="One draw")
    assert "Step 1 of 4" in page_text(app)
    press(app, "Next node")
    assert list(app.dataframe[0].value["node"]) == ["Season", "Advert"]
    press(app, "Finish")
    first = app.dataframe[0].value["random number"][0]
    press(app, "Another draw")
    assert "Step 1 of 4" in page_text(app)
    assert app.dataframe[0].value["random number"][0] != first


def test_the_page_opens_on_the_column_of_interest():
    assert open_page("sampling", outcome="sex").selectbox("sampling_node").value == "sex"
