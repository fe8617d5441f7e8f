"""Walks through every screen with a camera."""

import psutil
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from desktop_app.protocol import events, requests
from tests.desktop_app.ui import specimens
from tests.desktop_app.ui.hands import PIN, SECTIONS, call, until

QUESTIONS = {
    "en": {
        "figure": "How many wheels were built in Cell 2 last month?",
        "chart": "Downtime by cause last month",
        "manual": "What does alarm T23 mean on the TS-40?",
        "procedure": "How do I replace the runout probe tip?",
        "unknown": "How many wheels went to Norway?",
        "question-back": "wheels last month",
        "pareto": "Pareto of downtime by cause last month",
        "trend": "Daily wheels built last month",
    },
    "zh": {
        "figure": "上个月1号喷房的合格率",
        "chart": "上个月各颜色的返工数量",
        "manual": "喷粉柜报警P12怎么处理",
        "procedure": "喷粉柜怎么换色",
        "unknown": "上个月出口车架的合格率",
        "question-back": "上个月的数量",
        "pareto": "上个月返工数量按颜色的帕累托图",
        "trend": "上个月每天的喷涂数量",
    },
}
NOTES = {
    "en": "add a note to the shift log: the spoke feeder jams when cold",
    "zh": "记一条交接班记录：2号喷房滤芯压差偏高",
}


def asking(camera):
    camera.snap("home")
    for name, question in QUESTIONS[camera.language].items():
        camera.ask(question)
        camera.snap(name)
        if name in ("figure", "chart"):
            camera.tap("Pin", camera.card())
        if name in ("figure", "manual") and camera.tap_kind("source"):
            camera.snap_and_leave(f"{name}-source")
        if name == "figure":
            if camera.tap_kind("chip"):
                camera.snap_and_leave("chip")
            camera.snap_opened("Export", "export")
            camera.tap("How I got this", camera.card())
            camera.snap("steps")
    for name in ("COMPARISON", "TREND"):
        camera.show(getattr(specimens, name))
        camera.snap(f"specimen-{name.lower()}")
    camera.tap("Table", camera.card())
    camera.snap("table")
    camera.snap_opened("Open the whole table", "whole-table")


def around_the_answers(camera):
    camera.tap("History")
    camera.snap("history")
    camera.tap(QUESTIONS[camera.language]["figure"])
    camera.snap_and_leave("earlier-answer")
    camera.press(Qt.Key.Key_Escape)
    camera.tap("Start over")
    camera.snap("pinned")
    camera.snap_opened("Unpin", "unpin")
    for answer in camera.station.pinned:
        camera.station.take_pins(call(camera.engine, requests.PinQuestion(question=answer.question, pinned=False)))
    turn = camera.start_asking(NOTES[camera.language])
    until(lambda: turn.approval or turn.answer)
    camera.snap("approval", settle=False)
    camera.tap("Refuse")
    camera.answer()
    talk = camera.window.conversation.talk
    talk.listening = True
    talk.listening_changed.emit(True)
    talk.level.emit(0.6)
    camera.snap_and_leave("listening")


def managing(camera):
    call(camera.engine, requests.Teach(name="duds", meaning="Rejected"))
    for section in SECTIONS:
        camera.manage(section)
        camera.snap(f"admin-{section.lower().replace(' ', '-')}")
    camera.tap("Station")
    camera.snap("admin-station")
    camera.tap("Calendar")
    camera.snap_opened("Shifts", "admin-shifts")
    camera.snap_opened("Set a PIN", "admin-set-pin")
    camera.manage("Files")
    camera.snap_row("Sample wheel log", "admin-file")
    camera.manage("Tables")
    camera.tap_row("Sample wheel log")
    camera.snap("admin-columns")
    camera.snap_row("Wheels built", "admin-column")
    camera.manage("Words")
    camera.snap_opened("Define a metric", "admin-metric")
    camera.snap_opened("Teach a word", "admin-word")
    camera.manage("Unanswered")
    camera.snap_row(QUESTIONS[camera.language]["unknown"], "admin-question")
    camera.manage("Audit log")
    camera.snap_row("duds", "admin-audit-entry")


def sharing(camera):
    call(camera.engine, requests.ChangeSettings(values={"station.sign_in": True}))
    camera.station.take_session(call(camera.engine, requests.SetPin(new=PIN)))
    camera.tap("Back")
    camera.settle()
    camera.snap_opened("Manage", "pin")
    camera.tap("Sign in")
    camera.snap("sign-in")
    camera.type("1042")
    camera.press(Qt.Key.Key_Return)
    camera.tap("1042")
    camera.snap("profile")
    camera.tap("Sign out")
    call(camera.engine, requests.SetPin(pin=PIN))
    call(camera.engine, requests.ChangeSettings(values={"station.sign_in": None}))


def a_new_plant(camera, folder):
    """From an empty home, through files with problems, to a fault."""
    camera.snap("first-start")
    camera.manage("Files")
    camera.snap("admin-files-empty")
    specimens.write_troubled_files(folder)
    camera.tap("Add a folder")
    camera.snap("picker")
    camera.pick(folder)
    camera.snap("admin-add")
    camera.tap("Add")
    until(camera.stage.message.isVisible)
    camera.station.take_progress(events.Progress(stage="reading", file="firings.csv", done=2, total=4))
    camera.snap("admin-files-problems")
    camera.station.take_progress(None)
    camera.manage("Tables")
    camera.tap_row("firings")
    camera.snap_opened("Correct this table", "admin-conflict")
    camera.manage("Connections")
    camera.snap_opened("Connect a database", "admin-connect")
    camera.tap("Back")
    camera.settle()
    camera.snap_opened("History", "history-empty")
    camera.start_asking(NOTES[camera.language])
    camera.find(QPushButton, "Approve")
    psutil.Process(camera.engine.process.processId()).kill()
    until(lambda: camera.engine.state == "restarting")
    camera.snap("fault", settle=False)
    camera.settle()
