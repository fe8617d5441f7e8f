"""The two halves of an installed Linehand: Python with its libraries, which seldom changes, and the program."""

from __future__ import annotations

import shutil
from collections.abc import Iterable
from pathlib import Path

from builder import llama, qt
from builder.locking import cpu_torch, locked_versions, uv_pip
from builder.notices import NOTICES, notices
from builder.stages import (
    CACHE,
    LEFT_OUT,
    LINUX,
    LOCKS,
    PACKAGING,
    PROJECT,
    Target,
    cached,
    conda_packages,
    emptied,
    link_tree,
    run,
)


def interpreter(target: Target) -> Path:
    lock = LOCKS / f"conda-{target.name}.txt"
    return conda_packages(lock, target.conda_platform, "--relocate-prefix", "/opt/linehand/python")


def runtime(target: Target) -> Path:
    base, kernels = interpreter(target), llama.libraries(target)

    def make(folder: Path) -> None:
        python = folder / "python"
        link_tree(base, python)
        _remove(python / target.standard_library, LEFT_OUT["standard_library"])
        _add_wheels(python / target.site_packages, target)
        _add_llama(python / target.site_packages, kernels)
        (folder / NOTICES).write_text(notices(python, target), encoding="utf-8")
        _trim(python, target)
        _compile(python / target.standard_library)
        _drop_rare_bytecode(python / target.site_packages)

    recipes = [Path(__file__).with_name(name) for name in ("runtime.py", "qt.py", "notices.py")]
    recipes += [PACKAGING / name for name in ("left-out.toml", "notices-preface.txt", "start/llama_kernels.py")]
    return cached(f"runtime-{target.name}", make, base, kernels, target.lock, *recipes)


def program(target: Target) -> Path:
    """Linehand's own files, laid out to go over the runtime's."""
    qt.check_imports()
    folder = emptied(CACHE / f"program-{target.name}")
    packages = folder / "python" / target.site_packages
    uv_pip("install", target, "--no-deps", "--reinstall", "--link-mode", "copy", "--target", packages, PROJECT)
    _remove(packages, ["bin", ".lock", "*.dist-info/direct_url.json", "*.dist-info/uv_*"])
    shutil.copy(PACKAGING / "start/linehand_start.py", packages)
    _compile(packages)
    for licence in PROJECT.glob("LICEN[CS]E*"):
        shutil.copy(licence, folder / "LICENSE.txt")
    return folder


def _add_wheels(packages: Path, target: Target) -> None:
    links = ("--find-links", cpu_torch(locked_versions(target)["torch"])) if target is LINUX else ()
    uv_pip("install", target, "--no-deps", "--require-hashes", "--target", packages, "-r", target.lock, *links)


def _add_llama(packages: Path, kernels: Path) -> None:
    package = shutil.copytree(llama.source() / "llama_cpp", packages / "llama_cpp")
    shutil.copytree(kernels, package / "lib")
    shutil.copy(PACKAGING / "start/llama_kernels.py", package / "_kernels.py")
    with (package / "__init__.py").open("a", encoding="utf-8") as file:
        file.write("\nfrom . import _kernels\n")
    about = emptied(packages / f"llama_cpp_python-{llama.SOURCE['version']}.dist-info")
    shutil.copy(llama.source() / "PKG-INFO", about / "METADATA")
    shutil.copy(llama.source() / "LICENSE.md", about)
    (about / "RECORD").write_text(f"{about.name}/LICENSE.md,,\n")


def _trim(python: Path, target: Target) -> None:
    packages = python / target.site_packages
    if target is LINUX:
        for tool in set((python / "bin").iterdir()) - {python / "bin/python3.11"}:
            tool.unlink()
        _strip([*python.glob("bin/*"), *python.glob("lib/libstdc++.so.6.*"), *packages.glob("torch/lib/libtorch_*.so")])
    else:
        for library in python.glob("Library/bin/*.dll"):
            library.replace(python / library.name)
        _remove(python, ["bin", "lib"])  # made for a Linux prefix, and `lib` would clash with `Lib`
    _remove(python, LEFT_OUT["python"])
    scripts = python / ("bin" if target is LINUX else "Scripts")
    scripts.mkdir(exist_ok=True)
    for sandbox in packages.glob("bin/monty*"):
        sandbox.rename(scripts / sandbox.name)
    _remove(packages, LEFT_OUT["site_packages"])
    _remove(python, ["**/__pycache__"])
    qt.trim(packages / "PySide6", target)
    # Qt's X11 plug-in needs these, and many desktops come without them.
    for library in sorted(python.glob("lib/libxcb*.so*")):
        library.rename(packages / "PySide6/Qt/lib" / library.name)


def _strip(binaries: Iterable[Path]) -> None:
    for binary in binaries:
        run("strip", "--strip-unneeded", "-o", stripped := binary.with_name("stripped"), binary)
        stripped.replace(binary)


def _remove(folder: Path, patterns: Iterable[str]) -> None:
    for pattern in patterns:
        for path in sorted(folder.glob(pattern), reverse=True):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()


def _drop_rare_bytecode(packages: Path) -> None:
    """transformers has hundreds of architectures. The others still work, and are compiled when they are loaded."""
    for cache in packages.glob("transformers/models/*/__pycache__"):
        if not any(name in cache.parent.name for name in LEFT_OUT["compiled_architectures"]):
            shutil.rmtree(cache)


def _compile(folder: Path) -> None:
    """Users cannot write bytecode where Linehand is installed, and installing does not keep the files' times."""
    script = (
        "import compileall, py_compile, sys; compileall.compile_dir(sys.argv[1], quiet=2, workers=0,"
        " stripdir=sys.argv[1], invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)"
    )
    run(interpreter(LINUX) / "bin/python3.11", "-I", "-B", "-W", "ignore", "-c", script, folder)
