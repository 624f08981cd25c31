from tests.support import ROOT


def test_dates_get_a_season_and_a_checked_band(visitor):
    visitor.open("data").upload(ROOT / "data" / "mauna_loa_co2.csv").go("Curves")
    visitor.sees("A season repeats every year").click("Check the band").sees("rows kept out of the fit")
