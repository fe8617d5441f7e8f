"""Builds Linehand's installers into dist/. docs/building-installers.md says what a build needs."""

from __future__ import annotations

import argparse
import hashlib
import shutil
import subprocess
from pathlib import Path

from builder import linux, locking, windows
from builder.notices import NOTICES
from builder.runtime import runtime
from builder.stages import LINUX, PACKAGING, PROJECT, WINDOWS, BuildError

LARGEST_INSTALLER = 600_000_000
CHECKSUMS = "SHA256SUMS"
INSTALLERS = {
    "deb": (LINUX, linux.build_deb),
    "portable": (LINUX, linux.build_portable),
    "windows": (WINDOWS, windows.build_setup),
}


def build(installer: str, dist: Path) -> None:
    target, make = INSTALLERS[installer]
    locking.check_lock(target)
    dist.mkdir(parents=True, exist_ok=True)
    made = make(dist)
    print(f"{made}: {made.stat().st_size / 1e6:.0f} MB", flush=True)
    if made.stat().st_size > LARGEST_INSTALLER:
        raise BuildError(f"{made.name} is over {LARGEST_INSTALLER / 1e6:.0f} MB.")
    shutil.copy(runtime(target) / NOTICES, dist / NOTICES.replace(".", f"-{target.name}."))
    for paper in (*PROJECT.glob("docs/guide-*.md"), PACKAGING / "preset.example.toml"):
        shutil.copy(paper, dist)


def write_checksums(dist: Path) -> None:
    lines = []
    # A plant's own preset is there to be edited.
    for path in sorted(filter(Path.is_file, set(dist.iterdir()) - {dist / CHECKSUMS, dist / "preset.toml"})):
        with path.open("rb") as file:
            lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}\n")
    (dist / CHECKSUMS).write_text("".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=[*INSTALLERS, "all", "lock"], help="`lock` pins this environment's versions")
    parser.add_argument("--dist", type=Path, default=PROJECT / "dist", help="where the installers go")
    arguments = parser.parse_args()
    try:
        if arguments.what == "lock":
            locking.write_lock(LINUX)
            locking.write_lock(WINDOWS)
            return
        for installer in INSTALLERS if arguments.what == "all" else [arguments.what]:
            build(installer, arguments.dist.absolute())
        write_checksums(arguments.dist)
    except (BuildError, subprocess.CalledProcessError) as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
