import pytest

from tests.local_tools.tables.shelving import Plant


@pytest.fixture
def plant(tmp_path):
    plant = Plant(tmp_path)
    yield plant
    plant.library.close()
