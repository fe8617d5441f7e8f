"""What each released version stored still opens whole.

A folder here holds a home, an encrypted backup and a pack that the version of its name wrote, for a plant of three
small files. They are never made again: a failure means that a migration is missing.
"""

import shutil
from pathlib import Path

import pytest

from desktop_app.protocol import events, requests
from tests.desktop_app.driving import Driver

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/home.zip"))
PIN, PASSPHRASE = "2468", "open sesame"
PRODUCTION = "Date,Line,Output,Reworked\n2026-06-01,Line 1,500,25\n2026-06-01,Line 2,70,1\n2026-06-02,Line 2,30,2\n"

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def figure(answer):
    return answer.table and answer.table.rows[0][-1]


def check_what_people_made(station):
    assert station.run(requests.GetLibrary()).reason == "locked"
    assert station.run(requests.Unlock(pin="0000")).reason == "wrong_pin"
    first, follow_up, by_line, quoted, _, _ = reversed(station.run(requests.GetHistory()).answers)
    assert [figure(first), figure(follow_up), len(by_line.table.rows)] == [220, 100, 2]
    assert (quoted.sources[0].file, "45 Nm" in quoted.text) == ("press.md", True)
    assert "oven door sticks" in station.run(requests.CallTool(call={"tool": "read_shift_notes", "arguments": {}})).text

    station.run(requests.SignIn(name="Badge 7"))
    assert [answer.question for answer in station.run(requests.GetHistory()).answers] == ["2026年6月的产量"]
    assert station.run(requests.GetProfile()).form == "table"
    station.run(requests.SignIn())

    assert station.run(requests.Unlock(pin=PIN)).administrator
    taught = station.run(requests.GetTeachings())
    assert taught.words == {"big line": "Line 1"}
    assert [(metric.name, metric.formula) for metric in taught.metrics] == [("redo share", "[Reworked] / [Output]")]
    assert [question.kind for question in taught.questions] == ["wrong", "unanswered"]
    assert [tool.name for tool in station.run(requests.GetTools()).tools if not tool.enabled] == ["pareto"]
    settings = station.engine.settings
    assert (settings.limits.steps, settings.calendar.week_starts, settings.window.theme) == (5, "sunday", "dark")
    [approval] = station.run(requests.GetAudit(kind="approval")).entries
    assert (approval.tool, approval.outcome) == ("add_shift_note", "approved")
    assert [folder.path for folder in station.run(requests.GetLibrary()).folders] == [str(Path("/srv/plant"))]
    station.run(requests.Lock())


def check_that_it_applies_to_new_files(station, folder):
    folder.mkdir()
    (folder / "production.csv").write_text(PRODUCTION, encoding="utf-8")
    assert isinstance(station.run(requests.Remove(paths=["/srv/plant"], pin=PIN)), events.LibraryState)
    station.run(requests.Add(paths=[str(folder)], pin=PIN))
    assert "500 kg" in station.ask("tonnage of the big line in June 2026", conversation=None).text
    assert figure(station.ask("redo share of Line 1 in June 2026", conversation=None)) == 0.05
    assert [figure(answer) for answer in station.run(requests.GetPinned()).answers] == [100]


def test_a_home_opens_whole(release, tmp_path, no_models):
    shutil.unpack_archive(release / "home.zip", tmp_path / "home")
    with Driver(tmp_path / "home", no_models) as station:
        check_what_people_made(station)
        # Its folder is out of reach, so these come from what that version read.
        assert figure(station.ask("tonnage of the big line in June 2026", conversation=None)) == 220
        assert "45 Nm" in station.ask("HP-200 clamp bolt torque", conversation=None).text
        assert figure(station.ask("total margin", conversation=None)) is None
        assert figure(station.ask("total margin", conversation=None, pin=PIN)) == 750
        check_that_it_applies_to_new_files(station, tmp_path / "plant")


def test_a_backup_is_restored_whole(release, tmp_path, no_models):
    with Driver(tmp_path / "home", no_models) as station:
        restore = requests.Archive(action="restore", path=str(release / "backup"), passphrase=PASSPHRASE)
        assert isinstance(station.run(restore), events.Done)
        check_what_people_made(station)
        check_that_it_applies_to_new_files(station, tmp_path / "plant")


def test_a_pack_is_taken_in(release, tmp_path, no_models):
    with Driver(tmp_path / "home", no_models) as station:
        station.run(requests.Archive(action="import_pack", path=str(release / "pack")))
        assert figure(station.ask("output of the big line in June 2026", conversation=None)) == 220
        assert "45 Nm" in station.ask("HP-200 clamp bolt torque", conversation=None).text
        assert figure(station.ask("total margin", conversation=None)) is None
