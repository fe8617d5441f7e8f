import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from local_tools.library import teachings
from local_tools.library.errors import LibraryError
from local_tools.library.formulas import plain_formula
from tests.local_tools.library.toy import open_library


def test_a_name_has_one_meaning_that_outlasts_a_restart(home):
    with open_library(home) as library:
        taught = library.teachings
        taught.teach_word("ＦＰＹ", "yield")
        taught.teach_word(" 小 黄 ", "3号机")
        assert taught.words() is taught.words()
        taught.teach_metric("fpy", "【良品】÷【投入】", percent=True)
    with open_library(home) as library:
        taught = library.teachings
        assert (taught.words(), taught.metrics()) == ({"小 黄": "3号机"}, {"fpy": ("[良品]/[投入]", True)})
        assert (taught.forget("FPY"), taught.forget("FPY"), taught.metrics()) == (True, False, {})


@pytest.mark.parametrize(("word", "meaning"), [("", "x"), ("x", " "), ("x" * 81, "y"), ("NG", "ng"), ("a\0", "b")])
def test_a_useless_word_is_refused(library, word, meaning):
    with pytest.raises(LibraryError):
        library.teachings.teach_word(word, meaning)
    assert library.teachings.words() == {}


def test_a_formula_keeps_its_column_names_as_written():
    assert plain_formula("（[ Good (pcs) ] − [重量（kg）]）× １００") == "([Good (pcs)] - [重量（kg）])* 100"


@pytest.mark.parametrize(
    "formula", ["Good / Input", "1 + 2", "[a] [b]", "[a] /", "[a] ** 2", "[a]([b])", "[a] // 2", "[] + 1", "[a] + ()"]
)
def test_what_is_not_arithmetic_over_columns_is_refused(formula):
    with pytest.raises(LibraryError, match="not a formula"):
        plain_formula(formula)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(["[a]", "【甲】", *"[]()+-*/÷ .10e_\0"]), max_size=9).map("".join))
def test_any_text_is_refused_or_settles_on_one_spelling(text):
    try:
        plain = plain_formula(text)
    except LibraryError:
        return
    assert plain_formula(plain) == plain


def test_open_questions_are_counted_and_the_most_pressing_kept(library, monkeypatch):
    monkeypatch.setattr(teachings, "MOST_QUESTIONS", 3)
    taught = library.teachings
    taught.note_question("Scrap today", "wrong", answer="12", user="A-17")
    for question in ("What is OEE", "what is  OEE", "once", "latest"):
        taught.note_question(question)
    listed = taught.questions()
    assert [(entry.question, entry.times) for entry in listed] == [
        ("Scrap today", 1),
        ("What is OEE", 2),
        ("latest", 1),
    ]
    taught.dismiss(listed[0].id)
    assert [entry.kind for entry in taught.questions()] == ["unanswered"] * 2
