#!/usr/bin/env python3
"""Set Linehand up in this checkout and open it on the sample plant. Run it again at any time."""

import argparse
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
STAMP = ENVIRONMENT / "linehand-installed"
# On Linux, PyPI's torch is the CUDA build, which is several gigabytes. Elsewhere it is the CPU build.
TORCH = "torch==2.13.0+cpu" if sys.platform == "linux" else "torch==2.13.0"
TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
# llama-cpp-python is compiled. Its image models' library is not needed.
BUILDING = {"CMAKE_ARGS": "-DLLAVA_BUILD=OFF", "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1)}


def succeeds(program: str, *arguments: str, quietly: bool = False) -> bool:
    command, environment = [str(PROGRAMS / program), *arguments], {**BUILDING, **os.environ}
    try:
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=quietly).returncode == 0
    except OSError:
        return False


def pip_installs(*arguments: str, quietly: bool = False) -> bool:
    return succeeds("python", "-m", "pip", "install", *arguments, quietly=quietly)


def make_environment() -> None:
    if succeeds("python", "-m", "pip", "--version", quietly=True):
        return
    print(f"Making {ENVIRONMENT}", flush=True)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"No virtual environment could be made ({error}). On Debian or Ubuntu, install python3-venv.")


def install_torch() -> None:
    print("Installing the CPU build of torch", flush=True)
    # pip's own sources come first, since a mirror or a folder of wheels may be all that this machine can reach.
    if not (
        pip_installs("--no-deps", "--retries", "1", TORCH, quietly=True)
        or pip_installs("--no-deps", "--retries", "2", "--timeout", "30", "--index-url", TORCH_INDEX, TORCH)
    ):
        sys.exit(f"{TORCH} could not be installed. Check that {TORCH_INDEX} can be reached, and run this again.")


def install() -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + f"{ROOT} {TORCH}".encode()).hexdigest()
    if STAMP.exists() and STAMP.read_text(encoding="utf-8") == wanted:
        return
    make_environment()
    install_torch()
    print("Installing Linehand. The first time, compiling llama.cpp takes several minutes.", flush=True)
    # With torch named again, no other package can make pip swap it for another build.
    if not pip_installs("--editable", ".[test]", TORCH):
        sys.exit("Installing failed: see above. Compiling llama.cpp needs a C++ compiler.")
    STAMP.write_text(wanted, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-window", action="store_true", help="stop before opening the window")
    options = parser.parse_args()
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Linehand needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    install()
    fetched = succeeds("linehand", "models", "fetch", "--missing")
    if options.no_window:
        sys.exit(not fetched)
    # Table questions need no model, so the window opens even if one is missing.
    sys.exit(not succeeds("linehand", "--sample"))


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to carry on.")
