def test_a_series_is_offered_and_its_moves_are_downloaded(visitor):
    visitor.open("sequences").click("Load the example: Seattle weather, 2012 to 2015")
    visitor.sees("The next “weather” depends on the current one")
    assert b"sun,sun,495,713," in visitor.download("CSV")
    visitor.click("Hidden states").sees("hidden states: about")


def test_the_example_process_is_solved_both_ways(visitor):
    visitor.open("sequences").click("Decisions").sees("“replace” when “broken”")
    visitor.click("Value iteration").sees("Value iteration settled").sees("“replace” when “broken”")
