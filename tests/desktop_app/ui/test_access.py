"""What holds on every screen: names, sizes, the keyboard, contrast and both languages."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path
from string import Formatter
from typing import Literal, get_args, get_origin
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QScrollArea, QTableView

from desktop_app import settings
from desktop_app.protocol import requests
from desktop_app.ui import translations
from desktop_app.ui.admin.audit_names import request_names
from desktop_app.ui.admin.setting_names import setting_names, value_names
from desktop_app.ui.look.theme import PALETTES
from desktop_app.ui.translations import tr
from tests.desktop_app.ui import specimens
from tests.desktop_app.ui.hands import SECTIONS, call

CATALOGUE = translations.CHINESE.with_suffix(".ts")


def check_screen(hands):
    hands.settle()
    controls = [widget for kind in (QPushButton, QLineEdit, QTableView) for widget in hands.all(kind)]
    for control in controls:
        assert control.accessibleName(), control
        assert min(control.width(), control.height()) >= 48, control.accessibleName()
        assert control.mapTo(hands.window, control.rect().topRight()).x() < 1024, control.accessibleName()
    assert all(area.widget().width() <= area.viewport().width() for area in hands.all(QScrollArea))
    reached = set()
    for _ in controls:
        hands.press(Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
        assert not QApplication.focusWidget().visibleRegion().isEmpty()
    assert reached == {
        control for control in controls if control.isEnabled() and control.accessibleName() != tr("More")
    }


@pytest.mark.parametrize(("language", "text_scale"), [("en", 1), ("zh", 1), ("en", 1.5)])
def test_every_control_is_named_large_on_screen_and_reached_by_tab(tidy_engine, open_on, language, text_scale):
    call(tidy_engine, requests.ChangeSettings(values={"language": language, "window.text_scale": text_scale}))
    hands = open_on(tidy_engine)
    check_screen(hands)
    hands.show(specimens.QUESTION_BACK)
    hands.show(specimens.TREND)
    hands.ask("How many wheels passed yesterday?")
    check_screen(hands)
    for opener in ("Export", "History"):
        hands.tap(opener)
        check_screen(hands)
        hands.press(Qt.Key.Key_Escape)
    for section in SECTIONS:
        hands.manage(section)
        check_screen(hands)


def test_a_button_is_pressed_with_enter_and_focus_comes_back_to_it(hands):
    history = hands.find(QPushButton, "History")
    history.setFocus()
    hands.press(Qt.Key.Key_Return)
    assert QApplication.focusWidget().accessibleName() == "Search the history"
    hands.press(Qt.Key.Key_Escape)
    assert QApplication.focusWidget() is history


def luminance(colour):
    channels = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3])
    return sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))


def contrast(one, other):
    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("palette", PALETTES.values(), ids=PALETTES)
def test_text_has_strong_contrast(palette):
    grounds = ("ground", "surface", "sunken", "accent_soft")
    pairs = [(ink, ground) for ink in ("ink", "muted", "accent") for ground in grounds]
    pairs += [("on_accent", ground) for ground in ("accent", "accent_pressed", "danger")]
    pairs += [(ink, "surface") for ink in ("caution", "danger", "good")]
    pairs += [("caution", "caution_soft"), ("muted", "caution_soft"), ("danger", "danger_soft")]
    assert [pair for pair in pairs if contrast(*map(palette.get, pair)) < 7] == []
    assert min(contrast(mark, palette["surface"]) for mark in (*palette["series"], palette["edge"])) >= 3


def blanks(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_nothing_is_untranslated():
    wanted = {
        ast.literal_eval(node.args[0])
        for path in CATALOGUE.parents[1].rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "tr"
    }
    messages = {m.findtext("source"): m.find("translation") for m in ElementTree.parse(CATALOGUE).iter("message")}
    assert messages.keys() == wanted
    for source, translation in messages.items():
        assert translation.text and not translation.get("type") and translation.text != source, source
        assert blanks(translation.text) == blanks(source), source


def test_the_compiled_translation_is_current(tmp_path):
    lrelease = shutil.which("pyside6-lrelease", path=Path(sys.executable).parent)
    subprocess.run([lrelease, "-silent", CATALOGUE, "-qm", tmp_path / "fresh.qm"], check=True)
    assert (tmp_path / "fresh.qm").read_bytes() == translations.CHINESE.read_bytes()


def test_every_setting_and_value_has_a_name(qapp):
    declared = dict(settings.declared())
    assert declared.keys() == setting_names().keys()
    kinds = [field.annotation for field in declared.values()]
    assert {value for kind in kinds if get_origin(kind) is Literal for value in get_args(kind)} <= value_names().keys()


def test_every_audited_request_has_a_name(qapp):
    audited = {name for name, kind in requests.REQUESTS.items() if getattr(kind.model_construct(), "is_audited", False)}
    actions = get_args(requests.Archive.model_fields["action"].annotation)
    assert audited - {"archive"} | set(actions) <= request_names().keys()
