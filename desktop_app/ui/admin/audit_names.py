"""What the audit log's entries are called on screen."""

from __future__ import annotations

from desktop_app.ui.translations import tr


def kind_names() -> dict[str, str]:
    return {"question": tr("Question"), "call": tr("Tool"), "approval": tr("Approval"), "admin": tr("Change")}


def outcome_names() -> dict[str, str]:
    return {
        "answered": tr("Answered"),
        "clarify": tr("Asked back"),
        "not_found": tr("No answer"),
        "error": tr("Not completed"),
        "failed": tr("Failed"),
        "done": tr("Done"),
        "approved": tr("Approved"),
        "refused": tr("Refused"),
        "unanswered": tr("No reply"),
        "stopped": tr("Stopped"),
        "timed_out": tr("Timed out"),
        "background": tr("In the background"),
        "resting": tr("Resting"),
        "too_often": tr("Too many tries"),
        "unconfirmed": tr("Unconfirmed"),
        "wrong_pin": tr("Wrong PIN"),
        "too_many_tries": tr("Too many tries"),
    }


def request_names() -> dict[str, str]:
    """An archive's request goes by its action."""
    return {
        "unlock": tr("Unlock"),
        "set_pin": tr("Change the PIN"),
        "change_settings": tr("Change a setting"),
        "preset": tr("Apply a preset"),
        "add": tr("Add to the library"),
        "remove": tr("Remove"),
        "restrict": tr("Change who sees a folder"),
        "correct": tr("Correct a table"),
        "teach": tr("Teach"),
        "forget": tr("Forget"),
        "dismiss": tr("Dismiss a question"),
        "enable_tool": tr("Turn a tool on or off"),
        "choose_model": tr("Choose a model"),
        "add_model": tr("Add a model"),
        "backup": tr("Make a backup"),
        "restore": tr("Restore a backup"),
        "export_pack": tr("Export a pack"),
        "import_pack": tr("Import a pack"),
        "connect": tr("Connect"),
        "reconnect": tr("Read it afresh"),
        "disconnect": tr("Disconnect"),
    }
