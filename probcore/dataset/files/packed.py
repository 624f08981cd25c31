"""A file's bytes, kept small in memory so that it can be read again under other settings."""

import hashlib
import io
from dataclasses import dataclass

import pyarrow as pa

from probcore.dataset.files.limits import require_room
from probcore.memory import MB

_BLOCK = 4 * MB


@dataclass(frozen=True, eq=False)
class Packed:
    blocks: tuple[bytes, ...]
    size: int
    digest: str

    @classmethod
    def of(cls, raw: bytes) -> "Packed":
        view = memoryview(raw)
        blocks = (
            pa.compress(view[at : at + _BLOCK], "snappy", asbytes=True) for at in range(0, len(raw), _BLOCK)
        )
        return cls(tuple(blocks), len(raw), hashlib.sha256(raw).hexdigest())

    def unpack(self) -> bytes:
        require_room(self.size)
        raw = io.BytesIO()
        for block in self.blocks:
            raw.write(pa.decompress(block, min(_BLOCK, self.size - raw.tell()), "snappy"))
        return raw.getvalue()
