from tests.support import ROOT


def test_a_slider_moves_the_answer_and_a_typed_value_is_exact(visitor):
    visitor.open("distributions").choose("Family", "Binomial").sees("has mean 10 and variance 5")
    visitor.widget("Chance of success, p").get_by_role("slider").press("End")
    visitor.sees("Binomial(n = 20, p = 1) is always 20")
    visitor.click("Type exact values").type("Chance of success, p", "0.125").sees("has mean 2.5")
    assert b"parameter p,0.125" in visitor.download("CSV")


def test_an_uploaded_column_is_fitted_and_the_sliders_start_there(visitor):
    visitor.open("data").upload(ROOT / "data" / "horse_kicks.csv").go("Distributions")
    visitor.sees("Poisson(rate = 0.61) has mean 0.61").click("Fit a column").sees("fits the 200 values")
    assert b"poisson,fits" in visitor.download("CSV")
