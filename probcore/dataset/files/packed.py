"""A file's bytes, kept small in memory so that it can be read again under other settings."""

from dataclasses import dataclass

import pyarrow as pa

from probcore.dataset.files.limits import require_room

_CODEC = "snappy"


@dataclass(frozen=True, eq=False)
class Packed:
    compressed: bytes
    size: int

    @classmethod
    def of(cls, raw: bytes) -> "Packed":
        return cls(pa.compress(raw, _CODEC, asbytes=True), len(raw))

    def unpack(self) -> bytes:
        require_room(self.size)
        return pa.decompress(self.compressed, self.size, _CODEC, asbytes=True)
