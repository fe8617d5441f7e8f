"""What can go wrong with a model, worded in each language with what to do about it."""

from __future__ import annotations

import tomllib
from pathlib import Path


class ModelError(Exception):
    """`text` holds the message by language; `str()` gives the English one."""

    def __init__(self, key: str, /, **values: object) -> None:
        messages = tomllib.loads(Path(__file__).with_name("messages.toml").read_text(encoding="utf-8"))
        roles = messages["roles"].get(values.get("role"), {})
        self.text: dict[str, str] = {
            language: message.format(**{**values, "role": roles.get(language)})
            for language, message in messages[key].items()
        }
        super().__init__(self.text["en"])


class ModelUnavailable(ModelError):
    """A model is missing or damaged. Whatever does not need it still works."""
