import pytest

from tests.local_tools.tables.questions.works import write_works
from tests.local_tools.tables.sheets.conftest import plant  # noqa: F401
from tests.local_tools.tables.shelving import Plant


@pytest.fixture(scope="session")
def works(tmp_path_factory):
    """The same plant by the language of its sheets. Tests share it, so they only read it."""
    plants = {language: Plant(tmp_path_factory.mktemp(language)) for language in ("en", "zh")}
    for language, each in plants.items():
        write_works(each, language)
    yield plants
    for each in plants.values():
        each.library.close()
