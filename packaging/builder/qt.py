"""Cuts Qt down to the modules that the window uses."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from builder.stages import LEFT_OUT, LINUX, PROJECT, BuildError, Target

KEPT = LEFT_OUT["qt"]


def check_imports() -> None:
    sources = (path.read_text(encoding="utf-8") for path in (PROJECT / "desktop_app").rglob("*.py"))
    used = {module for text in sources for module in re.findall(r"PySide6\.Qt(\w+)", text)}
    if missing := used - set(KEPT["modules"]):
        raise BuildError(f"The window imports Qt{min(missing)}. Add it to packaging/left-out.toml.")


def trim(pyside: Path, target: Target) -> None:
    qt = pyside / "Qt" if target is LINUX else pyside
    modules = [path for name in KEPT["modules"] for path in pyside.glob(f"Qt{name}.*") if path.suffix != ".pyi"]
    plugins = [path for pattern in KEPT["plugins"] for path in (qt / "plugins").glob(pattern)]
    # The Visual C++ runtime beside Python is newer, and torch crashes on the one that Qt brings.
    libraries = [path for path in (*pyside.iterdir(), *qt.glob("lib/*")) if not re.match("msvcp|vcrun", path.name)]
    kept = _with_needs([*modules, *plugins], {path.name.lower(): path for path in libraries})
    kept |= {*pyside.glob("*.py"), *pyside.glob("support/*.py")}
    kept |= {qt / "translations" / name for name in KEPT["translations"]}
    for path in sorted(pyside.rglob("*"), reverse=True):
        if path.is_file() and path not in kept:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def _with_needs(binaries: Iterable[Path], libraries: dict[str, Path]) -> set[Path]:
    kept, waiting = set(), list(binaries)
    while waiting:
        if (binary := waiting.pop()) not in kept:
            kept.add(binary)
            headers = subprocess.check_output(["objdump", "-p", binary], text=True, errors="replace")
            needed = re.findall(r"(?:NEEDED|DLL Name:)\s+(\S+)", headers)
            waiting += [libraries[name.lower()] for name in needed if name.lower() in libraries]
    return kept
