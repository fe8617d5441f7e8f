"""The licences of everything that an installer carries."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

from builder import llama
from builder.stages import LINUX, PACKAGING, Target

NOTICES = "THIRD-PARTY-NOTICES.txt"
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|copyright", re.IGNORECASE)
MINGW_LICENCES = [Path("/usr/share/doc") / name / "copyright" for name in ("mingw-w64-common", "gcc-mingw-w64-base")]


def notices(python: Path, target: Target) -> str:
    """Call before anything is trimmed."""
    sections = [*_conda(python), *_wheels(python / target.site_packages)]
    sections.append(_section("llama.cpp", "MIT", [llama.source() / "vendor/llama.cpp/LICENSE"]))
    if target is not LINUX:
        sections.append(_section("The runtimes of GCC and MinGW-w64", "As follows", MINGW_LICENCES))
        sections.append(_section("NSIS", "Zlib", [Path("/usr/share/doc/nsis-common/copyright")]))
    return "\n".join([(PACKAGING / "notices-preface.txt").read_text(encoding="utf-8"), *sections])


def _conda(python: Path) -> Iterator[str]:
    for record in sorted(python.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        texts = Path(package["extracted_package_dir"]).glob("info/licenses/**/*")
        yield _section(f"{package['name']} {package['version']}", package.get("license", ""), texts)


def _wheels(site_packages: Path) -> Iterator[str]:
    for wheel in sorted(distributions(path=[str(site_packages)]), key=lambda wheel: wheel.name.lower()):
        about = wheel.metadata.json
        classified = [line.rpartition(" :: ")[2] for line in about.get("classifier", []) if line.startswith("License")]
        licence = about.get("license_expression") or about.get("license") or ", ".join(classified)
        files = [file for file in wheel.files or () if LICENCE_FILE.search(str(file)) and ".py" not in file.suffix]
        yield _section(f"{wheel.name} {wheel.version}", str(licence), (site_packages / file for file in files))


def _section(title: str, licence: str, files: Iterable[Path]) -> str:
    texts = {file.read_text(encoding="utf-8", errors="replace"): None for file in sorted(files) if file.is_file()}
    return "\n".join(["=" * 78, title, f"Licence: {licence or 'as follows'}", "=" * 78, *texts])
