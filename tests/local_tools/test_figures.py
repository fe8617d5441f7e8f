import pytest

from local_tools.figures import checked_sentences, unsupported_figures

EVIDENCE = ["Tighten to 45 N·m after 1,200 hours.", "等待十五分钟"]


@pytest.mark.parametrize(
    ("prose", "unsupported"),
    [
        ("Use 45 Nm after 1200 h, and wait fifteen minutes.", []),
        ("One thing first: 拧到四十五牛米。", []),
        ("Use 54 Nm.", ["54"]),
        ("Use 4.5 Nm, twenty times.", ["4.5", "twenty"]),
        ("Wait 15 seconds.", ["15"]),
        ("Wait one hour.", ["one"]),
        ("等待五十分钟", ["五十"]),
    ],
)
def test_figures_must_be_in_the_evidence(prose, unsupported):
    assert unsupported_figures(prose, EVIDENCE) == unsupported


@pytest.mark.parametrize("size", [1, 3, 100])
def test_nothing_is_shown_from_the_first_unsupported_sentence_on(size):
    prose = "Use 45 Nm. Then 45.5 Nm. Wait 15 min."
    pieces = [prose[at : at + size] for at in range(0, len(prose), size)]
    assert list(checked_sentences(pieces, EVIDENCE)) == ["Use 45 Nm."]


def test_an_unfinished_sentence_is_not_shown():
    assert list(checked_sentences(["等15分钟。Do not open it unless"], EVIDENCE)) == ["等15分钟。"]
