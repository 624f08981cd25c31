"""From bytes to UTF-8."""

import codecs
import io
import re
import sys

import chardet
import pyarrow as pa

from probcore import phrases
from probcore.dataset.files.limits import require_room
from probcore.errors import ProbcoreError
from probcore.memory import MB

# With more candidates, short Western files are taken for Big5 and the like.
ENCODING_NAMES = {
    "ascii": "plain ASCII",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
    "cp1252": "Windows-1252 (Western European)",
    "gb18030": "GB18030 (Chinese)",
}
_OTHER_FORMATS = {
    "a PDF": rb"%PDF-",
    "a web page or XML": rb"(?i)\s*<(\?xml|!doctype|html|table)",
    "JSON": rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[[^\]\n]*\]\s*,\s*\[',
}


def not_a_table(what: str) -> ProbcoreError:
    return ProbcoreError(
        f"This file is {what}, not a table that can be read. Save it as CSV, Excel or Parquet."
    )


def decode(raw: bytes, chosen: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, which may begin with its mark, and the encoding that it was in."""
    encoding = (
        chosen
        or chardet.detect(
            raw,
            max_bytes=sys.maxsize,  # given len(raw), its compiled slices copy the file twice
            include_encodings=ENCODING_NAMES,
            compat_names=False,
            no_match_encoding=None,
        )["encoding"]
    )
    if encoding is None:
        raise ProbcoreError(
            "This file is not a table that can be read: it has many control characters, or is in an unusual "
            "encoding. If it is a CSV all the same, choose its encoding (utf-8 is the commonest). If not, "
            "save it as CSV, Excel or Parquet."
        )
    # chardet names these only if every byte fits, but it lets the last character be cut short.
    is_checked = not chosen and encoding in ("ascii", "utf-8")
    text = _as_utf8(raw, encoding, valid_up_to=raw.rfind(b"\n") + 1 if is_checked else 0)
    for what, start in _OTHER_FORMATS.items():
        if re.match(start, text[:1000].removeprefix(codecs.BOM_UTF8)):
            raise not_a_table(what)
    return text, encoding


def _as_utf8(raw: bytes, encoding: str, valid_up_to: int) -> bytes:
    try:
        "".encode(encoding)  # also refuses codecs that are not for text, such as zlib
    except (LookupError, ValueError) as error:
        raise ProbcoreError(
            f"There is no encoding {phrases.quoted(encoding)}. Try utf-8 or cp1252."
        ) from error
    is_utf8 = encoding in ("ascii", "utf-8", "utf-8-sig")
    require_room(0 if is_utf8 else 2 * len(raw))
    try:
        if is_utf8:  # checked where it lies, without a copy
            offsets = pa.array([valid_up_to, len(raw)], pa.int64()).buffers()[1]
            pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(raw)]).validate(
                full=True
            )
            return raw
        blocks = (raw[start : start + MB] for start in range(0, len(raw), MB))
        text = io.BytesIO()
        text.writelines(block.encode() for block in codecs.iterdecode(blocks, encoding))
    except ValueError as error:
        raise ProbcoreError(
            f"This file is not valid {phrases.quoted(encoding)} text: it is damaged, or in another encoding. "
            "Choose another encoding, or save it again as UTF-8."
        ) from error
    return text.getvalue()
