import pytest

from probcore.dataset.columns.naming import hints, words_in


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("userID", "user id"),
        ("user_id", "user id"),
        ("HTTPStatus (code)", "http status code"),
        ("N2O", "n2 o"),
        ("2020 day1", "2020 day1"),
        ("ÚltimoAño", "último año"),
        ("GrößeTür", "größe tür"),
        ("Tür", "tür"),
        ("été", "été"),
        ("客户id", "客户 id"),
        ("%", ""),
    ],
)
def test_a_name_is_split_into_its_words(name, words):
    assert words_in(name) == words.split()


def test_digits_do_not_hide_what_a_name_hints_at():
    assert hints("store2") == hints("store 2") == hints("store")
