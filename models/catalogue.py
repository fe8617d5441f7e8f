"""The models that Linehand knows how to fetch."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

Role = Literal["chat", "embedding", "reranking", "hearing", "speaking"]
ROLES: tuple[Role, ...] = get_args(Role)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Checksum(Record):
    size: int
    sha256: str | None  # the hub states none for a small file


class Entry(Record):
    name: str
    role: Role
    tier: Literal["standard", "compact", "optional"]
    summary: str
    licence: str
    languages: tuple[str, ...]
    repository: str
    revision: str = "main"
    files: dict[str, Checksum] = {}
    patterns: tuple[str, ...] = ()  # in lower case: the files of an entry that is not pinned
    convert: Literal["gguf", "whisper"] | None = None


@cache
def catalogue() -> dict[str, Entry]:
    """By name. Within a role, the standard model comes before the compact one."""
    entries = tomllib.loads(Path(__file__).with_name("catalog.toml").read_text(encoding="utf-8"))
    return {name: Entry(name=name, **fields) for name, fields in entries.items()}
