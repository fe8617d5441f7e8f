"""The words that this planner knows, and those that it says."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from local_tools.language.phrases import Phrases

FOLDER = Path(__file__).parent
say = Phrases(FOLDER / "phrases.toml").say


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def listed(name: str, key: str) -> frozenset[str]:
    return frozenset(word.strip() for word in data(name)[key].split(","))


@cache
def pattern(key: str) -> re.Pattern[str]:
    return re.compile(data("words")[key])
