"""Where homes are, and how to start an engine on one."""

from __future__ import annotations

import sys
from pathlib import Path

from platformdirs import user_data_path

SAMPLE_MARK = "sample.txt"
FONT_FILE = "chinese-font.ttf"


def default_home() -> Path:
    return user_data_path("linehand", appauthor=False) / "home"


def sample_home(folder: Path | None = None) -> Path:
    """The sample plant's own home. An engine that opens it writes the plant's files beside it."""
    home = (folder or default_home().with_name("sample")) / "home"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / SAMPLE_MARK).write_text("This home holds only Linehand's invented sample plant.\n", encoding="utf-8")
    return home


def serve_command(home: Path) -> list[str]:
    # -P keeps the working folder off the import path, where someone's `models` folder would hide ours.
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "desktop_app"]
    return [*program, "--home", str(home), "serve"]
