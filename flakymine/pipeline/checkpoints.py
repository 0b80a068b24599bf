"""The results of finished tasks, kept beside a store until its run has ended well.

A run is one transaction, so a killed one leaves nothing in the store. The next takes these
results instead of working them out again.
"""

from __future__ import annotations

import hashlib
import io
import pickle
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
import zstandard

Result = TypeVar("Result")


class Checkpoints:
    def __init__(self, store: Path) -> None:
        # Hidden, so that it is not mined with the folder that it may lie in.
        self._folder = store.with_name(f".{store.name}.unfinished")

    @staticmethod
    def name(*task: object) -> str:
        written = io.BytesIO()
        pickler = pickle.Pickler(written)
        # Without a memo the bytes depend on values alone, not on which objects are shared.
        pickler.fast = True
        pickler.dump(task)
        return hashlib.sha256(written.getbuffer()).hexdigest()

    def load(self, name: str, kind: type[Result]) -> tuple[Result] | None:
        """None also for a result that the kill cut short."""
        try:
            return (unpack((self._folder / name).read_bytes(), kind),)
        except (OSError, zstandard.ZstdError):
            return None

    def save(self, name: str, packed: bytes) -> None:
        # The run is as good without. If the disk is full, the store says so.
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            (self._folder / name).write_bytes(packed)

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def pack(result: object) -> bytes:
    compressor = zstandard.ZstdCompressor(level=-1, write_checksum=True)
    return compressor.compress(msgspec.msgpack.encode(result))


def unpack(packed: bytes, kind: type[Result]) -> Result:
    return msgspec.msgpack.decode(zstandard.decompress(packed), type=kind)
