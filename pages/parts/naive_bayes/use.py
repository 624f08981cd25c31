"""Posteriors for every row of this table or another, and models as files."""

import streamlit as st

import probcore as pc
from pages.parts import (
    ask,
    download_csv,
    remember,
    section,
    show_exports,
    show_notes,
    show_sentence,
    show_table,
)
from pages.parts.exports import download
from pages.parts.host import upload_limit_mb
from pages.parts.naive_bayes.question import Question

_PREVIEW_ROWS = 200
_LARGEST_MODEL_MB = 30


def show(question: Question) -> None:
    model = question.model()
    if not _score_upload(model, "nb_other", "Score another file, with columns of the same names"):
        scores = ask(model.score, question.data)
        _show_scores(scores)
        st.caption("The model learned from these rows, so it fits them better than it will fit new ones.")
        show_exports(scores, f"Posteriors of {model.target}")
    st.subheader("Save and open", anchor=False)
    download("Save the model", model.to_json, "naive_bayes.json", "application/json")
    st.caption("The file holds each feature's levels or words with their counts, and none of your rows.")


def show_saved_model(data: pc.Dataset) -> None:
    limit = min(upload_limit_mb(), _LARGEST_MODEL_MB)
    upload = st.file_uploader("Open a saved model", "json", key="nb_saved", max_upload_size=limit)
    if upload is None:
        return
    with section():
        model = remember("nb_saved", upload.file_id, lambda: pc.NaiveBayes.from_json(upload.getvalue()))
        show_notes([model.summary, *model.warnings])
        if not _score_upload(model, "nb_for_saved", "Score another file with the saved model"):
            scores = remember("nb_saved_scores", upload.file_id, lambda: model.score(data))
            _show_scores(scores)
            download_csv("Download with posteriors", scores.to_frame, f"posteriors of {model.target}")


def _score_upload(model: pc.NaiveBayes, key: str, label: str) -> bool:
    """Whether a file was given."""
    upload = st.file_uploader(label, key=key, max_upload_size=upload_limit_mb())
    if upload is None:
        return False
    with section():
        scores = remember(
            key, (upload.file_id, model), lambda: model.score(model.read_csv(upload.getvalue(), upload.name))
        )
        _show_scores(scores)
        download_csv("Download with posteriors", scores.to_frame, f"{upload.name} scored", key=f"{key}_csv")
    return True


def _show_scores(scores: pc.classify.Scores) -> None:
    show_sentence(scores.summary)
    preview = scores.to_frame(_PREVIEW_ROWS)
    # The posteriors come last in the download, where a wide table would hide them on screen.
    added = list(preview.columns[-len(scores.posterior.columns) - 1 :])
    show_table(
        preview[[*added, *preview.columns[: -len(added)]]], percent=added[1:], height=280, placeholder=""
    )
    show_notes(scores.notes)
