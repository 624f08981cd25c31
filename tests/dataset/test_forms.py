"""Every example, saved again in each form that people have, gives the same table as the clean file."""

import csv
import gzip
import io
import re
import zipfile
from datetime import date
from functools import cache

import openpyxl
import pandas as pd
import pytest

import probcore as pc
from probcore.locations import DATA
from tests.dataset.files import as_csv, cells, contents, notes, read

NUMBER = re.compile(r"-?\d+(\.\d+)?")


@cache
def example(name):
    with (DATA / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    rows = [header, *rows[:: len(rows) // 150 + 1]]
    return rows, contents(read(as_csv(rows)))


def padded(rows, *lines):
    return [[*line, *[""] * (len(rows[0]) - len(line))] for line in lines]


def respelt(rows, change):
    return [rows[0], *([change(cell) for cell in row] for row in rows[1:])]


def with_dates(rows, form):
    is_date = re.compile(r"\d{4}-\d\d-\d\d").fullmatch
    return respelt(rows, lambda cell: date.fromisoformat(cell).strftime(form) if is_date(cell) else cell)


def with_total(rows):
    sums = [
        sum(float(row[place] or 0) for row in rows[1:]) if NUMBER.fullmatch(cell) else ""
        for place, cell in enumerate(rows[1])
    ]
    return [*rows, ["Total", *sums[1:]]]


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([float(cell) if NUMBER.fullmatch(str(cell)) else cell or None for cell in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(**files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(f"{name}.csv", text)
    return file.getvalue()


FORMS = {
    "semicolons": lambda rows: as_csv(rows, ";"),
    "tabs": lambda rows: as_csv(rows, "\t"),
    "pipes": lambda rows: as_csv(rows, "|"),
    "sep line": lambda rows: "sep=;\r\n" + as_csv(rows, ";", "\r\n"),
    "old Mac line ends": lambda rows: as_csv(rows, line_end="\r"),
    "all quoted, with a mark": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "spaces before quotes": lambda rows: "".join(
        ", ".join(as_csv([[cell]], line_end="", quoting=csv.QUOTE_ALL) for cell in row) + "\n" for row in rows
    ),
    "title": lambda rows: "Monthly report, final\n\n" + as_csv(rows, ";"),
    "padded title": lambda rows: as_csv([*padded(rows, ["Report"], ["By:", "Ann"], []), *rows]),
    "empty rows": lambda rows: as_csv([*rows[:3], [], *padded(rows, []), *rows[3:], *padded(rows, [], [])]),
    "empty columns": lambda rows: as_csv([["", row[0], "", *row[1:], ""] for row in rows]),
    "trailing separators": lambda rows: as_csv([rows[0], *([*row, ""] for row in rows[1:])]),
    "footnotes": lambda rows: as_csv([*rows, [], ["Source: the archive"], ["Figures may yet be revised"]]),
    "total": lambda rows: as_csv(with_total(rows)),
    "units": lambda rows: as_csv([rows[0], ["(unit)"] * len(rows[0]), *rows[1:]]),
    "group names above": lambda rows: as_csv([*padded(rows, ["Group"]), *rows]),
    "two files joined": lambda rows: as_csv([*rows[:5], rows[0], *rows[5:]]),
    "decimal commas": lambda rows: as_csv(
        respelt(rows, lambda c: c.replace(".", ",") if NUMBER.fullmatch(c) else c), ";"
    ),
    "NA for blanks": lambda rows: as_csv(respelt(rows, lambda cell: cell or "NA")),
    "day first": lambda rows: as_csv(with_dates(rows, "%d/%m/%Y")),
    "month names": lambda rows: as_csv(with_dates(rows, "%b %d, %Y")),
    "UTF-16": lambda rows: as_csv(rows, "\t").encode("utf-16"),
    "Windows-1252": lambda rows: ("Résumé des données à vérifier\n" + as_csv(rows)).encode("cp1252"),
    "GB18030": lambda rows: ("中国人口统计数据年度报告\n" * 3 + as_csv(rows)).encode("gb18030"),
    "gzip": lambda rows: gzip.compress(as_csv(rows).encode()),
    "zip": lambda rows: zipped(table=as_csv(rows)),
    "Excel": lambda rows: workbook(Cover=[["About this file"]], Table=[["Report"], [], *rows]),
    "Parquet": lambda rows: pd.read_csv(io.StringIO(as_csv(rows))).to_parquet(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_copy_gives_the_same_table(form):
    for name in pc.dataset.EXAMPLES:
        rows, clean = example(name)
        assert contents(read(FORMS[form](rows))) == clean, name


@pytest.mark.parametrize("name", sorted(set(pc.dataset.EXAMPLES) - {"messages"}))
def test_without_a_header_the_first_row_is_kept(name):
    rows, _ = example(name)
    data = read(as_csv(rows[1:]))
    assert (data.n_rows, data.columns[0]) == (len(rows) - 1, "column 1")
    assert "no header row" in notes(data)


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        (["Genève", "Besançon", "Orléans"], "cp1252"),
        (["北京市", "上海市", "广州市"], "gb18030"),
        (["Αθήνα", "東京", "é"], "utf-16"),
    ],
)
def test_labels_survive_their_encoding(labels, encoding):
    data = read(
        as_csv([["town", "size"], *([label, 5 + place] for place, label in enumerate(labels * 3))]).encode(
            encoding
        )
    )
    assert cells(data, "town") == labels * 3


def test_an_accent_far_into_a_file_decides_its_encoding():
    data = read(("town,zone\n" + "Paris,north\n" * 30_000 + "Orléans,south\n").encode("cp1252"))
    assert cells(data, "town")[-1] == "Orléans"


def test_any_other_encoding_can_be_chosen():
    assert cells(read("город\nМосква\nТверь\n".encode("cp1251"), encoding="cp1251"), "город") == [
        "Москва",
        "Тверь",
    ]


@pytest.mark.parametrize(
    "pack", [lambda a, b: workbook(first=a, second=b), lambda a, b: zipped(first=as_csv(a), second=as_csv(b))]
)
def test_a_sheet_or_zipped_file_can_be_chosen(pack):
    data = read(pack([["a", "b"], ["x", "y"]], [["c", "d"], ["u", "v"]]))
    assert data.columns == ["a", "b"] and "not “second" in notes(data)
    assert data.with_settings(pc.Settings(sheet=data.inferred.sheets[1])).columns == ["c", "d"]
    with pytest.raises(pc.ProbcoreError, match="no sheet “third”"):
        data.with_settings(pc.Settings(sheet="third"))


def test_excel_dates_and_errors_are_read():
    data = read(
        workbook(s=[["when", "share"], [date(2024, 1, 31), 0.1 + 0.2], [date(2024, 2, 1), "#DIV/0!"]])
    )
    assert cells(data, "when") == [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01")]
    assert cells(data, "share") == [0.3, None]


def test_parquet_types_are_read_and_nested_columns_reported():
    when = pd.to_datetime(["2024-01-31 23:30", None, "2024-02-01 08:00"])
    frame = pd.DataFrame(
        {"when": when.tz_localize("Asia/Tokyo"), "id": [2**53, 2**53 + 1, 5], "list": [[1], [], [2]]}
    )
    data = read(
        frame.assign(level=pd.Categorical(["a", None, "b"], ["a", "b", "unused"]), none=None).to_parquet()
    )
    assert data.frame["when"].dropna().tolist() == when.dropna().tolist()
    assert len(data["id"].levels) == 3 and cells(data, "level") == ["a", None, "b"]
    assert "“list”" in data.inferred.warnings[0]
