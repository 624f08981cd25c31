import numpy as np
import pandas as pd

import probcore as pc
from tests.dependence.test_findings_that_mislead import trial
from tests.support import open_page, page_text


def test_it_opens_with_findings_and_a_map():
    app = open_page("findings")
    assert "First, “sex” goes with “survived”" in page_text(app)
    assert len(app.get("plotly_chart")) == 1


def test_a_reversal_comes_with_its_chart():
    app = open_page("findings", pc.dataset.read_example("berkeley_admissions"))
    assert "Simpson's paradox" in page_text(app)
    assert len(app.get("plotly_chart")) == 2


def test_a_large_table_ends_with_the_whole_search():
    z, *noise = np.random.default_rng(0).normal(size=(3, 40_000))
    text = page_text(
        open_page("findings", pc.Dataset(pd.DataFrame({"x": z + noise[0], "y": z + noise[1], "z": z})))
    )
    assert "Explained by a third column" in text
    assert "goes on" not in text


def test_every_pair_and_a_target_have_their_tables():
    assert len(open_page("findings", findings_section="Every pair").dataframe[0].value) == 6
    app = open_page("findings", findings_section="About one column", findings_target="survived")
    assert "“sex” tells most about “survived”" in page_text(app)


def test_noise_and_a_single_row_get_plain_messages():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 3)), columns=list("abc"))
    assert "Nothing stands out" in page_text(open_page("findings", pc.Dataset(noise)))
    assert "need two columns" in page_text(open_page("findings", pc.Dataset(noise.head(1))))


def test_the_column_of_interest_leads_both_sections():
    assert "of them about “age”" in page_text(open_page("findings", outcome="age"))
    app = open_page("findings", findings_section="About one column", outcome="age")
    assert "tells most about “age”" in page_text(app)
    app.multiselect(key="findings_exclude").set_value(["passenger_class"]).run()
    assert "passenger_class" not in app.dataframe[0].value["column"].tolist()


def test_a_near_miss_is_shown_as_a_lead_and_can_be_opened():
    app = open_page("findings", pc.Dataset(trial(55)), outcome="ill")
    assert "The nearest miss for “ill”: “drug”" in page_text(app)
    assert "Only a lead" in page_text(app)
    assert app.button(key="findings_miss_0")
