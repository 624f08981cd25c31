"""One sheet of an Excel workbook as CSV, so that titles, totals and values are read as in any other file."""

import csv
import io
import re
import zipfile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from probcore.dataset.files.archives import choose_sheet, refusing_damage
from probcore.dataset.files.limits import check_bytes, require_room
from probcore.errors import ProbcoreError
from probcore.memory import MB

_BYTES_PER_CELL = 48
_COLUMN = re.compile(rb""" r=["']([A-Z]{1,7})[0-9]""")
_ROW = re.compile(rb"""row r=["']([0-9]{1,10})""")


def check_workbook(archive: zipfile.ZipFile) -> None:
    """calamine lays a sheet out in full, so one cell in a far corner could take all the memory there is."""
    unpacked = sum(member.file_size for member in archive.infolist())
    check_bytes(unpacked, "Once unpacked, this workbook")
    cells = max((_extent(archive, name) for name in archive.namelist() if "worksheets/" in name), default=0)
    check_bytes(cells, "From its first cell to its last, a sheet of this workbook")
    require_room(unpacked + _BYTES_PER_CELL * cells)


def sheet_as_csv(raw: bytes, chosen: str | None) -> tuple[bytes, str, list[str]]:
    """The text of the chosen sheet, or else of the first with a table in it; its name; and all the names."""
    with refusing_damage("workbook"), CalamineWorkbook.from_filelike(io.BytesIO(raw)) as workbook:
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)]
        candidates = names if chosen is None else [choose_sheet(names, chosen)]
        # A cover sheet has a few lines in one column.
        for least_width in (2, 1):
            for name in candidates:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                if sheet.height >= least_width and sheet.width >= least_width:
                    text = io.StringIO()
                    rows = sheet.iter_rows(preserve_errors=True)
                    csv.writer(text, lineterminator="\r\n").writerows(map(_spell, row) for row in rows)
                    return text.getvalue().encode(), name, names
    raise ProbcoreError(
        f"This {'workbook' if chosen is None else 'sheet'} is empty. Choose one with a table in it."
    )


def _spell(cell: object) -> str:
    if isinstance(cell, float):
        # Excel shows 15 digits; the rest is noise from its sums.
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e18 else f"{cell:.15g}"
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, CellError) else str(cell)


def _extent(archive: zipfile.ZipFile, name: str) -> int:
    letters, rows, tail = {b"A"}, 1, b""
    with archive.open(name) as stream:
        while block := stream.read(4 * MB):
            block = tail + block
            letters.update(_COLUMN.findall(block))
            rows, tail = max([rows, *map(int, _ROW.findall(block))]), block[-30:]
    last = max(letters, key=lambda column: (len(column), column))
    return rows * sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(last)))
