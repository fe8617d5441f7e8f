import pytest

from local_tools.plugins import BrokenPlugin
from local_tools.registry import Correctable, Effect, Tool

PLUGIN = '''
from pathlib import Path
from local_tools.answer import Answer
from local_tools.registry import Effect, tool

Path(__file__).with_name("ran").touch()

@tool(effect=Effect.READ)
def pallets(ctx, cartons: int) -> Answer:
    """Count the pallets for a number of cartons."""
    return Answer(status="answered", text=str(-(-cartons // 40)))
'''


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "plugins").mkdir()
    path = tmp_path / "plugins" / "packing.py"
    path.write_text(PLUGIN, encoding="utf-8")
    return path


def test_a_plugin_is_listed_but_not_run_until_enabled(guarded, plugin):
    box = guarded()
    (listing,) = box.toolbox.listings()
    assert (listing.name, listing.enabled, listing.description[:17]) == ("pallets", False, "Count the pallets")
    with pytest.raises(Correctable):
        box.run("pallets", {"cartons": 81})
    assert not plugin.with_name("ran").exists()
    box.toolbox.enable("pallets")
    assert guarded().run("pallets", {"cartons": 81}).text == "3"


def test_an_edited_plugin_needs_enabling_again(guarded, plugin):
    box = guarded()
    box.toolbox.enable("pallets")
    plugin.write_text(PLUGIN.replace("40", "10"), encoding="utf-8")
    assert box.toolbox.active() == {}
    assert "has changed" in next(box.toolbox.listings()).problem
    box.toolbox.enable("pallets")
    assert box.run("pallets", {"cartons": 81}).text == "9"


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [("def (", "packing", "invalid syntax"), (f"import no_such_module\n{PLUGIN}", "pallets", "no_such_module")],
)
def test_a_broken_plugin_is_named_with_its_cause(guarded, plugin, text, name, cause):
    plugin.write_text(text, encoding="utf-8")
    with pytest.raises(BrokenPlugin, match=rf"packing\.py.*{cause}"):
        guarded().toolbox.enable(name)


def test_a_plugin_cannot_take_a_built_in_name(guarded, plugin):
    built_in = Tool("pallets", "The first.", Effect.READ, lambda ctx: None)
    box = guarded(built_in)
    box.toolbox.enable("pallets")
    assert box.toolbox.active() == {"pallets": built_in}
    assert not plugin.with_name("ran").exists()
