import pytest
from click.testing import CliRunner

from desktop_app.cli import linehand


@pytest.fixture
def command(small_home, no_models, monkeypatch):
    """Runs a command, checks its exit status and gives click's result."""
    monkeypatch.setenv("LINEHAND_MODELS", str(no_models.store.folder))

    def invoke(*arguments, status=0, home=small_home, **options):
        result = CliRunner().invoke(
            linehand, ["--home", str(home), *map(str, arguments)], catch_exceptions=False, **options
        )
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def run(command):
    def output(*arguments, **options):
        result = command(*arguments, **options)
        return result.stderr if result.exit_code and not result.stdout else result.stdout

    return output
