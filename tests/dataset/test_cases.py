"""The acceptance cases for labels and bins, and the csv-spectrum parser cases."""

import json

import probcore as pc
from tests.dataset.files import cells, notes, tally
from tests.support import CASES, reference_file


def four_bins(name):
    return pc.read_csv(CASES / "bins.csv", settings=pc.Settings(bins={name: {"quantiles": 4}}))


def test_na_is_a_label_among_country_codes_and_a_blank_among_numbers():
    data = pc.read_csv(CASES / "labels.csv")
    assert tally(data, "country") == {"BW": 1, "NA": 3, "ZA": 1}
    assert tally(data, "smoker") == {"None": 3, "Light": 2, "Heavy": 1}
    assert data.frame.isna().sum().to_dict() == {"country": 1, "smoker": 0, "setting": 2, "dose": 2}
    assert data.frame["dose"].sum() == 10
    assert "“NA” is kept as a label, being one of several two-letter codes" in notes(data)
    assert "“null” is read as blank" in notes(data)


def test_codes_stay_as_typed_and_letter_case_is_merged():
    data = pc.read_csv(CASES / "codes.csv")
    assert tally(data, "postcode") == {"00501": 1, "01234": 2, "1234": 1}
    assert tally(data, "account") == {"9007199254740992": 1, "9007199254740993": 2}
    assert tally(data, "flag") == {"FALSE": 1, "TRUE": 3}
    assert "“true” as “TRUE”" in notes(data)


def test_a_repeated_name_does_not_displace_another():
    data = pc.read_csv(CASES / "twin-headers.csv")
    assert data.frame.iloc[0].to_dict() == {"score": "a", "score (2)": "b", "score.1": "c"}
    assert "now “score (2)”" in notes(data)


def test_ragged_rows_are_reported_and_nothing_shifts():
    data = pc.read_csv(CASES / "ragged.csv")
    assert [cells(data, name) for name in data.columns] == [
        ["Birch", "Cedar"],
        ["large", "small"],
        ["south", None],
    ]
    long, short = data.inferred.warnings
    assert "line 2" in long and "line 4" in short


def test_trailing_separators_add_no_column():
    frame = pc.read_csv(CASES / "trailing.csv").frame
    assert frame.to_dict("list") == {
        "town": ["Alder", "Birch"],
        "size": ["small", "large"],
        "zone": ["north", "south"],
    }


def test_ties_give_fewer_bins_and_a_note():
    assert tally(four_bins("visits"), "visits") == {"0": 9, "1 or more": 3}
    assert "2 bins rather than 4" in notes(four_bins("visits"))
    assert tally(four_bins("fee"), "fee") == {"7": 12}


def test_outliers_and_infinities_do_not_upset_bins():
    assert tally(four_bins("income"), "income") == {
        "under 24": 3,
        "24 to 26": 3,
        "27 to 29": 3,
        "30 or more": 3,
    }
    assert sum(tally(four_bins("ratio"), "ratio").values()) == 10
    assert "2 infinite values" in notes(four_bins("ratio"))


def test_every_csv_spectrum_file_gives_its_rows():
    files = sorted(reference_file("csv_spectrum/csvs").glob("*.csv"))
    assert len(files) == 11
    for file in files:
        expected = json.loads((file.parent.parent / "json" / f"{file.stem}.json").read_text("utf-8"))
        data = pc.read_csv(file)
        found = {name: [[*data[name].levels, ""][code] for code in data[name].codes] for name in data.columns}
        assert found == {name: [row[name] for row in expected] for name in expected[0]}, file.name
