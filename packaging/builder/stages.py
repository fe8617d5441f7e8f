"""What every stage shares: the targets, the cache, and running a tool."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PACKAGING = Path(__file__).resolve().parents[1]
PROJECT = PACKAGING.parent
LOCKS = PACKAGING / "locks"
ICON = PROJECT / "desktop_app/ui/look/linehand.svg"
LEFT_OUT = tomllib.loads((PACKAGING / "left-out.toml").read_text(encoding="utf-8"))
CACHE = Path(os.environ.get("LINEHAND_BUILD_CACHE") or Path.home() / ".cache" / "linehand-build").absolute()
XZ = "xz -2 -T0"


class BuildError(Exception):
    """Says what the builder lacks, or what went wrong."""


@dataclass(frozen=True)
class Target:
    name: str
    sys_platform: str
    conda_platform: str
    wheel_platform: str
    standard_library: str

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"

    @property
    def lock(self) -> Path:
        return LOCKS / f"wheels-{self.name}.txt"


LINUX = Target("linux", "linux", "linux-64", "x86_64-manylinux_2_31", "lib/python3.11")
WINDOWS = Target("windows", "win32", "win-64", "x86_64-pc-windows-msvc", "Lib")
TARGETS = {target.name: target for target in (LINUX, WINDOWS)}


def project() -> dict[str, Any]:
    return dict(tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"])


def run(*command: str | Path, cwd: Path | None = None, **environment: str) -> None:
    if not shutil.which(command[0]):
        raise BuildError(f"{command[0]} is not installed. docs/building-installers.md lists what a build needs.")
    subprocess.run(command, cwd=cwd, env=os.environ | environment, check=True)


def cached(name: str, make: Callable[[Path], None], *inputs: str | Path) -> Path:
    """The folder that `make` fills. It is made again only when an input changes: a text, or a file's content."""
    digest = hashlib.sha256()
    for given in inputs:
        digest.update(given.read_bytes() if isinstance(given, Path) and given.is_file() else str(given).encode())
    folder = CACHE / f"{name}-{digest.hexdigest()[:12]}"
    finished = CACHE / f"{folder.name}.finished"
    if not (finished.exists() and folder.exists()):
        print(f"== {name}", flush=True)
        finished.unlink(missing_ok=True)
        make(emptied(folder))
        finished.touch()
    return folder


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def link_tree(source: Path, destination: Path) -> None:
    """Copy by hard links, so a file of the copy must be replaced and never written to."""
    destination.mkdir(parents=True, exist_ok=True)
    run("cp", "-al", "--remove-destination", f"{source}/.", destination)


def write_tar(archive: Path, folder: Path, member: str, compressor: str) -> None:
    run(
        *("tar", "--create", "--file", archive, "--use-compress-program", compressor, "--format=gnu", "--sort=name"),
        *("--hard-dereference", "--owner=root:0", "--group=root:0", "--mode=u+w,go-w,a+rX,a-s"),
        *("--directory", folder, member),
    )


def conda_packages(lock: Path, platform: str, *options: str) -> Path:
    """Exactly the conda-forge packages that a lock names."""

    def make(folder: Path) -> None:
        folder.rmdir()
        run(
            *("micromamba", "create", "--yes", "--quiet", "--no-deps", "--no-pyc", "--always-copy", *options),
            *("--override-channels", "--channel", "conda-forge", "--platform", platform),
            *("--prefix", folder, "--file", lock),
            MAMBA_ROOT_PREFIX=str(CACHE / "conda"),
            CONDA_OVERRIDE_WIN="10",
        )

    return cached(lock.stem, make, lock, *options)
