"""The engine's ears and mouth. Nothing heavy is imported until one of them is used."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.voice.heard import Heard, no_question, too_long
from local_tools.answer import Answer, Status
from local_tools.language.normalise import Language
from models.resources import return_freed_pages

if TYPE_CHECKING:
    from desktop_app.voice.listening import Listening
    from local_tools.context import ToolContext
    from models.hearing import Samples
    from models.loader import Models


@dataclass(frozen=True)
class Clause:
    pcm: bytes  # mono, 16 bits, little-endian
    rate: int
    text: str = ""  # given where the voice is a poor one, so that the system's may say it instead


class Voice:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._worker = ThreadPoolExecutor(1, "hearing")  # one recognition uses every core

    def warm(self, ctx: ToolContext) -> None:
        """Load the models and learn the plant's words."""
        from desktop_app.voice.understanding import prepare

        self._worker.submit(prepare, ctx).result()
        self._models.speaking().say("", ctx.language)

    def listen(
        self, ctx: ToolContext, language: Language | None = None, on_end: Callable[[], object] | None = None
    ) -> Listening:
        """Begin a question in `language`, or in either. `on_end` is called once the worker has stopped."""
        from desktop_app.voice.listening import Listening
        from desktop_app.voice.understanding import prepare, understand

        names = self._worker.submit(prepare, ctx)  # while the worker is still speaking

        def recognise(samples: Samples, stop: threading.Event) -> Heard:
            def go_on() -> None:
                if stop.is_set():
                    raise CancelledError

            self._worker.submit(return_freed_pages)  # once this has been answered
            return understand(ctx, names.result(), language, self._models.hearing().hear(samples, go_on))

        return Listening(recognise, self._worker, language or ctx.language, on_end)

    def hear_file(self, path: Path | str, ctx: ToolContext, language: Language | None = None) -> Heard:
        """Hear a recording as if it had come from the microphone."""
        from desktop_app.voice.listening import MOST_BYTES
        from desktop_app.voice.recording import UnusableRecording, read_recording

        path = Path(path)
        try:
            pcm = read_recording(path, MOST_BYTES)
        except UnusableRecording as problem:
            return no_question(problem.reason, ctx.language, Status.ERROR, path=path, name=path.name)
        if len(pcm) > MOST_BYTES:
            return too_long(ctx.language)
        listening = self.listen(ctx, language)
        listening.feed(pcm)
        return listening.finish()

    def speak(self, answer: Answer, language: Language, stop: threading.Event | None = None) -> Iterator[Clause]:
        """The answer aloud, a clause at a time, so that the first is heard while the others are made."""
        from desktop_app.voice.aloud import clauses

        speaker = self._models.speaking()
        for clause in clauses(answer, language):
            if stop and stop.is_set():
                return
            sound = speaker.say(clause, language)
            yield Clause(sound.pcm, sound.rate, "" if speaker.has_voice(language) else clause)
