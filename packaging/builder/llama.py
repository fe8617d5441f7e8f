"""llama-cpp-python, built for the users' processors and not the builder's.

The kernels are built once for each kind of processor. llama.cpp asks each build whether it can run, and takes the best.
"""

from __future__ import annotations

import hashlib
import shutil
import subprocess
import tarfile
import tomllib
import urllib.request
from pathlib import Path

from builder.stages import CACHE, LINUX, LOCKS, BuildError, Target, cached, conda_packages, run

SOURCE = tomllib.loads((LOCKS / "llama.toml").read_text(encoding="utf-8"))
NEWER_INSTRUCTIONS = ("AVX", "AVX2", "BMI2", "FMA", "F16C")
KERNELS = {"avx2": "ON", "sse42": "OFF"}
COMMON = {
    "CMAKE_BUILD_TYPE": "Release",
    "CMAKE_PLATFORM_NO_VERSIONED_SONAME": "ON",
    "BUILD_SHARED_LIBS": "ON",
    "GGML_BACKEND_DL": "ON",
    "GGML_NATIVE": "OFF",
    "GGML_SSE42": "ON",
    **{f"LLAMA_BUILD_{part}": "OFF" for part in ("COMMON", "TESTS", "TOOLS", "EXAMPLES", "SERVER", "APP")},
}
MINGW = "x86_64-w64-mingw32"
MINGW_RUNTIME = ("libstdc++-6.dll", "libgcc_s_seh-1.dll", "libwinpthread-1.dll")


def source() -> Path:
    def make(folder: Path) -> None:
        archive = folder / "source.tar.gz"
        urllib.request.urlretrieve(SOURCE["url"], archive)
        if hashlib.sha256(archive.read_bytes()).hexdigest() != SOURCE["sha256"]:
            raise BuildError(f"{SOURCE['url']} does not match its checksum.")
        with tarfile.open(archive) as opened:
            opened.extractall(folder, filter="data")
        archive.unlink()

    return cached("llama-source", make, SOURCE["sha256"]) / f"llama_cpp_python-{SOURCE['version']}"


def libraries(target: Target) -> Path:
    options = COMMON | (_linux_options() if target is LINUX else _windows_options())
    suffix = ".so" if target is LINUX else ".dll"

    def make(folder: Path) -> None:
        code, work = source() / "vendor" / "llama.cpp", CACHE / f"{folder.name}-objects"
        for kernel, switch in KERNELS.items():
            chosen = options | {f"GGML_{name}": switch for name in NEWER_INSTRUCTIONS}
            run("cmake", "-S", code, "-B", work, "-G", "Ninja", *(f"-D{key}={value}" for key, value in chosen.items()))
            run("cmake", "--build", work, "--target", "llama", "ggml-cpu")
            for library in (work / "bin").glob(f"*{suffix}"):
                shutil.copy(library, folder / library.name.replace("-cpu.", f"-cpu-{kernel}."))
        if target is not LINUX:
            _add_mingw_runtime(folder)
        shutil.rmtree(work)

    return cached(f"llama-{target.name}", make, SOURCE["sha256"], repr(options), repr(KERNELS))


def _linux_options() -> dict[str, str]:
    # This compiler targets glibc 2.28, as the wheels do, whatever the builder has.
    tools = conda_packages(LOCKS / "conda-compiler.txt", LINUX.conda_platform) / "bin"
    return {
        "CMAKE_C_COMPILER": f"{tools}/x86_64-conda-linux-gnu-gcc",
        "CMAKE_CXX_COMPILER": f"{tools}/x86_64-conda-linux-gnu-g++",
        "CMAKE_BUILD_WITH_INSTALL_RPATH": "ON",
        "CMAKE_INSTALL_RPATH": "$ORIGIN;$ORIGIN/../../../..",
        **{f"CMAKE_{language}_FLAGS": f"-s -ffile-prefix-map={source()}=." for language in ("C", "CXX")},
    }


def _windows_options() -> dict[str, str]:
    # GCC does not align the Windows stack for AVX, so an aligned move there would crash.
    flags = f"-s -Wa,-muse-unaligned-vector-move -D_WIN32_WINNT=0x0A00 -ffile-prefix-map={source()}=."
    # MinGW-w64 10 declares only the process's twins of these, which have the same layout and values.
    for name in ("STATE", "CURRENT_VERSION", "EXECUTION_SPEED"):
        flags += f" -DTHREAD_POWER_THROTTLING_{name}=PROCESS_POWER_THROTTLING_{name}"
    return {
        "CMAKE_SYSTEM_NAME": "Windows",
        "CMAKE_SYSTEM_PROCESSOR": "AMD64",
        "CMAKE_C_COMPILER": f"{MINGW}-gcc-posix",
        "CMAKE_CXX_COMPILER": f"{MINGW}-g++-posix",
        "GGML_OPENMP": "OFF",
        **{f"CMAKE_{language}_FLAGS": flags for language in ("C", "CXX")},
    }


def _add_mingw_runtime(folder: Path) -> None:
    for name in MINGW_RUNTIME:
        found = subprocess.check_output([f"{MINGW}-g++-posix", f"-print-file-name={name}"], text=True).strip()
        run(f"{MINGW}-strip", "-o", folder / name, found)
