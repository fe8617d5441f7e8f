import json
import re
from datetime import time
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest

from desktop_app import settings
from desktop_app.protocol.events import EVENTS
from desktop_app.protocol.requests import REQUESTS

DOCS = Path(__file__).parents[2] / "docs"


def reference():
    defaults = settings.dotted(settings.Settings().model_dump(mode="json", warnings=False))
    rows = ["| setting | default | meaning |", "| --- | --- | --- |"]
    for name, field in settings.declared():
        members = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        among = f" One of {', '.join(f'`{member}`' for member in members)}." if members else ""
        default = json.dumps(defaults[name]).removesuffix(".0")
        rows.append(f"| `{name}` | `{default}` | {field.description}{among} |")
    return "\n".join(rows)


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def test_the_reference_page_is_current():
    assert all(field.description for _, field in settings.declared())
    assert reference() in page("settings.md"), f"docs/settings.md should hold:\n{reference()}"


def test_the_protocols_page_names_every_request_and_event():
    assert [name for name in (*REQUESTS, *EVENTS) if f"`{name}`" not in page("protocol.md")] == []


def test_the_documented_preset_is_valid(tmp_path):
    (tmp_path / "preset.toml").write_text(
        re.search("```toml\n(.*?)```", page("settings.md"), re.S)[1], encoding="utf-8"
    )
    preset = settings.read_preset(tmp_path / "preset.toml")
    assert settings.change(tmp_path, preset.settings).calendar.day_starts == time(8)
    assert [folder.restricted for folder in preset.folders] == [False, True]


def test_changes_are_saved_and_can_be_reset(tmp_path):
    shifts = [{"name": "夜班", "start": "20:00", "end": "08:00"}]
    settings.change(tmp_path, {"limits.steps": 3, "calendar.shifts": shifts})
    changed = settings.change(tmp_path, {"language": "zh", "limits.steps": None})
    assert settings.load(tmp_path) == changed
    assert (changed.language, changed.limits.steps, changed.calendar.shifts[0].name) == ("zh", 8, "夜班")


@pytest.mark.parametrize("values", [{"limits.stepz": 3}, {"limits.steps": 0}, {"limits": 3}, {"window.theme": "pink"}])
def test_a_bad_change_is_named_and_saves_nothing(tmp_path, values):
    with pytest.raises(settings.BadSettings, match=next(iter(values))):
        settings.change(tmp_path, {"language": "zh"} | values)
    assert settings.load(tmp_path) == settings.Settings()
