"""Writing a file so that it is either whole or as it was."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from local_tools.library.errors import writing_to


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give an empty, owner-only file that becomes `target` if the block ends well."""
    partial = target.with_name(f".{target.name}.partial")
    try:
        with writing_to(target.parent):
            partial.unlink(missing_ok=True)  # left by a kill
            partial.touch(mode=0o600)
            yield partial
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
