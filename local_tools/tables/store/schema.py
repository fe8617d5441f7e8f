"""Where parts, assembled tables and supervisors' corrections are kept."""

from sqlite_utils import Database, Migrations

CONTENT = Migrations("tables")
PEOPLE = Migrations("table_corrections")


@CONTENT()
def create_parts_and_tables(db: Database) -> None:
    parts = {"id": str, "file": int, "path": str, "restricted": bool, "position": int, "part": str}
    db.table("sheet_parts").create(parts, pk="id").create_index(["file"])
    db.table("sheet_chunks").create({"part": str, "position": int, "cells": bytes}, pk=("part", "position"))
    db.table("sheet_tables").create({"key": str, "recipe": str, "entry": str}, pk="key")
    db.table("sheet_state").create({"key": str, "value": str}, pk="key")


@PEOPLE()
def create_corrections(db: Database) -> None:
    columns = {"id": int, "target": str, "column": str, "change": str, "by": str, "at": str}
    db.table("table_corrections").create(columns, pk="id")
