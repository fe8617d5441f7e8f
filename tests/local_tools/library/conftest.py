import pytest

from local_tools.library import keeper
from tests.local_tools.library.toy import open_library


@pytest.fixture(autouse=True)
def brief_pauses(monkeypatch):
    monkeypatch.setattr(keeper, "BRIEF_QUIET_SECONDS", 0.01)
    monkeypatch.setattr(keeper, "QUIET_SECONDS", 0.1)


@pytest.fixture
def plant(tmp_path):
    (tmp_path / "车间\u3000files").mkdir()
    return tmp_path / "车间\u3000files"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "资料 home"


@pytest.fixture
def library(home):
    with open_library(home) as library:
        yield library
