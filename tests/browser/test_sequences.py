def test_a_series_is_offered_and_its_moves_are_downloaded(visitor):
    visitor.open("sequences").click("Load the example: Seattle weather, 2012 to 2015")
    visitor.sees("The next “weather” depends on the current one")
    assert b"sun,sun,495,713," in visitor.download("CSV")
    visitor.click("Hidden states").sees("hidden states: about")


def test_the_example_process_is_solved_both_ways(visitor):
    visitor.open("sequences").click("Decisions").sees("“replace” when “broken”")
    visitor.click("Value iteration").sees("Value iteration settled").sees("“replace” when “broken”")


def edit_first_row(visitor, across, text):
    grid = visitor.main.get_by_test_id("stDataFrame")
    grid.click(position={"x": across * grid.bounding_box()["width"], "y": 52})
    visitor.settle().page.keyboard.press("Enter")
    cell = visitor.page.locator("#portal input")
    cell.fill(text)
    visitor.settle()
    cell.press("Enter")
    return visitor.settle()


def test_edits_to_the_example_are_answered_kept_or_refused(visitor):
    visitor.open("sequences").click("Decisions").sees("“run” when “good”")
    edit_first_row(visitor, 0.93, "-50").sees("“service” when “good”")
    visitor.click("Markov chain").click("Decisions").sees("“service” when “good”")
    assert visitor.main.get_by_test_id("glide-cell-5-0").text_content() == "-50"
    edit_first_row(visitor, 0.72, "0.3").sees("are 0.3 and 0.2")
