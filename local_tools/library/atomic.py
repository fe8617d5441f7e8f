"""Writing a file so that it is either whole or as it was."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from local_tools.library.errors import LibraryError, writing_to


@contextmanager
def replacing(target: Path, mode: int = 0o600) -> Iterator[Path]:
    """Give an empty file that becomes `target` if the block ends well."""
    partial = target.with_name(f".{target.name}.partial")
    try:
        with writing_to(target.parent):
            partial.unlink(missing_ok=True)  # left by a kill
            partial.touch(mode)
            yield partial
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def replace_file(target: Path, content: bytes) -> None:
    """Whoever may read the folder may read this file."""
    try:
        with replacing(target, 0o666) as partial:
            partial.write_bytes(content)
    except OSError as error:
        raise LibraryError("cannot_write", path=target, detail=error.strerror) from error
