"""A library with only its shelf of tables, which reads files without the worker process."""

import sqlalchemy

from local_tools.library.library import Library
from local_tools.library.shelf import StoredFile
from local_tools.tables.sheets.reader import read
from local_tools.tables.store import TableStore
from tests.local_tools.tables.drawing import save


class Plant:
    def __init__(self, folder):
        self.folder, self.ids, self.remarks = folder, {}, []
        self.open()

    def open(self):
        self.library = Library(self.folder / "home", None, shelves=lambda library: [TableStore(library)])
        self.store = self.library.tables

    def add(self, name, sheets=None, *, restricted=False, **options):
        path = self.folder / "files" / name
        if isinstance(sheets, bytes):
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(sheets)
        elif sheets is not None:
            save(path, sheets, **options)
        file = StoredFile(self.ids.setdefault(name, len(self.ids) + 1), path, "", restricted)
        with self.library.scratch() as scratch, self.library.changing() as db:
            self.remarks = read(path, scratch, lambda done, parts: None)
            self.store.purge(db, file.id)
            self.store.store(db, file, scratch)

    def remove(self, name):
        with self.library.changing() as db:
            self.store.purge(db, self.ids[name])

    @property
    def tables(self):
        return self.store.catalogue().tables

    @property
    def table(self):
        (only,) = self.tables
        return only

    def said(self, kind):
        return " ".join(remark.text["en"] for remark in self.remarks if remark.kind == kind)

    def rows(self, table=None, keys=None):
        table = table or self.table
        columns = map(sqlalchemy.column, keys or [column.key for column in table.columns])
        return self.store.run(table, sqlalchemy.select(*columns).select_from(sqlalchemy.table(table.key)))

    def drawn(self):
        """Every table as text. A name is marked @ for the record's date, + if it is summed and ~ for other numbers."""
        lines = []
        for table in self.tables:
            lines.append("|".join(_header(table, column) for column in table.columns))
            lines += ["|".join(map(_cell, row)) for row in self.rows(table)]
        return lines


def _header(table, column):
    mark = "@" if column.key == table.date else "+" if column.additive else "~" if column.role == "number" else ""
    return f"{mark}{column.name}" + (f" [{column.unit}]" if column.unit else "")


def _cell(value):
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)
