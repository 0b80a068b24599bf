"""Output files, which appear whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flakymine.core.errors import FlakymineError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` only if the block ends well."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise FlakymineError(f"cannot write {path}: {path.parent} is not a folder") from None
    except OSError as error:
        raise FlakymineError(f"cannot write {path}: {error.strerror or error}") from error


def write_file(path: Path, content: bytes) -> Path:
    with whole_file(path) as draft:
        draft.write_bytes(content)
    return path
