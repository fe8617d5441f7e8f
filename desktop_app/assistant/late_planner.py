"""The model's planner, imported only when a question or the warming up gets as far as it."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING

from desktop_app.assistant.planning import Decision, Route, Turn
from local_tools.registry import Tool
from models.loader import Models

if TYPE_CHECKING:
    from desktop_app.assistant.model_planner.planner import ModelPlanner


class LatePlanner:
    route: Route = "model"

    def __init__(self, models: Models) -> None:
        self._models = models
        self._planner: ModelPlanner | None = None
        self._making = threading.Lock()

    def plan(self, turn: Turn) -> Decision:
        return self._made().plan(turn)

    def warm(self, tools: Mapping[str, Tool]) -> None:
        self._made().warm(tools)

    def _made(self) -> ModelPlanner:
        with self._making:
            from desktop_app.assistant.model_planner.planner import ModelPlanner

            self._planner = self._planner or ModelPlanner(self._models)
            return self._planner
