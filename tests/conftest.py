"""Fixtures that every part shares."""

from collections import deque
from datetime import datetime

import pytest

from desktop_app.assistant.planning import Pass
from desktop_app.sample import write_sample
from local_tools.context import ToolContext
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.library.library import Library
from local_tools.limits import Limits
from models.loader import Models

SAMPLE_NOW = datetime(2026, 7, 15, 10)


@pytest.fixture(scope="session")
def models():
    """The installed models, each loaded once."""
    return Models()


@pytest.fixture(scope="session")
def sample_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "plant"
    write_sample(folder, SAMPLE_NOW.date())
    return folder


@pytest.fixture(scope="session")
def sample_library(tmp_path_factory, sample_files, models):
    """The sample plant, fully indexed. Tests share it, so they only read it."""
    with Library(tmp_path_factory.mktemp("sample-home"), models) as library:
        library.add([sample_files])
        yield library


@pytest.fixture
def sample_context(sample_library, models):
    unhurried = Limits(tool_seconds=120, question_seconds=120)
    return ToolContext(sample_library, models, PlantCalendar(), SAMPLE_NOW, "en", limits=unhurried)


class ScriptedPlanner:
    """Stands in for the chat model. Each move is a decision, or a function from the turn to one."""

    route = "model"

    def __init__(self):
        self.moves, self.turns = deque(), []

    def will(self, *moves):
        self.moves.extend(moves)

    def plan(self, turn):
        self.turns.append(turn)
        move = self.moves.popleft() if self.moves else Pass()
        return move(turn) if callable(move) else move


@pytest.fixture
def scripted():
    return ScriptedPlanner()
