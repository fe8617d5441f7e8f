"""The library: an unchanged folder, growth with the number of files, and kills at random moments."""

import argparse
import tempfile
from pathlib import Path

from local_tools.library.library import Library
from models.loader import Models
from tests.bench.support import add, report, timed
from tests.local_tools.library.killing import kill_imports, write_log


def import_logs(folder, files):
    (folder / "plant").mkdir(parents=True)
    for number in range(files):
        write_log(folder / "plant", number, 20, 1)
    with Library(folder / "home", Models()) as library:
        added, took = timed(library.add, [folder / "plant"])
        assert [file.state for file in added] == ["ready"] * files
    return took


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 1,000 files and 50 kills")
    scale = parser.parse_args().scale
    files, kills = max(4, round(1000 * scale)), max(1, round(50 * scale))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        quarter, whole = import_logs(folder / "quarter", files // 4), import_logs(folder, files)
        report(f"first add of {files} small files", whole, "s")
        report("that over a quarter as many (4 is linear, 16 quadratic)", whole / quarter)
        _, again = timed(add, folder / "home", folder / "plant")
        report(f"add of {files} unchanged files, whole command (target 2 s)", again, "s")

        (folder / "kills").mkdir()
        partial, unfinished = kill_imports(folder / "kills", kills, files=6, rows=3000)
        report(f"of {kills} kills, left a partial file answering", partial)
        report(f"of {kills} kills, not completed by the next start", unfinished)


if __name__ == "__main__":
    main()
