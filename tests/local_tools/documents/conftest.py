import pytest

from local_tools.library.library import Library
from models.loader import Models
from tests.local_tools.documents.making import pdf, ruled

BLOWER = """\
# WB-40 blower manual

## Bolt torques

| Fastener | Size | Torque |
| --- | --- | --- |
| Casing bolt | M10 | 44 N·m |
| Pulley bolt | M8 | 21 N·m |

## Ratings

| Item | Unit | WB-40-11 | WB-40-15 |
| --- | --- | --- | --- |
| Weight | kg | 86 | 112 |
| Maximum speed | rpm | 3600 | 2900 |

## Alarms

| Code | Name | Remedy |
| --- | --- | --- |
| A-31 | Bearing hot | Grease the bearing |
| A-13 | Inlet blocked | Clear the silencer |
| A-310 | Sensor open | Refit the plug |
| F07 | Phase missing | Check the fuses |

## Replacing the belt

WARNING: The rotor coasts for a minute. Lock out the isolator first.

1. Take off the guard.
2. Slacken the tensioner.
3. Fit the new belt and tension it.
4. Refit the guard.

## Lubrication

Grease the bearings every 2000 hours.
"""
CUTTER = """\
QJ-9切纸机操作规程

一、报警
F07：刀架未回位，手动摇回原位。
F12：光幕被遮挡，清理台面。

二、保养
液压油每1800小时更换一次。
压纸器压力应保持在3.5 MPa。
"""


def _work_instruction(revision, effective, torque):
    return (
        f"<h1>WI-FN-220 Flange fitting</h1><p>Revision {revision}. Effective {effective}.</p>"
        f"<h2>Steps</h2><p>1. Clean both faces.</p><p>2. Tighten the flange nuts to {torque} N·m.</p>"
    )


@pytest.fixture(scope="package")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")
    (folder / "blower.md").write_text(BLOWER, encoding="utf-8")
    (folder / "切纸机.txt").write_text(CUTTER, encoding="gb18030")
    pdf(folder / "flange 1.pdf", _work_instruction("C", "2024-01-08", 55))
    pdf(folder / "flange 2.pdf", _work_instruction("D", "2026-03-02", 62))
    pdf(folder / "flange 3.pdf", _work_instruction("E", "2026-09-01", 70))
    pdf(folder / "flange DRAFT.pdf", _work_instruction("F", "2025-01-01", 99))
    pdf(
        folder / "Annual report.pdf",
        ruled([("Year", "Revenue", "Net profit"), ("2024", "910", "84"), ("2025", "990", "97")]),
    )
    steps = "".join(
        f"{n}. Undo union {n} of the manifold and cap its open end with a clean plug.\n" for n in range(1, 31)
    )
    (folder / "manifold.md").write_text(f"# HM-3 manifold\n\n## Removing the manifold\n\n{steps}", encoding="utf-8")
    (folder / "safe").mkdir()
    pdf(folder / "safe" / "recipe.pdf", "<h1>ZQ-5 glaze recipe</h1><p>The firing temperature is 1185 °C.</p>")
    return folder


def _library(home, files, models):
    with Library(home, models) as library:
        library.add([files / "safe"], restricted=True)
        library.add([files])
        yield library


@pytest.fixture(scope="package")
def library(tmp_path_factory, files, models):
    yield from _library(tmp_path_factory.mktemp("home"), files, models)


@pytest.fixture(scope="package")
def no_models(tmp_path_factory):
    return Models(tmp_path_factory.mktemp("no-models"))


@pytest.fixture(scope="package")
def keyword_library(tmp_path_factory, files, no_models):
    yield from _library(tmp_path_factory.mktemp("home"), files, no_models)
