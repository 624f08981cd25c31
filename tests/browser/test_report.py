from playwright.sync_api import expect

from tests.browser.driver import Visitor
from tests.support import CASES


def test_a_pinned_result_reaches_an_offline_report_and_survives_a_refresh(visitor, browser, tmp_path):
    visitor.open("data").upload(CASES / "gaps.csv").go("Tables").click("Pin to report").go("Report")
    visitor.sees("1 pinned result").sees("P(plan | region)")
    (report := tmp_path / "report.html").write_bytes(visitor.download("Report (HTML)"))
    workspace = visitor.download("Save the workspace")

    reader, requests, errors = Visitor(browser, "").page, [], []
    reader.context.set_offline(True)
    reader.on("request", lambda request: requests.append(request.url))
    reader.on("pageerror", lambda error: errors.append(error))
    reader.goto(report.as_uri())
    assert reader.locator("#section-1 .barlayer .point").count() == 4
    assert (requests, errors) == ([report.as_uri()], [])
    reader.context.close()

    next_month = b"plan,region,churn\n" + b"basic,east,no\nplus,west,no\n" * 50
    visitor.open("data").upload(("next.csv", next_month)).go("Report").upload(("workspace.json", workspace))
    visitor.sees("it was saved with “gaps.csv”").sees("100% (50 of 50) when region = west")


def test_a_reopened_pin_has_the_chart_that_was_pinned(visitor):
    visitor.open("tables").click("Heat map").click("Pin to report").go("Report")
    workspace = visitor.download("Save the workspace")
    visitor.open("report").upload(("workspace.json", workspace)).sees("1 pinned result")
    expect(visitor.main.locator(".heatmaplayer .hm")).to_have_count(1)
