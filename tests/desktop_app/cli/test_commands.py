import json
import re
from pathlib import Path

import click

from desktop_app import launch
from desktop_app.cli import linehand
from desktop_app.protocol import events

QUESTION = "total output for line 1 in June 2026"
DOCS = Path(__file__).parents[3] / "docs"


def test_every_command_is_documented():
    def names(group, prefix):
        for name in group.list_commands(None):
            command = group.get_command(None, name)
            if isinstance(command, click.Group) and name != "models":
                yield from names(command, f"{prefix} {name}")
            else:
                yield f"{prefix} {name}"

    page = (DOCS / "commands.md").read_text(encoding="utf-8")
    assert [name for name in names(linehand, "linehand") if f"`{name}" not in page] == []


def test_ask(run):
    plain = run("ask", "total output", "for line 1 last month", "--today", "2026-07-15", "--conversation", "c")
    assert "220" in plain
    assert "[production.csv]" in plain
    again = run("ask", "what about line 2", "--today", "2026-07-15", "--conversation", "c", "--json")
    assert json.loads(again)["table"]["rows"][0][-1] == 100
    assert "either a question or --audio" in run("ask", status=2)


def test_add_and_remove_relay_to_a_running_engine(run, drive, tmp_path, monkeypatch):
    window = drive()
    (tmp_path / "车间").mkdir()
    (tmp_path / "车间" / "scrap.csv").write_text("Date,Scrap\n2026-06-01,7\n2026-06-02,30\n", encoding="utf-8")
    (tmp_path / "车间" / "broken.xlsx").write_bytes(b"PK\x03\x04" + bytes(50))
    monkeypatch.chdir(tmp_path)
    assert "1 of 2 files" in run("add", "车间")
    window.wait_for(events.Changed, subject="library")
    assert window.ask("total scrap in June 2026").table.rows[0][-1] == 37
    assert re.search(r"failed .*broken\.xlsx\n +\w", run("library"))
    run("remove", "scrap.csv")
    assert window.ask("total scrap in June 2026").status != "answered"
    assert "absent" in run("add", "absent", status=1)


def test_the_documented_plugin_is_enabled_and_called(run, small_home):
    (small_home / "plugins").mkdir()
    source = re.search("```python\n(.*?)```", (DOCS / "tools.md").read_text(encoding="utf-8"), re.S)[1]
    (small_home / "plugins" / "packing.py").write_text(source, encoding="utf-8")
    assert re.search("pallets +disabled", run("tools", "list"))
    assert "no active tool" in run("tools", "call", "pallets", '{"cartons": 500}', status=1)
    run("tools", "enable", "pallets")
    assert run("tools", "call", "pallets", '{"cartons": "五百"}') == "13 pallets\n"
    assert "greater than 0" in run("tools", "call", "pallets", '{"cartons": 0}', status=1)
    assert "not JSON" in run("tools", "call", "pallets", "{", status=1)
    run("tools", "disable", "pallets")
    run("tools", "call", "pallets", '{"cartons": 500}', status=1)
    assert "no tool named" in run("tools", "enable", "absent", status=1)


def test_an_action_needs_a_yes(run):
    call = ("tools", "call", "add_shift_note", '{"note": "oven cold\\u001b[2J"}')
    assert "nothing was changed" in run(*call, status=1)
    assert run(*call, "--yes") == "Added to the shift log: oven cold[2J\n"
    assert [line.split("\t")[4] for line in run("audit", "--kind", "approval").splitlines()] == ["approved", "refused"]


def test_the_pin_holds_for_the_command_line(run):
    run("pin", "set", input="12\n", status=2)
    run("pin", "set", input="2468\n")
    assert "needs the administrator's PIN" in run("settings", "set", "limits.steps", "3", status=1)
    run("pin", "set", input="0000\n", status=1)
    assert "wrong" in run("library", env={"LINEHAND_PIN": "1111"}, status=1)
    run("settings", "set", "limits.steps", "3", env={"LINEHAND_PIN": "2468"})
    assert "limits.steps = 3" in run("settings")
    run("pin", "remove", env={"LINEHAND_PIN": "2468"})
    run("settings", "reset", "limits.steps")


def test_teachings_and_corrections_travel_by_backup_and_by_pack(run, tmp_path):
    secret = {"env": {"LINEHAND_PASSPHRASE": "open sesame"}}
    run("teach", "word", "widgetry", "output")
    run("library", "correct", "production.csv", "--column", "Output", "unit=kg", 'aliases=["made"]')
    run("backup", tmp_path / "backup", "--encrypt", **secret)
    run("pack", "export", tmp_path / "pack")
    run("restore", tmp_path / "backup", home=tmp_path / "restored", status=1)
    run("restore", tmp_path / "backup", home=tmp_path / "restored", **secret)
    assert "number, kg" in run("library", "tables", home=tmp_path / "restored")
    run("pack", "import", tmp_path / "pack", home=tmp_path / "station")
    assert "widgetry = output" in run("teach", home=tmp_path / "station")
    assert "220" in run("ask", QUESTION, home=tmp_path / "station")


def test_the_sample_has_its_own_home_and_takes_no_other_files(run, tmp_path):
    assert "does not go with --home" in run("--sample", "library", status=2)
    assert "sample plant" in run("add", tmp_path, home=launch.sample_home(tmp_path / "sample"), status=1)


def test_a_slip_of_the_hand_is_named(run, tmp_path):
    assert "“Outptu”" in run("teach", "metric", "double", "[Outptu] * 2", status=1)
    run("teach", "metric", "double", "[output] * 2")
    assert "no question 99" in run("teach", "dismiss", 99, status=1)
    assert "Did you mean station.idle_minutes?" in run("settings", "set", "idle_minutes", 3, status=1)
    assert "unt: There is no such key" in run("library", "correct", "production.csv", "unt=kg", status=1)
    nowhere = tmp_path / "absent" / "audit.jsonl"
    assert f"{nowhere} cannot be written" in run("audit", "--export", nowhere, status=1)


def test_adding_tells_of_doubts_unasked(run, tmp_path):
    (tmp_path / "plant").mkdir()
    (tmp_path / "plant" / "blank.csv").write_text("\n\n", encoding="utf-8")
    (tmp_path / "plant" / "scrap.csv").write_text("Oven,Scrap\nA,7\nB,30\nC,5\nTotal,50\n", encoding="utf-8")
    said = run("add", tmp_path / "plant")
    assert ("No table was found" in said, "add up to 42" in said, "rows read" in said) == (True, True, False)
