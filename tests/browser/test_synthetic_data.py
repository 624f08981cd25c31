import io

import pandas as pd


def test_synthetic_rows_can_be_downloaded(visitor):
    visitor.open("synthetic_data").sees("Synthetic does not mean anonymous")
    rows = pd.read_csv(io.BytesIO(visitor.download("CSV", nth=1)))
    assert len(rows) == 1_000
    assert rows["name"].str.startswith("synthetic-").all()
    assert rows.groupby("sex")["survived"].value_counts(normalize=True)["female", "yes"] > 0.6
