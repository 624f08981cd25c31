import io

import pandas as pd
import pytest

import probcore as pc
from tests.support import ROOT


def test_a_spam_filter_is_one_upload(visitor):
    visitor.open("data").upload(ROOT / "data" / "messages.csv").go("Naive Bayes")
    for message in "Are we on for lunch tomorrow?", "Claim a free prize":
        model = pc.NaiveBayes.fit(pc.dataset.read_example("messages"), "kind")
        explanation = model.explain({"message": message}, "spam")
        visitor.type("message", message).sees(explanation.summary).sees(explanation.steps[-1].label)


def test_a_saved_model_scores_another_file(visitor):
    visitor.open("naive_bayes").click("Score and save")
    assert len(pd.read_csv(io.BytesIO(visitor.download("CSV")))) == 1309
    saved = visitor.download("Save the model")
    visitor.upload(("model.json", saved), nth=1).sees("learned “survived” from 1,309 cases")
    visitor.upload(("new.csv", b"sex,deck\nfemale,A\nmale,B\n"), nth=2).sees("Not used by the model: “deck”")
    scored = pd.read_csv(io.BytesIO(visitor.download("Download with posteriors")))
    assert list(scored["P(survived = yes)"]) == pytest.approx([339 / 466, 161 / 843], abs=0.003)
