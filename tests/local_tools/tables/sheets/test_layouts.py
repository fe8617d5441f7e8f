"""Each case of layouts/*.txt draws some files, and then the tables that they should give."""

import re
from pathlib import Path

import pytest


def cases():
    for file in sorted(Path(__file__).with_name("layouts").glob("*.txt")):
        for case in file.read_text(encoding="utf-8").split("=== ")[1:]:
            name, _, rest = case.partition("\n")
            yield pytest.param(*rest.split("-->\n"), id=name.replace(" ", "-"))


@pytest.mark.parametrize(("drawn", "expected"), list(cases()))
def test_reads_as_a_person_would(plant, drawn, expected):
    files = {}
    for name, sheet, drawing in re.findall(r"^# (.+?)(?: : (.+))?\n((?:(?!# ).*\n)*)", drawn, re.MULTILINE):
        files.setdefault(name, {})[sheet or "Sheet1"] = drawing
    for name, sheets in files.items():
        plant.add(name, sheets)
    assert plant.drawn() == expected.strip().split("\n")
