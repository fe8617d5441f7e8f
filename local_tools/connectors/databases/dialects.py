"""What differs among database servers: the driver, making a session read-only and timed, and cancelling."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from local_tools.connectors.errors import ConnectionProblem

CONNECT_SECONDS = 3
LONGEST_SECONDS = 600  # of any statement: the first survey of a large table
EXAMPLE = "postgresql://user:password@host/database"


class Dialect:
    driver: str

    def engine(self, url: sa.URL) -> sa.Engine:
        if not url.host or not url.database:
            raise ConnectionProblem("bad_address", example=EXAMPLE)
        return _engine(url.set(drivername=self.driver), self.arguments())

    def arguments(self) -> dict[str, Any]:
        return {}

    def restrain(self, session: sa.Connection, seconds: float) -> None:
        """Begin a transaction that cannot write, and that the server itself ends should Linehand vanish."""

    def cancel(self, engine: sa.Engine, native: Any) -> None:
        """End the statement that another thread is waiting for."""


class PostgreSQL(Dialect):
    driver = "postgresql+psycopg"

    def engine(self, url: sa.URL) -> sa.Engine:
        from sqlalchemy.dialects.postgresql.psycopg import PGCompiler_psycopg

        class BlanksLowest(PGCompiler_psycopg):
            """As in the other databases, or a blank would head every ranking."""

            def visit_asc_op_unary_modifier(self, unary: Any, operator: Any, **options: Any) -> str:
                return f"{self.process(unary.element, **options)} ASC NULLS FIRST"

            def visit_desc_op_unary_modifier(self, unary: Any, operator: Any, **options: Any) -> str:
                return f"{self.process(unary.element, **options)} DESC NULLS LAST"

        engine = super().engine(url)
        engine.dialect.statement_compiler = BlanksLowest
        return engine

    def arguments(self) -> dict[str, Any]:
        # A prepared statement is planned without its dates, and does not pass through a connection pooler.
        waits = {"connect_timeout": CONNECT_SECONDS, "keepalives_idle": 10, "tcp_user_timeout": 30_000}
        return {**waits, "application_name": "linehand", "client_encoding": "utf8", "prepare_threshold": None}

    def restrain(self, session: sa.Connection, seconds: float) -> None:
        from tzlocal import get_localzone_name

        settings = {
            "transaction_read_only": "on",
            "statement_timeout": str(round(seconds * 1000)),
            "TimeZone": get_localzone_name() or "UTC",  # a moment with a zone falls on the station's day
            "DateStyle": "ISO, YMD",
            "jit": "off",  # compiling a plant calendar's CASE takes longer than running it
        }
        session.execute(sa.select(*(sa.func.set_config(name, value, True) for name, value in settings.items())))

    def cancel(self, engine: sa.Engine, native: Any) -> None:
        native.cancel_safe(timeout=CONNECT_SECONDS)


class MySQL(Dialect):
    driver = "mysql+pymysql"

    def arguments(self) -> dict[str, Any]:
        return {"connect_timeout": CONNECT_SECONDS, "read_timeout": LONGEST_SECONDS + 5, "charset": "utf8mb4"}

    def restrain(self, session: sa.Connection, seconds: float) -> None:
        maria = getattr(session.dialect, "is_mariadb", False)
        limit = f"max_statement_time = {seconds:.3f}" if maria else f"max_execution_time = {round(seconds * 1000)}"
        # Few servers know zones by name. One that keeps the station's time already also knows its summer time.
        offset = datetime.now().astimezone().isoformat()[-6:]
        zone = f"IF(NOW() = CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', '{offset}'), @@time_zone, '{offset}')"
        session.exec_driver_sql(f"SET SESSION {limit}, time_zone = {zone}")
        session.exec_driver_sql("SET SESSION TRANSACTION READ ONLY")

    def cancel(self, engine: sa.Engine, native: Any) -> None:
        with engine.connect() as session:
            session.exec_driver_sql(f"KILL QUERY {int(native.thread_id())}")


class SQLServer(Dialect):
    """It has no read-only transaction. Only SELECT is sent, and nothing is ever committed."""

    driver = "mssql+pymssql"

    def arguments(self) -> dict[str, Any]:
        return {"login_timeout": CONNECT_SECONDS, "timeout": LONGEST_SECONDS, "appname": "linehand"}

    def restrain(self, session: sa.Connection, seconds: float) -> None:
        session.exec_driver_sql(f"SET LOCK_TIMEOUT {round(seconds * 1000)}")

    def cancel(self, engine: sa.Engine, native: Any) -> None:
        native._conn.cancel()  # pymssql's documented way to its lower layer


class SQLite(Dialect):
    driver = "sqlite"

    def engine(self, url: sa.URL) -> sa.Engine:
        import sqlite3

        if url.host or not url.database:
            raise ConnectionProblem("bad_address", example="sqlite:///path/to/file.db")
        # Path.as_uri would make a network share's server the URI's authority, which SQLite refuses.
        place = Path(url.database).absolute().as_uri().replace("file://", "file:////", url.database[:2] == "\\\\")

        def connect() -> sqlite3.Connection:
            return sqlite3.connect(f"{place}?mode=ro", CONNECT_SECONDS, uri=True, check_same_thread=False)

        # The file is not held open, since its owner may replace it.
        return sa.create_engine("sqlite://", creator=connect, poolclass=sa.NullPool, hide_parameters=True)

    def cancel(self, engine: sa.Engine, native: Any) -> None:
        native.interrupt()


DIALECTS: dict[str, type[Dialect]] = {
    "postgresql": PostgreSQL,
    "postgres": PostgreSQL,
    "mysql": MySQL,
    "mariadb": MySQL,
    "mssql": SQLServer,
    "sqlserver": SQLServer,
    "sqlite": SQLite,
}


def dialect_for(address: str, password: str | None) -> tuple[Dialect, sa.Engine]:
    """Contacts nothing. A driver named in the address is passed over for the one that Linehand ships."""
    try:
        url = sa.make_url(address)
        dialect = DIALECTS[url.get_backend_name()]()
        return dialect, dialect.engine(url.set(password=password))
    except (sa.exc.ArgumentError, KeyError, ValueError):
        raise ConnectionProblem("bad_address", example=EXAMPLE) from None


def _engine(url: sa.URL, arguments: dict[str, Any]) -> sa.Engine:
    return sa.create_engine(
        url, connect_args=arguments, pool_pre_ping=True, pool_size=2, max_overflow=20, hide_parameters=True
    )
