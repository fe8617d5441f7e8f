import tomllib
from pathlib import Path
from string import Formatter

from local_tools.language.phrases import Phrases

ROOT = Path(__file__).parents[3]


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_every_phrase_is_in_both_languages_with_the_same_placeholders():
    paths = [path for top in ("desktop_app", "local_tools", "models") for path in (ROOT / top).rglob("*phrases.toml")]
    faults = [
        f"{path.relative_to(ROOT)}: {key}"
        for path in paths
        for key, entry in tomllib.loads(path.read_text(encoding="utf-8")).items()
        if set(entry) != {"en", "zh"} or placeholders(entry["en"]) != placeholders(entry["zh"])
    ]
    assert paths
    assert faults == []


def test_values_are_filled_in_as_text(tmp_path):
    path = tmp_path / "phrases.toml"
    path.write_text('none = { en = "No {key}.", zh = "没有{key}。" }', encoding="utf-8")
    assert Phrases(path).say("none", "zh", key="{a}") == "没有{a}。"
    assert "none" in Phrases(path)
