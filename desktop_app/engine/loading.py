"""Loading models behind questions, and unloading them to make room for an import."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_app.assistant.assistant import Enquiry
from desktop_app.assistant.dispatcher import content
from desktop_app.assistant.late_planner import LatePlanner
from local_tools.library.status import ImportProgress
from models.catalogue import Role

if TYPE_CHECKING:
    from desktop_app.engine.engine import Engine

SPARED_BY_IMPORTS: tuple[Role, ...] = ("chat", "reranking", "hearing", "speaking")
GIVE_WAY_SECONDS = 3.0


class Loading:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._room = threading.Lock()
        self._made_room = False

    def warm_tables(self) -> None:
        engine, assistant = self._engine, self._engine.assistant
        engine.upkeep.attempt(assistant.toolbox.active)
        self._give_way()
        engine.upkeep.attempt(lambda: content("tables").warm(assistant.context(Enquiry(language=engine.language))))

    def warm_models(self) -> None:
        engine, assistant = self._engine, self._engine.assistant
        ctx = assistant.context(Enquiry(language=engine.language))
        stages: list[Callable[[], object]] = [lambda: engine.voice.warm(ctx), lambda: content("documents").warm(ctx)]
        if isinstance(planner := assistant.planner, LatePlanner):
            stages.append(lambda: planner.warm(assistant.toolbox.active()))
        for stage in stages:
            self._give_way()
            with self._room:
                assistant.warming.set()
                engine.upkeep.attempt(stage)
                assistant.warming.clear()

    def _give_way(self) -> None:
        deadline = time.monotonic() + GIVE_WAY_SECONDS
        while any(client.jobs for client in list(self._engine.clients)) and time.monotonic() < deadline:
            time.sleep(0.05)

    def follow(self, progress: ImportProgress) -> None:
        """Make room for a large import that nobody asked for, and fill it again afterwards."""
        if progress.total >= self._engine.settings.station.large_import_files and not self._made_room:
            self._unload()
        elif progress.stage == "done" and self._made_room:
            self.reload()

    def reload(self) -> None:
        """Load again, in the background, whatever has been unloaded."""
        self._made_room = False
        if self._engine.upkeep.started:
            threading.Thread(target=self.warm_models, name="reload", daemon=True).start()

    def _unload(self) -> None:
        self._made_room = True
        for role in SPARED_BY_IMPORTS:
            self._engine.models.unload(role)

    def unload_chat(self) -> None:
        """A small file may need much memory, as a scan does. Once is enough: a question may need the model back."""
        if not self._made_room and self._engine.models.loaded("chat"):
            self._made_room = True
            self._engine.models.unload("chat")

    @contextmanager
    def room_for(self, paths: Iterable[Path]) -> Iterator[None]:
        """During a large import only the embedding model stays loaded. A question loads what it needs."""
        station = self._engine.settings.station
        if not _reaches(paths, station.large_import_files, station.large_import_megabytes << 20):
            yield
            return
        try:
            with self._room:
                self._unload()
                yield
        finally:
            self.reload()


def _reaches(paths: Iterable[Path], files: int, size: int) -> bool:
    with suppress(OSError):
        for file in (file for path in paths for file in (path.rglob("*") if path.is_dir() else [path])):
            if file.is_file():
                files, size = files - 1, size - file.stat().st_size
                if files <= 0 or size <= 0:
                    return True
    return False
