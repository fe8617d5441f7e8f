from tests.local_tools.tables.sheets.conftest import plant  # noqa: F401
