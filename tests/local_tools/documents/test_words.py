import tomllib

import pytest

from local_tools.documents.finding.question import understand
from local_tools.documents.finding.terms import Role
from local_tools.documents.measures import measures
from local_tools.documents.wording import FOLDER, pattern, word_file


def test_the_lexicon_names_each_concept_once_and_refers_only_to_those():
    files = [tomllib.loads(file.read_text(encoding="utf-8")) for file in (FOLDER / "lexicon").glob("*.toml")]
    entries = [entry for file in files for kind in file.values() for entry in kind.items()]
    names = [name for name, _ in entries]
    assert sorted(names) == sorted(set(names))
    assert {near for _, entry in entries for near in entry.get("near", "").split()} <= set(names)


def test_no_pattern_matches_nothing_and_every_phrase_has_both_languages():
    assert [name for name in word_file("patterns") if pattern(name).match("")] == []
    assert all(set(phrase) == {"en", "zh"} for phrase in word_file("phrases").values())


@pytest.mark.parametrize(
    ("question", "roles"),
    [
        ("alarm 4021 on the saw", {"4021": Role.CODE}),
        ("what is p1.03", {"p1.03": Role.CODE}),
        ("报e 55了", {"e 55": Role.CODE}),
        ("the 15 inch panel at 230V", {"15": Role.SIZE, "230v": Role.NUMBER}),
    ],
)
def test_codes_sizes_and_quantities_are_told_apart(question, roles):
    assert {term.text: term.role for term in understand(question).terms if term.role is not Role.WORD} == roles


@pytest.mark.parametrize(
    ("text", "found"),
    [("set 0.4 to 0.6 MPa now", ["0.4 to 0.6 MPa"]), ("温度-10～45℃", ["-10~45°C"]), ("put 2 in the tray, M12 a", [])],
)
def test_values_are_found_with_their_ranges_and_units(text, found):
    assert [measure.text for measure in measures(text)] == found


@pytest.mark.parametrize(
    ("question", "denied"),
    [
        ("set it as a diameter not a radius", ["radius"]),
        ("不是E12是E21", ["e12"]),
        ("要直径不要半径", ["半径"]),
        ("the filter does not seal", []),
        ("filter not sealing", []),
        ("是不是电压太低", []),
    ],
)
def test_only_a_thing_set_against_its_like_is_denied(question, denied):
    understood = understand(question)
    assert [term.text for term in understood.denied] == denied
    assert not {term.text for term in understood.terms} & set(denied)
