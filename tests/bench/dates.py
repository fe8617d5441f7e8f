"""Scores `find_periods` on a folder of labelled date expressions (`en.jsonl`, `zh.jsonl`).

Usage: python tests/bench/dates.py FOLDER [-v]
A case is right when a mention in the whole sentence has the labelled start and end.
"""

import argparse
import json
import sys
import time
from collections import Counter
from datetime import date, datetime
from pathlib import Path

from local_tools.language.normalise import fold
from local_tools.language.periods import find_periods
from local_tools.language.plant_calendar import PlantCalendar

TARGET = 0.97


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    calendar = PlantCalendar()
    right, total, seconds = Counter(), Counter(), []
    for path in sorted(arguments.folder.glob("*.jsonl")):
        for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            started = time.process_time()
            mentions = find_periods(fold(case["text"]), datetime.fromisoformat(case["today"]), calendar)
            seconds.append(time.process_time() - started)
            wanted = tuple(case[key] and date.fromisoformat(case[key]) for key in ("start", "end_exclusive"))
            found = [(mention.period.start, mention.period.end) for mention in mentions if mention.period]
            kind = case.get("convention", "firm")
            for group in [kind, f"firm {path.stem}"] if kind == "firm" else [kind]:
                total[group] += 1
                right[group] += wanted in found
            if arguments.verbose and wanted not in found:
                print(f"{kind}: {case['text']} | wanted", *wanted, "| found", *(day for pair in found for day in pair))
    for group in sorted(total):
        print(f"{group:15} {right[group]:3} of {total[group]:3}  {right[group] / total[group]:.1%}")
    print(f"median CPU time {sorted(seconds)[len(seconds) // 2] * 1000:.2f} ms, slowest {max(seconds) * 1000:.0f} ms")
    return 0 if right["firm"] >= TARGET * total["firm"] else 1


if __name__ == "__main__":
    sys.exit(main())
