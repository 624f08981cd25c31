from tests.support import ROOT


def test_a_coin_is_flipped_and_its_flips_survive_leaving_the_page(visitor):
    visitor.open("bayesian_updating").sees("about 38.2%").click("A coin").click("Flip 10")
    visitor.go("Distributions").go("Bayesian updating").sees("in 10 flips")


def test_uploaded_summaries_are_pooled(visitor):
    visitor.open("data").upload(ROOT / "data" / "baseball_1970.csv").go("Bayesian updating")
    visitor.click("Rank many groups").sees("“Roberto Clemente” leads")
    assert visitor.download("CSV").count(b"\n") == 19
