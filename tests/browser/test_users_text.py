"""Names and levels show as typed: never styled, fetched, or read as numbers."""

import csv
import io

import numpy as np
import pytest

MARKUP = ["*net*", "__id__", "$a$", ":red[y]", "<b>x</b>", "![i](x.png)", ":smile: www.x.org a->b"]
NAMES = [f"{text} column" for text in MARKUP]
STYLED = "img[src*='x.png'], a[href*='x.org'], em:text-is('net'), strong:text-is('id'), b:text-is('x')"


def marked_up_table():
    rng = np.random.default_rng(0)
    shared = rng.integers(len(MARKUP), size=(400, 1))
    codes = np.where(
        rng.random((400, len(MARKUP))) < 0.7, shared, rng.integers(len(MARKUP), size=(400, len(MARKUP)))
    )
    text = io.StringIO()
    csv.writer(text).writerows([NAMES, *np.take(MARKUP, codes)])
    return text.getvalue().encode()


def ticks(visitor):
    return visitor.main.locator(".js-plotly-plot").first.locator(".xtick text")


def test_markup_is_shown_as_typed_on_every_page(visitor):
    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url))
    visitor.open("data").upload(("![i](x.png).csv", marked_up_table())).go("Tables")
    assert sorted(ticks(visitor).all_text_contents()) == sorted(MARKUP)
    visitor.click("Ask a question").type("Probability that", '"no such" = 1')
    for name in NAMES:
        visitor.sees(f"“{name}”")
    for title in visitor.titles():
        visitor.go(title)
        assert not visitor.page.locator(STYLED).count(), title
        assert not visitor.main.locator(".katex annotation").get_by_text("a", exact=True).count(), title
    assert not [url for url in requests if "x.png" in url]


@pytest.mark.parametrize("levels", [["01", "1", "2", "10", "other"], ["2024-01", "2024-02", "2024-11"]])
def test_levels_that_look_like_numbers_or_dates_get_evenly_spaced_bars(visitor, levels):
    visitor.open("data").upload(("levels.csv", "\n".join(["level", *levels * 3]).encode())).go("Tables")
    assert ticks(visitor).all_text_contents() == levels
    centres = [box["x"] + box["width"] / 2 for box in (tick.bounding_box() for tick in ticks(visitor).all())]
    assert np.ptp(np.diff(centres)) < 3
