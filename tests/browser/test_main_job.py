"""Upload a file and read the right numbers off the pages, entering by a deep link on a cold server."""

import pytest

from tests.browser.driver import serve
from tests.support import ROOT

# The textbook weather table, one row per day.
DAYS = [line.rpartition(",") for line in (ROOT / "data" / "storms.csv").read_text().split()]
WEATHER = "\n".join([DAYS[0][0], *(row for row, _, days in DAYS[1:] for _ in range(int(days)))]).encode()


@pytest.mark.parametrize(
    ("address", "answer"),
    [
        ("data", "1,309 rows"),
        ("tables", "72.7% (339 of 466)"),
        ("independence", "goes with"),
        ("naive_bayes", "survived"),
        ("distributions", "mean"),
        ("sampling", "exact"),
    ],
)
def test_a_deep_link_on_a_cold_server_gives_an_answer_and_the_whole_menu(address, answer, new_visitor):
    with serve() as server:
        visitor = new_visitor(server.url).open(address).sees(answer)
        assert visitor.page.locator("h1").inner_text().lower() == address.replace("_", " ")
        assert visitor.main.locator(".js-plotly-plot").count()
        assert len(visitor.titles()) == len(list((ROOT / "pages").glob("[a-z]*.py")))
        visitor.page.get_by_test_id("stSidebar").get_by_text("More models").wait_for()


def test_the_weather_tables_figures_are_read_off_all_six_pages(visitor):
    visitor.open("data").upload(("weather.csv", WEATHER)).sees("weather.csv has 1,000 rows")
    visitor.go("Tables").click("Ask a question").type("Probability that", "lightning = yes")
    visitor.type("Given that", "storm = yes").sees("38.5%: 250 of 650")  # 5/13
    visitor.type("Given that", "").type("Probability that", "storm = yes").sees("65.0%: 650 of 1,000")

    # φ = (250 × 300 − 400 × 50) / √(650 × 350 × 300 × 700) = 0.25
    visitor.go("Independence").sees("“lightning” goes with “storm”").sees("effect 0.25")
    visitor.choose("Does this column (X)", "thunder").choose("go with this one (Y)", "storm")
    visitor.choose("given these (Z)", "lightning").sees("Negligible")

    # The textbook product, with one added to each count.
    visitor.go("Naive Bayes").choose("Predict", "thunder").choose("lightning", "yes").choose("storm", "yes")
    with_thunder, without = 310 * 241 / 312 * 241 / 312, 690 * 411 / 692 * 61 / 692
    visitor.sees(f"{with_thunder / (with_thunder + without):.1%}").sees("200 of the 250")

    visitor.go("Distributions").sees("from -1 to 1 is 68.3%")
    visitor.go("Sampling").choose("Node to watch", "storm").sees("yes (exact: 65.0%)")
