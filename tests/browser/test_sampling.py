import io

import pandas as pd
import pytest


def test_a_sample_under_evidence_is_downloaded_and_becomes_the_table(visitor):
    visitor.open("sampling").choose("Network", "Built in: Storm → Lightning → Thunder")
    visitor.choose("Evidence", "storm = yes").sees("all with storm = yes")
    visitor.choose("Node to watch", "lightning").sees("yes (exact: 38.5%)")
    rows = pd.read_csv(io.BytesIO(visitor.download("CSV")))
    assert len(rows) == 10_000
    assert (rows["storm"] == "yes").all()
    assert (rows["lightning"] == "yes").mean() == pytest.approx(5 / 13, abs=0.02)
    visitor.click("Load as the current table").sees("is now the current table")
    assert "10,000 rows × 3 columns" in visitor.page.get_by_test_id("stSidebar").inner_text()
