"""Unpacking gzip and zip, within the limits."""

import gzip
import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from probcore import phrases
from probcore.dataset.files.decoding import not_a_table
from probcore.dataset.files.limits import check_bytes, require_room
from probcore.errors import ProbcoreError
from probcore.memory import MB

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".psv", ".tab", ".dat", ".data", ".txt")
_UNPACKED = "Once unpacked, this file"


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """Around a library's reader, which has many ways to fail on damaged bytes."""
    try:
        yield
    except BaseException as error:
        # A panic in a reader that is written in Rust is not an Exception.
        is_failure = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if isinstance(error, ProbcoreError) or not is_failure:
            raise
        raise ProbcoreError(
            f"This {what} cannot be opened: it is damaged, cut short or needs a password. Save it again."
        ) from error


def gunzip(raw: bytes) -> bytes:
    # Measured in a first pass, since the size that a gzip file states may be false.
    with refusing_damage("gzip file"):
        size = 0
        with gzip.open(io.BytesIO(raw)) as stream:
            while block := stream.read(4 * MB):
                check_bytes(size := size + len(block), _UNPACKED)
        return _read(gzip.open(io.BytesIO(raw)), size)


def unzip(archive: zipfile.ZipFile, chosen: str | None) -> tuple[bytes, str, list[str]]:
    """One table's bytes, its name, and the names of all the tables in the archive."""
    paths = {name: PurePosixPath(name.lower()) for name in archive.namelist() if "__MACOSX" not in name}
    tables = [name for suffix in _TABLE_SUFFIXES for name, path in paths.items() if path.suffix == suffix]
    if not tables:
        raise not_a_table("an archive or document with no CSV in it")
    name = choose_sheet(tables, chosen) if len(tables) > 1 else tables[0]
    size = archive.getinfo(name).file_size
    check_bytes(size, _UNPACKED)
    return _read(archive.open(name), size), name, tables


def choose_sheet(names: Sequence[str], chosen: str | None) -> str:
    if chosen is not None and chosen not in names:
        raise ProbcoreError(
            f"This file has no sheet {phrases.quoted(chosen)}. It has {phrases.names(names, 12)}."
        )
    return chosen or names[0]


def _read(stream: IO[bytes] | gzip.GzipFile, size: int) -> bytes:
    require_room(2 * size)
    with stream:
        return stream.read(size + 1)
