def test_a_rule_given_under_learn_is_held_against_the_data(visitor):
    visitor.open("network").click("Learn").sees("Arrows are not causes")
    visitor.click("Tell it what you know: columns, order in time, required and forbidden arcs")
    visitor.choose("Tier 1 (earliest)", "sex").choose("Tier 2", "survived")
    visitor.choose("Arc from", "sex").choose("Arc to", "survived").click("Forbid")
    visitor.click("Against the data").sees("The furthest from true is that")
