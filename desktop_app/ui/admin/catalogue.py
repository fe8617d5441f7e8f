"""How each table was read, and a supervisor's corrections."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.protocol import events, requests
from desktop_app.ui.admin.section import Section
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets.boxes import Box, column, flow, row
from desktop_app.ui.widgets.controls import Button, Field, Label, Options, Switch, fact, note, shortened, vacancy
from desktop_app.ui.widgets.sheets import Sheet
from desktop_app.ui.widgets.table import Table as TableView
from local_tools.answer import Json
from local_tools.tables.catalogue import Column, Role, Table

_CONFLICTS_SHOWN = 5


def _role_names() -> dict[str, str]:
    return {Role.NUMBER: tr("Number"), Role.LABEL: tr("Name or code"), Role.DATE: tr("Date"), Role.TIME: tr("Time")}


def _contents(column: Column) -> str:
    if column.withheld:
        return tr("Withheld: it looks personal")
    if column.doubt:
        return tr("Is {date} day first or month first?").format(date=column.doubt)
    if column.low is None:
        return ", ".join(map(str, column.values))
    return " – ".join(f"{end:.10g}" if isinstance(end, float) else str(end) for end in (column.low, column.high))


def _needs_a_decision(table: Table) -> bool:
    return bool(table.conflicts) or any(column.doubt for column in table.columns)


class Catalogue(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, tr("Tables"), tr("How each table was read. Tap one to check or correct its columns."))
        self._catalogue = events.Tables(tables=(), joins=())
        self._open: Table | None = None
        self._head = self.add(Box())
        empty = vacancy("table", tr("No tables yet."), tr("Add a folder of spreadsheets under Files."))
        self._view = self.add(TableView(tr("Tables"), self._choose, empty), 1)
        desk.live(self, requests.GetCatalogue, self._take, "library")

    def _take(self, catalogue: events.Tables) -> None:
        self._catalogue = catalogue
        self._show(next((table for table in catalogue.tables if self._open and table.key == self._open.key), None))

    def _choose(self, number: int) -> None:
        if self._open:
            self._correct_column(self._open, self._open.columns[number])
        else:
            self._show(self._catalogue.tables[number])

    def _state(self, table: Table) -> str:
        return self._catalogue.states.get(table.key, "answering")

    def _corrected(self, table: Table, column: str = "") -> Json:
        return self._catalogue.corrections.get(table.key, {}).get(column, {})

    def _show(self, table: Table | None) -> None:
        self._open = table
        self._head.clear()
        self._head.setHidden(table is None)
        if table:
            self._show_columns(table)
            return
        tables = self._catalogue.tables
        states = {"answering": tr("In use"), "hidden": tr("Hidden sheet"), "ignored": tr("Not used")}
        rows = [
            (
                table.name,
                table.rows,
                tr("Needs a decision") if _needs_a_decision(table) else states[self._state(table)],
                ", ".join(file.name for file in table.files[:5]),
            )
            for table in tables
        ]
        inks = ["caution" if _needs_a_decision(table) else "ink" for table in tables]
        self._view.show_rows((tr("Table"), tr("Rows"), tr("State"), tr("Files")), rows, inks)

    def _show_columns(self, table: Table) -> None:
        back = Button(tr("All tables"), partial(self._show, None), "plain", "left")
        edit = Button(tr("Correct this table"), partial(self._correct_table, table), "plain", "edit")
        self._head.add(row(back, Label(shortened(table.name, 60), "strong"), edit, grow=1))
        if table.conflicts:
            self._head.add(note(tr("Some of its files disagree. Correct this table to say which one counts.")))
        roles = _role_names()
        rows = [(column.name, roles[column.role], column.unit, _contents(column)) for column in table.columns]
        inks = ["caution" if column.doubt or column.withheld else "ink" for column in table.columns]
        self._view.show_rows((tr("Column"), tr("Holds"), tr("Unit"), tr("Values")), rows, inks)

    def _save(self, sheet: Sheet, table: Table, column: Column | None, before: Json, after: Json) -> None:
        """Only what was changed is saved, so the rest goes on following the files."""
        if changes := {name: value for name, value in after.items() if value != before.get(name)}:
            request = requests.Correct(table=table.key, column=column.key if column else None, changes=changes)
            self.desk.submit(sheet, request, self._take)
        else:
            sheet.closed.emit()

    def _correct_table(self, table: Table) -> None:
        state = self._state(table)
        used = Switch(tr("Answer from this table"), state == "answering")
        aliases = ", ".join(self._corrected(table).get("aliases", ()))
        names = Field(tr("Other names for it, with commas between"), aliases, longest=1000)
        sheet = Sheet(table.name, width=760)
        for conflict in table.conflicts[:_CONFLICTS_SHOWN]:
            sides = (
                Button(
                    tr("Use {file}").format(file=file), partial(self._save, sheet, table, None, {}, {"prefer": file})
                )
                for file in conflict.files
            )
            asked = Label(tr("These files disagree. Which one counts?"), "strong")
            sheet.body.add(column(asked, note(conflict.example), flow(*sides), gap=8))
        sheet.body.fill(fact(tr("Links"), self._links(table)), used, names.captioned())

        def values() -> Json:
            answering = {"released": used.isChecked()} if state == "hidden" else {"ignored": not used.isChecked()}
            return answering | {"aliases": names.listed}

        before = values()
        sheet.offer(tr("Save"), lambda: self._save(sheet, table, None, before, values()))
        self.desk.stage.open(sheet)

    def _links(self, table: Table) -> str:
        tables = {other.key: other for other in self._catalogue.tables}
        joins = (join for join in self._catalogue.joins if join.table == table.key and join.master in tables)
        return "\n".join(f"{table.column(join.column).name} → {tables[join.master].name}" for join in joins)

    def _correct_column(self, table: Table, shown: Column) -> None:
        role = Options(tr("Holds"), _role_names(), shown.role)
        unit = Field(tr("Unit"), shown.unit or "", longest=40)
        names = Field(tr("Other names for it, with commas between"), ", ".join(shown.aliases), longest=1000)
        additive = Switch(tr("Its values can be added up"), shown.additive)
        corrected = self._corrected(table, shown.key)
        first = None if "day_first" not in corrected else "day" if corrected["day_first"] else "month"
        order = Options(tr("Dates are written"), {"day": tr("Day first"), "month": tr("Month first")}, first)
        released = Switch(tr("Let workers ask about it"), not shown.withheld, detail=tr("It looks personal."))
        number = shown.role is Role.NUMBER
        parts: list[tuple[QWidget, bool]] = [
            (role, True),
            (unit.captioned(), number),
            (names.captioned(), True),
            (additive, number),
            (order, shown.role is Role.DATE),
            (released, shown.withheld or "released" in corrected),
        ]
        sheet = Sheet(shown.name, fact(tr("Values"), shortened(_contents(shown), 140)), width=760)
        for part, wanted in parts:
            sheet.body.add(part).setHidden(not wanted)

        def values() -> Json:
            return {
                "role": role.value,
                "unit": unit.entered,
                "aliases": names.listed,
                "additive": additive.isChecked(),
                "day_first": order.value and order.value == "day",
                "released": released.isChecked(),
            }

        before = values()
        sheet.offer(tr("Save"), lambda: self._save(sheet, table, shown, before, values()))
        self.desk.stage.open(sheet)
