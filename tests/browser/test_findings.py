from playwright.sync_api import expect

from tests.support import ROOT


def test_a_click_on_the_map_opens_that_pair_and_the_way_back_stays_open(visitor):
    visitor.open("findings")
    # The points are in order of strength, and the second is age with class.
    point = visitor.main.locator(".scatterlayer .point").nth(1).bounding_box()
    visitor.page.mouse.click(point["x"] + 20, point["y"] + 5, delay=200)
    expect(visitor.page.locator("h1")).to_have_text("Independence")
    visitor.settle().sees("“age” goes with “passenger_class”")
    visitor.go("Findings").sees("most striking first")


def test_a_reversal_opens_with_its_third_column(visitor):
    visitor.open("data").upload(ROOT / "data" / "berkeley_admissions.csv")
    visitor.go("Findings").sees("Simpson's paradox").click("Open this test")
    visitor.sees("“gender” goes with “admit” among cases alike in “dept”")
