"""Why a request was not carried out, in the client's language."""

from __future__ import annotations

import logging
from pathlib import Path

from desktop_app.assistant import wording
from desktop_app.protocol.events import Answered, Failed, Refusal, Reply
from desktop_app.protocol.requests import Question, Request
from desktop_app.settings import BadSettings
from local_tools.answer import Status
from local_tools.connectors.errors import ConnectionProblem
from local_tools.language.normalise import LANGUAGES, Language
from local_tools.language.phrases import Phrases
from local_tools.library.errors import LibraryError, is_damage, is_disk_full
from local_tools.plugins import BrokenPlugin
from local_tools.registry import Correctable
from local_tools.tables.store.corrections import CorrectionError
from models.errors import ModelError

log = logging.getLogger(__name__)
say = Phrases(Path(__file__).with_name("phrases.toml")).say


def worded(key: str, **values: object) -> dict[str, str]:
    return {language: say(key, language, **values) for language in LANGUAGES}


class Refused(Exception):
    def __init__(self, key: str, reason: Refusal = "refused", /, **values: object) -> None:
        self.reason, self.text = reason, worded(key, **values)
        super().__init__(self.text["en"])


def failure(error: Exception, kind: type[Request] | None, language: Language) -> Reply:
    """The reply to a request of this kind that raised `error`."""
    reason, text = _explained(error, language)
    if kind is None or issubclass(kind, Question):
        return Answered(status=Status.ERROR, text=text, language=language)
    return Failed(reason=reason, text=text)


def _explained(error: Exception, language: Language) -> tuple[Refusal, str]:
    match error:
        case Refused():
            return error.reason, error.text[language]
        case LibraryError(key="passphrase_needed" | "is_encrypted"):
            return "passphrase", error.text[language]
        case LibraryError() | ConnectionProblem() | ModelError() | CorrectionError():
            return "refused", error.text[language]
        case BadSettings() | BrokenPlugin() | Correctable():
            return "refused", say("not_accepted", language, why=error)
        case OSError() if is_disk_full(error):  # in the home, or in the system's temporary folder
            return "refused", say("no_space", language)
        case OSError(filename=str()):
            return "refused", say("file_problem", language, path=error.filename2 or error.filename, why=error.strerror)
    log.error("A request failed", exc_info=error)
    return "fault", say("damaged", language) if is_damage(error) else wording.say("fault", language)
