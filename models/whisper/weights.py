"""The weights in a CTranslate2 `model.bin`, read one at a time."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_VERSION = 6
_TYPES = ("<f4", "i1", "<i2", "<i4", "<f2")
LARGEST = 127


class _Place(NamedTuple):
    kind: str
    shape: tuple[int, ...]
    offset: int


class Weights:
    def __init__(self, path: Path) -> None:
        self._path, self._places = path, {}
        with path.open("rb") as file:
            if _number(file, "I") != _VERSION or _text(file) != "WhisperSpec":
                raise ValueError(f"{path.name} is not a Whisper model in CTranslate2's format {_VERSION}")
            _number(file, "I")  # its revision
            for _ in range(_number(file, "I")):
                name, shape = _text(file), tuple(_number(file, "I") for _ in range(_number(file, "B")))
                kind, size = _number(file, "B"), _number(file, "I")
                if kind >= len(_TYPES):
                    raise ValueError(f"{path.name} holds bfloat16; convert it to int8 or float16")
                self._places[name] = _Place(_TYPES[kind], shape, file.tell())
                file.seek(size, 1)

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def shape(self, name: str) -> tuple[int, ...]:
        return self._places[name].shape

    def stored(self, name: str, rows: Sequence[int] | None = None) -> NDArray[Any]:
        kind, shape, offset = self._places[name]
        whole = np.memmap(self._path, kind, "r", offset, shape or (1,))
        return np.array(whole if rows is None else whole[list(rows)])

    def floats(self, name: str, rows: Sequence[int] | None = None) -> Floats:
        values = self.stored(name, rows).astype(np.float32)
        return (values.T / self.stored(f"{name}_scale", rows)).T if f"{name}_scale" in self else values

    def bytes_and_steps(self, name: str) -> tuple[NDArray[np.int8], Floats]:
        """A matrix in eight bits, and what one step is worth in each row."""
        if self._places[name].kind == "i1":
            return self.stored(name), np.reciprocal(self.floats(f"{name}_scale"))
        values = self.floats(name)
        steps = np.maximum(np.abs(values).max(axis=1), 1e-12) / LARGEST
        return np.rint(values / steps[:, None]).astype(np.int8), steps


def _number(file: BinaryIO, kind: str) -> int:
    return int(struct.unpack(f"<{kind}", file.read(struct.calcsize(f"<{kind}")))[0])


def _text(file: BinaryIO) -> str:
    return file.read(_number(file, "H"))[:-1].decode(errors="replace")
