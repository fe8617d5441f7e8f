import shutil
from contextlib import ExitStack

import pytest

from local_tools.library.library import Library
from models.loader import Models
from tests.desktop_app.driving import Driver, configure

OUTPUT = "Date,Line,Output\n2026-06-01,Line 1,100\n2026-06-01,Line 2,40\n2026-06-02,Line 1,120\n2026-06-02,Line 2,60\n"


@pytest.fixture(scope="session")
def no_models(tmp_path_factory):
    return Models(tmp_path_factory.mktemp("no-models"))


@pytest.fixture(scope="session")
def _small_plant(tmp_path_factory, no_models):
    folder, home = tmp_path_factory.mktemp("small-plant"), tmp_path_factory.mktemp("small-home")
    (folder / "production.csv").write_text(OUTPUT, encoding="utf-8")
    with Library(home, no_models) as library:
        library.add([folder])
    return home


@pytest.fixture
def small_home(_small_plant, tmp_path):
    """A home with one small table. In all, Line 1 made 220 and Line 2 made 100."""
    return configure(shutil.copytree(_small_plant, tmp_path / "home"))


@pytest.fixture
def drive(small_home, no_models, scripted):
    """Opens clients of `small_home`. The first is its engine, with a scripted model, and the others relay."""
    with ExitStack() as opened:

        def start(settings=None, **parts):
            if settings:
                configure(small_home, settings)
            return opened.enter_context(Driver(small_home, no_models, **{"planner": scripted} | parts))

        yield start
