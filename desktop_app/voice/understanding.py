"""From speech to the question that was asked."""

from __future__ import annotations

import threading

from desktop_app.voice.heard import Heard
from desktop_app.voice.words import words
from local_tools.context import ToolContext
from local_tools.language.normalise import LANGUAGES, Language
from models.hearing import Samples
from models.loader import Models


class Understanding:
    def __init__(self, models: Models) -> None:
        self._models = models

    def prepare(self, ctx: ToolContext) -> None:
        self._models.hearing()

    def recognise(self, ctx: ToolContext, language: Language | None, samples: Samples, stop: threading.Event) -> Heard:
        utterance = self._models.hearing().hear(samples)
        if language is None:
            odds = utterance.languages()
            language = max(LANGUAGES, key=odds.__getitem__)
        return Heard(utterance.transcribe(language, words(language)["style"]).texts[0], language)
