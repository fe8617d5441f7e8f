from datetime import datetime
from types import SimpleNamespace

import pytest

from local_tools.answer import ToolCall
from local_tools.audit import AuditLog
from local_tools.context import ToolContext
from local_tools.guards.guard import Asker, Guard
from local_tools.guards.timing import Allowance
from local_tools.guards.toolbox import Toolbox
from local_tools.library.database import SharedDatabase
from local_tools.limits import Limits


@pytest.fixture
def people(tmp_path):
    database = SharedDatabase(tmp_path / "people.db", durable=False)
    yield database
    database.close()


@pytest.fixture
def guarded(people, tmp_path):
    """Makes a guard over these tools, with a clock that the test moves."""

    def make(*tools, **limits):
        made = SimpleNamespace(now=1000.0, audit=AuditLog(people), toolbox=Toolbox(people, tmp_path / "plugins", tools))
        made.guard = Guard(made.toolbox, made.audit, lambda: made.now)

        def run(name, arguments=None, asker=None, allowance=None, **context):
            ctx = ToolContext(None, None, None, datetime(2026, 7, 15), "en", limits=Limits(**limits), **context)
            call = ToolCall(tool=name, arguments=arguments or {})
            return made.guard.run(call, ctx, asker or Asker(), allowance or Allowance(60))

        made.run = run
        return made

    return make
