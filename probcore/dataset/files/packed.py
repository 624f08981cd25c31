"""A file's bytes, kept small in memory so that it can be read again under other settings."""

import hashlib
from dataclasses import dataclass

import pyarrow as pa

from probcore.dataset.files.limits import require_room


@dataclass(frozen=True, eq=False)
class Packed:
    """`read_csv` takes one of these too, so a caller can let go of the full bytes before it reads them."""

    compressed: bytes
    size: int
    digest: str
    codec: str

    @classmethod
    def of(cls, raw: bytes, quick: bool = False) -> "Packed":
        """`quick` takes less time and holds about two thirds more."""
        codec = "snappy" if quick else "zstd"
        return cls(pa.compress(raw, codec, asbytes=True), len(raw), hashlib.sha256(raw).hexdigest(), codec)

    def unpack(self) -> bytes:
        require_room(self.size)
        return pa.decompress(self.compressed, self.size, self.codec, asbytes=True)
