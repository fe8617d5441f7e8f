"""Everything that a tool may use, handed to it for one question."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from local_tools.limits import Limits

if TYPE_CHECKING:
    from local_tools.answer import Answer, Json
    from local_tools.language.normalise import Language
    from local_tools.language.plant_calendar import PlantCalendar
    from local_tools.library.library import Library
    from models.loader import Models


@dataclass(frozen=True)
class ToolContext:
    library: Library
    models: Models
    calendar: PlantCalendar
    now: datetime
    language: Language
    user: str | None = None
    supervisor: bool = False  # may see the folders that are for supervisors only
    results: Mapping[str, Answer] = field(default_factory=dict)  # earlier steps' results, by name
    focus: Json = field(default_factory=dict)  # what the last answer of this kind left for a follow-up
    stop: threading.Event = field(default_factory=threading.Event)
    limits: Limits = field(default_factory=Limits)
