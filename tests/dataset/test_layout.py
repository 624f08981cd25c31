"""Finding the table in a file, and reporting what does not fit."""

import pytest

import probcore as pc
from probcore.dataset.files import body
from tests.dataset.files import cells, notes, read

ROWS = "oak,1.5,7\nelm,2.5,9\noak,3.5,4\nelm,4.5,8\noak,5.5,3\n"


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("tree,2019,2020\n", ["tree", "2019", "2020"]),
        ("0,1,2\n", ["0", "1", "2"]),
        (",height,age\n", ["column 1", "height", "age"]),
        ("# made by a logger, v2\n# site 4\ntree,height,age\n", ["tree", "height", "age"]),
        ("Exported by,Ann\nDate,2024-01-31\ntree,height,age\n", ["tree", "height", "age"]),
        ("tree,height,age\n,m,years\n", ["tree", "height", "age"]),
        ("Q1,Q2,Q3\nWhich tree?,How tall is it?,How old is it?\n", ["Q1", "Q2", "Q3"]),
        ("tree,size,size\n,height,age\n", ["tree", "height", "age"]),
        ('tree,"height\nin m",age\n', ["tree", "height in m", "age"]),
        ("BMI,MZ,Größe\n", ["BMI", "MZ", "Größe"]),
        ("", ["column 1", "column 2", "column 3"]),
    ],
)
def test_the_header_is_found(top, names):
    data = read(top + ROWS)
    assert (data.columns, data.n_rows) == (names, 5)


def test_grouped_names_are_joined_where_they_repeat():
    data = read(
        ",men,,women,\ntown,mean,sd,mean,sd\nAlder,1.5,2.5,3.5,4.5\nBirch,2.5,3.5,4.5,5.5\nCedar,1,2,4,9\n"
    )
    assert data.columns == ["town", "men mean", "men sd", "women mean", "women sd"]


def test_a_stray_word_in_the_first_row_is_no_second_header():
    assert read("tree,height,age\noak,tall,\n" + ROWS).n_rows == 6


def test_a_header_may_repeat_a_value_of_its_column():
    assert read("spam\n" + "spam\nham\n" * 9).columns == ["spam"]
    assert read("a,b\n" + "a,b\nb,a\na,a\n" * 9).columns == ["a", "b"]


def test_a_title_above_one_column_is_left_out():
    assert read("Survey of 2024\n\nanswer\n" + "yes\nno\n" * 9).columns == ["answer"]


def test_row_names_without_a_name_of_their_own_shift_nothing():
    assert cells(read('"tree","height"\n"1","oak",1.5\n"2","elm",2.5\n"3","ash",4\n'), "tree") == [
        "oak",
        "elm",
        "ash",
    ]


def test_the_header_and_the_footer_can_be_overruled():
    text = "tree,height,age\n" + ROWS + "Total,17.5,31\n"
    assert read(text).n_rows == 5 and "“Total 17.5 31”" in notes(read(text))
    assert read(text, keep_footer=True).n_rows == 6
    assert read(text, header_line=0, keep_footer=True).n_rows == 7
    assert read(text, header_line=2).columns == ["oak", "1.5", "7"]
    assert read(text, header_rows=2).n_rows == 4
    assert read(text, separator=";").columns == ["tree,height,age"]


@pytest.mark.parametrize(
    "last", [",17.5,31\n", "All,17.5,31\n", "Note: heights in m, ages in years, or, not\n", "(5 rows)\n"]
)
def test_other_footers_are_left_out(last):
    assert cells(read("tree,height,age\n" + ROWS + last), "age") == [7, 9, 4, 8, 3]


@pytest.mark.parametrize("last", [",6.5,2\n", "ash,,\n", "red oak,,\n"])
def test_a_last_row_with_blanks_is_no_footer(last):
    assert read("tree,height,age\n" + ROWS + last).n_rows == 6


def test_a_brand_called_total_is_no_footer():
    assert read("brand,town,price\nShell,Alder,1.5\nEsso,Birch,1.6\nTotal,Cedar,1.4\n").n_rows == 3


def test_subtotals_are_asked_about():
    data = read("sex,smokes,count\nf,yes,3\nf,no,7\nf,Total,10\nm,yes,4\nm,no,6\nm,Total,10\n")
    assert data.with_settings(data.inferred.doubts[0].accepted(data.settings)).n == 20


def test_one_column_keeps_its_blanks_and_its_commas():
    assert cells(read("height\n1,5\n\n2,25\n3\n\n"), "height") == [1.5, None, 2.25, 3]
    assert cells(read("remark\ngood\nslow, but fine\nbad\nfine\n"), "remark")[1] == "slow, but fine"


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(body, "FIRST_BLOCK", 50)
    monkeypatch.setattr(body, "BLOCK", 90)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_numbers_count_empty_lines_and_quoted_line_breaks(line_end):
    lines = ["a,b", *["x,y"] * 60, "", '"two', 'lines",y', *["x,y"] * 60, "x,y,z", *["x,y"] * 60, "x", "x,y"]
    long, short = read(line_end.join(lines)).inferred.warnings
    assert f"line {lines.index('x,y,z') + 1}." in long and f"line {lines.index('x') + 1};" in short


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("gap", [0, 3, 40])
def test_stray_quotes_swallow_no_rows(gap):
    remarks = [
        *["fine"] * 40,
        '"never closed',
        *["fine"] * gap,
        '"nor this',
        *["fine"] * 40,
        '5" pipe',
        '"Big" Tom',
    ]
    data = read("side\tremark\n" + "".join(f"left\t{remark}\n" for remark in remarks))
    assert cells(data, "remark") == remarks
    assert "lines 42 and" in data.inferred.warnings[0]


def test_quotes_that_pair_up_across_rows_are_reported():
    assert "line 2 runs over" in notes(read('a,b,c\nx,y,"big\nx,y,z\nx,y,5"\nx,y,z\n'))


def test_unquoted_separators_throughout_are_refused():
    with pytest.raises(pc.ProbcoreError, match="2 names, but the rows from line 2 have 3"):
        read("name,age\nAllen, Ann,29\nBell, Bob,31\nCole, Cy,40\n")


def test_a_table_whose_cells_all_differ_loses_only_its_empty_rows(small_blocks, monkeypatch):
    monkeypatch.setattr(body, "FIRST_BLOCK", 5000)
    rows = [f"{row}.5, {row}.25\n" for row in range(1000)]
    data = read("".join(["a,b\n", *rows[:900], " , \n", *rows[900:]]))
    assert data["b"].values.tolist() == [row + 0.25 for row in range(1000)]
