import tomllib

import pytest

from local_tools.language.glossary import FOLDER, Glossary, glossary, key_of

ENTRIES = [
    (name, entry)
    for file in sorted(FOLDER.glob("*.toml"))
    for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).items()
]
CONCEPTS = {name for name, _ in ENTRIES if "+" not in name}


def listed(entry, field):
    return [word.strip() for word in entry.get(field, "").split(",") if word.strip()]


def readings(text):
    """Every set of concepts that the text can stand for."""
    found = {frozenset()}
    for term in glossary().terms(text):
        found = {so_far | set(meaning) for so_far in found for meaning in term.meanings}
    return found


def test_every_part_of_a_compound_is_a_concept():
    assert {part for name, _ in ENTRIES for part in name.split("+")} - CONCEPTS == set()


def test_every_broader_concept_exists():
    broader = {parent for _, entry in ENTRIES for parent in listed(entry, "is")}
    assert {parent for parent in broader - CONCEPTS if not parent.endswith("_trade")} == set()


def test_a_compound_is_not_a_kind_of_anything():
    # Its `is` would pass to its last part.
    assert [name for name, entry in ENTRIES if "+" in name and "is" in entry] == []


def test_words_stand_under_their_own_language():
    assert {field for _, entry in ENTRIES for field in entry} == {"is", "en", "zh", "asked", "written"}
    assert [
        word for _, entry in ENTRIES for word in listed(entry, "en") if not word.isascii() or not key_of(word)
    ] == []
    assert [word for _, entry in ENTRIES for word in listed(entry, "zh") if word.isascii()] == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("hydraulic fault", "液压故障"),
        ("Mold Temp", "模温"),
        ("deep groove ball bearings", "深沟球轴承"),
        ("solenoid valve", "电磁阀"),
        ("waiting on material", "缺料"),
        ("changeover", "换模"),
        ("replace oil filter", "更换机滤"),
        ("mixing machine", "mixer"),
        ("loaves", "面包"),
        ("NetProfit", "净利润"),
        ("Qty Rec'd", "received quantity"),
        ("Wgt", "weight"),
        ("FFT", "良率"),
        ("出油率", "yield"),
        ("Shade", "颜色"),
        ("Heat No", "批次"),
    ],
)
def test_words_that_mean_the_same_meet(one, other):
    assert readings(one) & readings(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("scratch", "dent"), ("inlet", "outlet"), ("revenue", "profit"), ("hydraulic", "气动"), ("rework", "报废")],
)
def test_different_things_stay_apart(one, other):
    assert glossary().concepts(one)
    assert glossary().concepts(other)
    assert not glossary().concepts(one) & glossary().concepts(other)


@pytest.mark.parametrize("word", ["machine", "line", "last", "batch", "size", "customer", "level", "record"])
def test_no_trade_borrows_the_stem_of_an_everyday_word(word):
    broader = {parent for concept in glossary().concepts(word) for parent in glossary().broader(concept)}
    assert not [parent for parent in broader if parent.endswith("_trade")]


def test_an_unknown_word_has_no_meaning():
    assert [(term.text, term.concepts) for term in glossary().terms("zorblat pump")] == [
        ("zorblat", set()),
        ("pump", {"pump"}),
    ]


def test_files_add_to_the_same_concept(tmp_path):
    first, second = tmp_path / "first.toml", tmp_path / "second.toml"
    first.write_text('belt = { is = "spare", en = "belt" }\nv_belt = { is = "belt", en = "v belt" }', encoding="utf-8")
    second.write_text('belt = { zh = "皮带" }', encoding="utf-8")
    words = Glossary([first, second])
    assert words.equivalents("Belts") == ("belt", "皮带")
    assert words.words("belt", "zh") == ("皮带",)
    assert words.broader("v_belt") == {"belt", "spare"}
