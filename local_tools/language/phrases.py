"""What Linehand says, in each language, kept in a TOML file beside the module that says it."""

import tomllib
from functools import cached_property
from pathlib import Path

from local_tools.language.normalise import Language


class Phrases:
    """Entries such as `no_data = { en = "No data for {period}.", zh = "{period}没有数据。" }`."""

    def __init__(self, path: Path | str) -> None:
        self._path = Path(path)

    @cached_property
    def _entries(self) -> dict[str, dict[str, str]]:
        return tomllib.loads(self._path.read_text(encoding="utf-8"))

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def say(self, key: str, language: Language, /, **values: object) -> str:
        """The phrase with its placeholders filled. Braces within the values stay as they are."""
        return self._entries[key][language].format(**values)
