"""The support file. Nothing of the plant's is copied into it: no question, file name, folder or person."""

from __future__ import annotations

import platform
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import distributions, version
from pathlib import Path

from desktop_app.doctor.finding import Finding

SOURCE = Path(__file__).parents[2]
MOST_PLACES = 40
_FRAME = re.compile(r'^  File ".*[\\/]((?:desktop_app|local_tools|models)[\\/][a-z_\\/]+\.py)", line (\d{1,5}),', re.M)
# A folder's name may hold spaces, so all that follows the start of a path goes.
_PATH = re.compile(r"""(?:\b[A-Za-z]:[\\/]|\\\\|(?<![A-Za-z0-9.])/(?=\S)).*""")


def support_text(findings: Iterable[Finding], home: Path) -> str:
    checks = [f"{one.verdict} {one.subject}: {_PATH.sub('<path>', one.text('en'))}" for one in findings]
    sections = {
        "Linehand": [version("linehand")],
        "System": [platform.platform(), platform.processor(), f"Python {platform.python_version()}"],
        "Checks": checks,
        "Places in the code that logged errors passed through": _faulty_places(home),
        "Packages": sorted(f"{found.name} {found.version}" for found in distributions()),
    }
    return "\n".join(f"# {title}\n" + "".join(f"{line}\n" for line in lines) for title, lines in sections.items())


def _faulty_places(home: Path) -> list[str]:
    """The log holds workers' questions, so only the names of Linehand's own source files are taken from it."""
    places: Counter[tuple[str, str]] = Counter()
    with suppress(OSError):
        log = (home / "linehand.log").read_text(encoding="utf-8", errors="replace")
        places.update((file.replace("\\", "/"), line) for file, line in _FRAME.findall(log))
    ours = [(file, line, times) for (file, line), times in places.most_common() if (SOURCE / file).is_file()]
    return [f"{file}:{line} x{times}" for file, line, times in ours[:MOST_PLACES]]
