import pytest

from probcore import phrases


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.99996, "over 99.9%"),
        (0.00004, "0.004%"),
        (0.382, "38.2%"),
        (float("nan"), "no data"),
    ],
)
def test_a_share_is_never_rounded_to_certainty(share, text):
    assert phrases.percent(share) == text


@pytest.mark.parametrize(
    ("value", "text"), [(1234567.8, "1,234,568"), (0.012345, "0.0123"), (-0.0, "0"), (99.99, "100")]
)
def test_a_number_keeps_its_whole_units(value, text):
    assert phrases.number(value) == text


def test_a_p_value_too_small_for_a_float_is_a_bound():
    assert phrases.p_value(0.0) == "p < 1e-300"


def test_a_long_list_says_how_many_more():
    assert phrases.listed("abcdefg", most=3) == "a, b and 5 more"
