"""Keeps the tables that were read, joins them across files, and runs queries on them."""

from local_tools.tables.store.table_store import QueryStopped, Server, TableStore

__all__ = ["QueryStopped", "Server", "TableStore"]
