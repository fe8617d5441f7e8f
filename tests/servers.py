"""Real servers for tests and benchmarks, each on a loopback port and in a folder of its own."""

import os
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from datetime import date, datetime
from datetime import time as clock
from pathlib import Path

import httpx2
import psutil
import pytest
import sqlalchemy as sa

from local_tools.tables.catalogue import Role

PATIENCE = 120
PASSWORD = "s3cr@t/pass#word"


def program(name, package, *folders):
    """Skips the test if it is not installed, except in CI."""
    found = shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed: get {package}")
    return Path(found).resolve()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, *ignored):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(*ignored):
            if result := condition():
                return result
        time.sleep(0.05)
    raise TimeoutError(condition)


class Server:
    user = None  # to run as, for a program that refuses to be root's
    halting = signal.SIGTERM

    def __init__(self, folder=None):
        self.port, self.process, self.kept = free_port(), None, folder is not None
        self.folder = folder or Path(tempfile.mkdtemp(prefix="linehand-server-"))

    def start(self):
        if not self.process:
            with (self.folder / "server.log").open("ab") as log:
                self.process = subprocess.Popen(self.command(), stdout=log, stderr=log, cwd=self.folder, user=self.user)

            def ready():
                assert self.process.poll() is None, (self.folder / "server.log").read_text(errors="replace")[-2000:]
                return self.answers()

            until(ready, OSError, httpx2.HTTPError, sa.exc.OperationalError)
        return self

    def answers(self):
        socket.create_connection(("127.0.0.1", self.port), 1).close()
        return True

    def processes(self):
        own = psutil.Process(self.process.pid)
        return [own, *own.children(recursive=True)]

    def stop(self):
        """As a crash would."""
        if self.process:
            self.process.send_signal(self.halting)
            self.process.wait(PATIENCE)
            self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.stop()
        if not self.kept:
            shutil.rmtree(self.folder, ignore_errors=True)


class DatabaseServer(Server):
    """Its account may write, so that tests show it is Linehand that keeps to reading."""

    def address(self, database):
        return f"{self.scheme}://clerk:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def engine(self, database=None):
        url = sa.URL.create(self.driver, "clerk", PASSWORD, "127.0.0.1", self.port, database or self.first_database)
        return sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")

    def execute(self, *statements, database=None):
        with self.engine(database).connect() as session:
            for statement in statements:
                result = session.execute(sa.text(statement))
            return result.all() if result.returns_rows else None

    def answers(self):
        return self.execute("SELECT 1")

    def create(self, database):
        self.execute(f"DROP DATABASE IF EXISTS {database}{self.forcibly}", f"CREATE DATABASE {database}")


class PostgreSQL(DatabaseServer):
    scheme, driver, first_database, forcibly = "postgresql", "postgresql+psycopg", "postgres", " (FORCE)"
    halting = getattr(signal, "SIGQUIT", signal.SIGTERM)
    sleep = "pg_sleep"
    sleepers = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"

    def __init__(self, folder=None):
        self.bin = program("initdb", "postgresql", *sorted(Path("/usr/lib/postgresql").glob("*/bin"))[-1:]).parent
        super().__init__(folder)
        if getattr(os, "geteuid", lambda: 1)() == 0:
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        if not (self.folder / "data").exists():
            (self.folder / "password").write_text(PASSWORD)
            options = ["-U", "clerk", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N"]
            command = [self.bin / "initdb", "-D", "data", *options]
            subprocess.run(command, check=True, capture_output=True, cwd=self.folder, user=self.user)

    def command(self):
        place = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [self.bin / "postgres", "-D", self.folder / "data", *place, "-F", "-c", "TimeZone=Pacific/Kiritimati"]


class MariaDB(DatabaseServer):
    scheme, driver, first_database, forcibly = "mysql", "mysql+pymysql", "mysql", ""
    halting = getattr(signal, "SIGKILL", signal.SIGTERM)
    sleep = "SLEEP"
    sleepers = "SELECT count(*) FROM information_schema.processlist WHERE state = 'User sleep'"

    def __init__(self):
        self.program = program("mariadbd", "mariadb-server", "/usr/sbin")
        super().__init__()
        self.options = ["--no-defaults", f"--datadir={self.folder / 'data'}", "--innodb-log-file-size=8M"]
        self.options += ["--user=root"] * (getattr(os, "geteuid", lambda: 1)() == 0)
        install = program("mariadb-install-db", "mariadb-server")
        subprocess.run(
            [install, *self.options, "--skip-test-db", "--skip-name-resolve"], check=True, capture_output=True
        )
        grant = f"GRANT ALL ON *.* TO clerk@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';\n"
        (self.folder / "start.sql").write_text(grant)

    def command(self):
        place = ["--bind-address=127.0.0.1", f"--port={self.port}", f"--socket={self.folder / 'socket'}"]
        settings = ["--skip-name-resolve", "--character-set-server=utf8mb4", f"--init-file={self.folder / 'start.sql'}"]
        return [self.program, *self.options, *place, *settings]


class LlamaServer(Server):
    halting = getattr(signal, "SIGKILL", signal.SIGTERM)
    key = "llama-key-0123456789"

    def __init__(self, gguf):
        self.program = program("llama-server", "conda-forge's llama.cpp", os.environ.get("LLAMA_CPP_BIN", ""))
        super().__init__()
        self.gguf, self.address = gguf, f"http://127.0.0.1:{self.port}"

    def command(self):
        place = ["--host", "127.0.0.1", "--port", str(self.port), "--api-key", self.key, "--offline"]
        return [self.program, "-m", self.gguf, *place, "-c", "2048", "-np", "1", "-t", "1", "--slots", "--no-warmup"]

    def get(self, path):
        headers = {"Authorization": f"Bearer {self.key}"}
        return httpx2.get(self.address + path, headers=headers, trust_env=False, timeout=PATIENCE)

    def answers(self):
        return self.get("/health").status_code == 200


class Script(Server):
    """A Python file that takes its port as its argument."""

    halting = getattr(signal, "SIGKILL", signal.SIGTERM)

    def __init__(self, file):
        super().__init__()
        self.file, self.address = file, f"http://127.0.0.1:{self.port}"

    def command(self):
        return [sys.executable, self.file, str(self.port)]


def copy_tables(library, engine):
    """Put a library's tables on a server, under their own headers and in the types that a plant would choose."""
    metadata, taken = sa.MetaData(), set()
    for table in library.tables.catalogue().tables:
        columns = [column for column in table.columns if not column.withheld and column.filled]
        keys = ", ".join(f'"{column.key}"' for column in columns)
        cells = zip(*library.content.db.execute(f'SELECT {keys} FROM "{table.key}"').fetchall(), strict=True)
        typed = [_typed(column, values) for column, values in zip(columns, cells, strict=True)]
        headers = [f"{c.heading} {c.name}{f' ({c.unit})' * bool(c.unit)}".strip() for c in columns]
        name = table.name.replace(".", " ").encode()[:56].decode(errors="ignore").strip()
        taken.add(name := f"{name} {len(taken)}" if name in taken else name)
        comment = " ".join(table.titles[:4]) if engine.dialect.supports_comments else None
        parts = [
            sa.Column(header, kind, key=f"c{at}")
            for at, (header, (kind, _)) in enumerate(zip(headers, typed, strict=True))
        ]
        (made := sa.Table(name, metadata, *parts, comment=comment)).create(engine)
        rows = zip(*(values for _, values in typed), strict=True)
        with engine.execution_options(isolation_level="SERIALIZABLE").begin() as session:
            session.execute(made.insert(), [{f"c{at}": cell for at, cell in enumerate(row)} for row in rows])


def _typed(column, values):
    filled = [value for value in values if value is not None]
    if column.role is Role.DATE:
        kind, read = (
            (sa.DateTime, datetime.fromisoformat) if column.grain == "moment" else (sa.Date, date.fromisoformat)
        )
    elif column.role is Role.TIME:
        kind, read = sa.Time, clock.fromisoformat
    elif all(not isinstance(value, str) and value == int(value) for value in filled):
        kind, read = sa.BigInteger, int
    else:
        kind, read = (sa.Numeric(24, 12, asdecimal=False), float) if column.role is Role.NUMBER else (sa.Text, str)
    return kind, [None if value is None else read(value) for value in values]


@contextmanager
def hanging_up():
    """Gives the port of a server that closes every connection."""
    with socketserver.TCPServer(("127.0.0.1", 0), socketserver.BaseRequestHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
