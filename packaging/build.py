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
from builder.stages import LINUX, PACKAGING, PROJECT, TARGETS, BuildError, Target

LARGEST_INSTALLER = 600_000_000
CHECKSUMS = "SHA256SUMS"


def build(target: Target, dist: Path) -> None:
    locking.check_lock(target)
    dist.mkdir(parents=True, exist_ok=True)
    for made in (linux if target is LINUX else windows).build(dist):
        print(f"{made}: {made.stat().st_size / 1e6:.0f} MB")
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
    parser.add_argument("what", choices=[*TARGETS, "all", "lock"], help="`lock` pins this environment's versions")
    parser.add_argument("--dist", type=Path, default=PROJECT / "dist", help="where the installers go")
    arguments = parser.parse_args()
    try:
        for target in [TARGETS[arguments.what]] if arguments.what in TARGETS else TARGETS.values():
            if arguments.what == "lock":
                locking.write_lock(target)
            else:
                build(target, arguments.dist.absolute())
                write_checksums(arguments.dist)
    except (BuildError, subprocess.CalledProcessError) as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
