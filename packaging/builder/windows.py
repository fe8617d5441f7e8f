"""The Windows setup program, built on Linux.

The libraries travel in it as an archive that the installed Python unpacks, so that they are compressed only once.
"""

from __future__ import annotations

import re
import shutil
from collections import Counter
from pathlib import Path

from builder.llama import MINGW
from builder.runtime import program, runtime
from builder.stages import (
    CACHE,
    ICON,
    PACKAGING,
    WINDOWS,
    XZ,
    BuildError,
    cached,
    emptied,
    link_tree,
    project,
    run,
    write_tar,
)

FILES = PACKAGING / "windows"
LONGEST_PATH = 170  # of Windows' 260 characters; the rest is for the installation's folder
ICON_SIZE = "256"
UTF8 = b'<activeCodePage xmlns="http://schemas.microsoft.com/SMI/2019/WindowsSettings">UTF-8</activeCodePage>'


def build_setup(dist: Path) -> Path:
    libraries, version = runtime(WINDOWS), project()["version"]
    packages = Path("python", WINDOWS.site_packages)
    payload = emptied(CACHE / "payload-windows")
    link_tree(libraries, payload)
    shutil.rmtree(payload / packages)
    link_tree(program(WINDOWS), payload)
    launchers = cached("launchers", _make_launchers, *FILES.glob("launcher.*"), ICON)
    for launcher in launchers.glob("*.exe"):
        shutil.copy(launcher, payload)
    _use_utf8(payload / "python/python.exe")
    _check_names(libraries)

    def compress(folder: Path) -> None:
        write_tar(folder / "libraries.tar.xz", libraries / packages, ".", XZ)

    setup = dist / f"linehand-{version}-windows-x64-setup.exe"
    defined = {
        "VERSION": version,
        "PAYLOAD": payload,
        "LIBRARIES": cached("compressed-windows", compress, libraries, XZ) / "libraries.tar.xz",
        "KILOBYTES": sum(path.stat().st_size for path in (libraries / packages).rglob("*")) // 1024,
        "ICON": launchers / "linehand.ico",
        "OUTPUT": setup,
    }
    options = (f"-D{name}={value}" for name, value in defined.items())
    run("makensis", "-V2", "-INPUTCHARSET", "UTF8", *options, FILES / "linehand.nsi", LC_ALL="C.UTF-8")
    return setup


def _make_launchers(folder: Path) -> None:
    run("rsvg-convert", "--width", ICON_SIZE, "--output", "large.png", ICON, cwd=folder)
    run("rsvg-convert", "--width", "32", "--output", "small.png", ICON, cwd=folder)
    run("icotool", "--create", "--output", "linehand.ico", "--raw", "large.png", "small.png", cwd=folder)
    run(f"{MINGW}-windres", "-I", ".", FILES / "launcher.rc", "resources.o", cwd=folder)
    sources = ("-Os", "-s", "-Wall", "-municode", FILES / "launcher.c", "resources.o", "-lshlwapi")
    run(f"{MINGW}-gcc-posix", "-o", "linehand.exe", *sources, cwd=folder)
    run(f"{MINGW}-gcc-posix", "-o", "linehandw.exe", "-DWINDOWED", "-mwindows", *sources, cwd=folder)


def _use_utf8(python: Path) -> None:
    """Libraries such as espeak-ng open UTF-8 paths by the system's code page, and so fail under a Chinese folder.

    The setting takes the room of the manifest's request for themed controls, so that no offset in the file moves.
    """
    original = python.read_bytes()
    changed = re.sub(rb"<dependency>.*?</dependency>", b"", original, count=1, flags=re.DOTALL)
    room = len(original) - len(changed)
    if room < len(UTF8) or changed.count(b"</windowsSettings>") != 1:
        raise BuildError("The manifest of python.exe has no room for the UTF-8 code page.")
    python.unlink()  # it is a link into the cache
    python.write_bytes(changed.replace(b"</windowsSettings>", UTF8.ljust(room) + b"</windowsSettings>"))


def _check_names(folder: Path) -> None:
    names = Counter(str(path.relative_to(folder)).lower() for path in folder.rglob("*"))
    for name, count in names.items():
        if count > 1 or len(name) > LONGEST_PATH:
            raise BuildError(f"Windows cannot hold {name}: it is too long, or has a twin in another letter case.")
