"""Writes the lists of wheels that installers are built from."""

from __future__ import annotations

import importlib.metadata
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from builder import llama
from builder.stages import CACHE, LEFT_OUT, LINUX, PROJECT, BuildError, Target, cached, emptied, project, run

CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"


def cpu_torch(version: str) -> Path:
    """A folder with the CPU build for Linux. PyPI's build brings several GB of CUDA."""

    def make(folder: Path) -> None:
        download = (sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder, f"torch=={version}")
        try:
            run(*download)
        except subprocess.CalledProcessError:
            run(*download, "--index-url", CPU_TORCH_INDEX)

    return cached("torch", make, version)


def uv_pip(verb: str, target: Target, *arguments: str | Path) -> None:
    python = ("--python", sys.executable, "--python-version", "3.11", "--python-platform", target.wheel_platform)
    run("uv", "pip", verb, "--quiet", "--no-config", *python, *arguments, UV_CACHE_DIR=str(CACHE / "uv"))


def write_lock(target: Target) -> None:
    """Pins the versions of the running environment, so that users get what the tests ran with."""
    work = emptied(CACHE / "locking")
    tested = {found.name: found.version.partition("+")[0] for found in importlib.metadata.distributions()}
    options: list[str | Path] = []
    if target is LINUX:
        tested["torch"] += "+cpu"
        options = ["--find-links", cpu_torch(tested["torch"])]
    (work / "tested.txt").write_text("".join(f"{name}=={version}\n" for name, version in tested.items()))
    (work / "left-out.txt").write_text("\n".join(LEFT_OUT["packages"]))
    options += ["--constraints", work / "tested.txt", "--excludes", work / "left-out.txt"]
    options += ["--no-emit-package", "llama-cpp-python", "--output-file", work / "pylock.toml"]
    uv_pip("compile", target, PROJECT / "pyproject.toml", *options)
    lines = ["# Written by `packaging/build.py lock`."]
    for package in tomllib.loads((work / "pylock.toml").read_text(encoding="utf-8"))["packages"]:
        hashes = [wheel["hashes"]["sha256"] for wheel in package.get("wheels") or [package["sdist"]]]
        lines.append(" ".join([f"{package['name']}=={package['version']}", *(f"--hash=sha256:{h}" for h in hashes)]))
    target.lock.write_text("\n".join(lines) + "\n", encoding="utf-8")


def locked_versions(target: Target) -> dict[str, str]:
    return dict(re.findall(r"^(\S+)==(\S+)", target.lock.read_text(encoding="utf-8"), re.MULTILINE))


def check_lock(target: Target) -> None:
    """An installer that lacks a dependency would build, and fail on a user's PC."""
    locked = locked_versions(target) | {"llama-cpp-python": llama.SOURCE["version"]}
    for needed in map(Requirement, project()["dependencies"]):
        if needed.marker and not needed.marker.evaluate({"sys_platform": target.sys_platform}):
            continue
        found = locked.get(canonicalize_name(needed.name))
        if found is None or found not in needed.specifier:
            raise BuildError(f"{target.lock.name} does not meet {needed}. Run packaging/build.py lock.")
