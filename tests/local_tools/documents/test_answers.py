from datetime import datetime

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from local_tools.answer import Status
from local_tools.documents import dispatch, tools
from local_tools.documents.preview import render_page
from local_tools.registry import Correctable
from tests.local_tools.documents.making import ask, context


@pytest.fixture(params=["library", "keyword_library"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("WB-40 casing bolts, how tight", "44 N·m"),
        ("how often do I grease the blower bearings", "2000 hours"),
        ("how heavy is a WB-40-15", "112 kg"),
        ("切纸机液压油多久换一次", "1800小时"),
        ("WB-40皮带轮螺栓拧多紧", "21 N·m"),
        ("how many hours before a QJ-9 hydraulic oil change", "1800小时"),
    ],
)
def test_the_value_asked_for_comes_first(either, question, figure):
    answer = ask(either, question)
    assert (answer.figure, answer.text.splitlines()[0]) == (figure, figure)


def test_only_the_column_of_the_model_asked_about_is_quoted(library):
    text = ask(library, "how fast can a WB-40-11 run").text
    assert "3600" in text
    assert "2900" not in text


@pytest.mark.parametrize("typed", ["A-31", "a31", "Ａ－３１", "A031"])
def test_a_code_is_found_however_typed_and_never_its_neighbour(either, typed):
    text = ask(either, f"blower shows {typed}").text
    assert "Bearing hot" in text
    assert "Sensor open" not in text


@pytest.mark.parametrize(
    "question",
    [
        "blower shows A-3",
        "WB-40 alarm F12",
        "WB-41 casing bolt torque",
        "how loud is the WB-40",
        "how often do I grease the Siemens blower bearings",
        "锅炉液压油多久换一次",
    ],
)
def test_what_the_library_lacks_is_not_found(either, question):
    assert ask(either, question).status == Status.NOT_FOUND


def test_another_parts_torque_is_not_given(either):
    answer = ask(either, "torque for the WB-40 impeller nut")
    assert answer.status in (Status.NOT_FOUND, Status.CLARIFY)  # the compact reranker offers places to look
    assert not answer.figure


@pytest.mark.parametrize(
    "question", ["how many bearings do we have in stock", "上个月A线产量多少", "what is 12 times 7"]
)
def test_questions_for_others_get_a_low_fit_and_wake_no_model(library, monkeypatch, question):
    monkeypatch.setattr(library.models, "embedder", lambda: pytest.fail("woken"))
    assert dispatch.propose(context(library), question).fit < 0.3


def test_a_code_of_two_machines_is_asked_back_and_each_choice_answers(either):
    answer = ask(either, "what does F07 mean")
    assert answer.status == Status.CLARIFY
    quoted = {choice.label: ask(either, choice.ask).text for choice in answer.choices}
    assert "Phase missing" in quoted["blower"]
    assert "刀架未回位" in quoted["切纸机"]


def test_follow_ups_stay_with_the_machine_until_another_is_named(either):
    assert ask(either, "WB-40 casing bolt torque", "and the pulley ones?").figure == "21 N·m"
    assert "Phase missing" in ask(either, "blower shows A-31", "now it says F07").text
    assert ask(either, "blower shows A-31", "now it says F12").status == Status.NOT_FOUND
    assert "光幕" in ask(either, "blower shows A-31", "切纸机报F12").text


def test_a_procedure_is_quoted_whole_after_its_warning(either):
    text = ask(either, "how do I change the belt on the WB-40").text
    assert text.index("Lock out") < text.index("1. Take off") < text.index("4. Refit")


def test_a_long_procedure_says_that_it_goes_on_and_loses_no_step(library):
    answer = ask(library, "how do I remove the HM-3 manifold")
    assert len(answer.text) <= 1200
    assert "goes on" in answer.text
    assert all(f"{answer.text}\n{answer.remainder}".count(f"union {n} of") == 1 for n in range(1, 31))


def test_the_newest_revision_in_force_answers_and_says_so(either):
    answer = ask(either, "flange nut torque")
    assert (answer.figure, answer.sources[0].revision, answer.sources[0].page) == ("62 N·m", "D", 1)
    assert "revision D" in answer.text
    assert ask(either, "flange nut torque", now=datetime(2026, 9, 1)).figure == "70 N·m"


def test_an_old_revision_answers_only_by_name_and_with_a_caution(library):
    answer = ask(library, "flange nut torque in rev C")
    assert answer.figure == "55 N·m"
    assert "flange 2.pdf" in answer.notes[0]
    assert "99" not in ask(library, "flange nut torque in rev F").text


def test_a_restricted_file_is_kept_from_workers_by_every_way_in(library, files):
    question, path = "ZQ-5 firing temperature", str(files / "safe" / "recipe.pdf")
    worker, supervisor = context(library), context(library, supervisor=True)
    assert ask(library, question, supervisor=True).figure == "1185 °C"
    call = dispatch.propose(supervisor, question).outcome
    answers = [ask(library, question), ask(library, f"{question} [safe/recipe.pdf #1]")]
    answers += [tools.search_documents(worker, question), tools.quote_passage(worker, **call.arguments)]
    assert {answer.status for answer in answers} == {Status.NOT_FOUND}
    assert "recipe" not in " ".join(dispatch.vocabulary(worker))
    with pytest.raises(Correctable) as refusal:
        tools.read_pages(worker, "recipe", 1)
    assert "recipe" not in str(refusal.value)
    with pytest.raises(Correctable):
        render_page(worker, path, 1)


def test_pages_are_read_by_a_part_of_the_name(library):
    assert "62 N·m" in tools.read_pages(context(library), "flange", 1).text
    with pytest.raises(Correctable, match="pages 1 to 1"):
        tools.read_pages(context(library), "flange", 2)


def test_the_page_is_drawn_with_its_passage_marked(library):
    source = ask(library, "flange nut torque").sources[0]
    image = render_page(context(library), source.path, source.page, 595, source.boxes)
    pixels, (x0, y0, _, _) = pymupdf.Pixmap(image.png), source.boxes[-1]
    assert pixels.pixel(round(x0) - 1, round(y0) + 3)[2] < 200
    assert pixels.pixel(300, 700) == (255, 255, 255)


def test_a_reports_figures_reach_the_tables_and_a_manuals_do_not(keyword_library):
    (table,) = keyword_library.tables.catalogue().tables
    assert "Net profit" in [column.name for column in table.columns]


def test_every_example_gets_an_answer(library):
    examples = dispatch.examples(context(library), 3)
    assert [ask(library, example).status for example in examples] == [Status.ANSWERED] * 3


def test_the_models_own_words_end_at_a_figure_that_the_source_lacks(library, monkeypatch):
    class Chat:
        def write(self, *_, **__):
            yield from ("Do it up to 44 N·m. ", "Then go on to 60 N·m. ")

    monkeypatch.setattr(library.models, "chat", Chat)
    answer = ask(library, "explain the WB-40 casing bolt torque")
    assert answer.explanation == "Do it up to 44 N·m."
    assert "Do it up" not in answer.text


def test_a_summary_by_the_real_model_stands_beneath_the_quotation(library):
    answer = ask(library, "summarise replacing the belt on the WB-40")
    assert "Slacken the tensioner" in answer.text
    assert bool(answer.explanation) != bool(answer.notes)


def test_without_a_chat_model_the_quotation_still_comes(keyword_library):
    answer = ask(keyword_library, "explain the WB-40 casing bolt torque")
    assert (answer.figure, answer.explanation, len(answer.notes)) == ("44 N·m", None, 1)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"\"'*^:()[]{}#\\%-.0 ²", "NEAR", "OR", "a31", "WB-40", "螺栓", "寸", "rev ", "page 9", ".md"])
        | st.text(max_size=3),
        max_size=12,
    ).map("".join)
)
def test_any_text_is_only_a_question(keyword_library, text):
    assert ask(keyword_library, "blower shows A-31", text).status != Status.ERROR


@pytest.mark.parametrize(
    "question", ["WB-40 torque for the pulley bolt, not the casing one", "WB-40 torque for M8, not M10"]
)
def test_what_a_question_denies_is_not_answered(either, question):
    assert ask(either, question).figure == "21 N·m"


def test_a_follow_up_of_unknown_words_does_not_repeat_the_answer_before(either):
    assert ask(either, "WB-40 casing bolt torque", "how many zorbs").status == Status.NOT_FOUND


def test_what_is_lacking_is_named_as_typed_and_is_never_a_question_word(either):
    assert "“F12”" in ask(either, "WB-40 alarm F12").text
    assert "how loud" not in ask(either, "how loud is the WB-40").text


def test_examples_come_from_documents_in_the_workers_language(keyword_library):
    assert all(example.isascii() for example in dispatch.examples(context(keyword_library), 8))
