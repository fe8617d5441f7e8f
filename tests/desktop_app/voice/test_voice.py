"""The real models, on the sample plant."""

import threading

import pytest

from desktop_app.voice.voice import Voice
from local_tools.answer import Answer, Status
from local_tools.context import ToolContext
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.library.library import Library
from local_tools.tables.dispatch import propose
from tests.conftest import SAMPLE_NOW
from tests.desktop_app.voice.speech import machinery, mixed, resampled, saved, silence, spoken


@pytest.fixture(scope="module")
def plant(tmp_path_factory, sample_files, models):
    """Its spreadsheets alone, which need no embedding."""
    with Library(tmp_path_factory.mktemp("voice-home"), models) as library:
        library.add(list(sample_files.rglob("*.xlsx")))
        yield ToolContext(library, models, PlantCalendar(), SAMPLE_NOW, "en")


@pytest.fixture
def hear(models, plant, tmp_path):
    return lambda pcm, language=None: Voice(models).hear_file(saved(tmp_path / "a.wav", pcm), plant, language)


def query(ctx, text):
    return propose(ctx, text).outcome.arguments["query"]


def test_a_question_over_machinery_gets_the_query_that_typing_would(hear, models, plant):
    question = "How many wheels were built in Cell 2 last month?"
    heard = hear(mixed(silence(0.5) + spoken(models, question) + silence(0.5), machinery(8)))
    assert (heard.reply, heard.language) == (None, "en")
    assert query(plant, heard.text) == query(plant, question)


def test_a_word_said_badly_is_taken_for_the_plants_own(hear, models, plant):
    heard = hear(spoken(models, "How many wheels were rejected in shell three last month?"), "en")
    assert query(plant, heard.text) == query(plant, "How many wheels were rejected in Cell 3 last month")


def test_a_number_that_the_plant_lacks_is_not_turned_into_one_that_it_has(hear, models):
    heard = hear(spoken(models, "How many wheels were built in cell thirteen last month?"), "en")
    assert "13" in heard.text or "thirteen" in heard.text


def test_a_question_for_a_manual_is_left_in_its_own_words(hear, models):
    heard = hear(spoken(models, "How do I replace the probe tip?"), "en")
    assert (heard.text.casefold(), heard.reply) == ("how do i replace the probe tip", None)


def test_mandarin_is_told_from_english_and_comes_out_simplified(hear, models):
    heard = hear(silence(0.5) + spoken(models, "上个月的合格率是多少", "zh") + silence(0.5))
    assert heard.language == "zh"
    assert "个月" in heard.text


@pytest.mark.parametrize("pcm", [b"", silence(3), machinery(5, 9000)], ids=["empty", "silence", "machinery"])
def test_silence_and_noise_give_no_question(hear, pcm):
    heard = hear(pcm)
    assert (heard.text, heard.reply.status) == ("", Status.CLARIFY)


def test_a_long_recording_and_a_missing_one_are_errors_that_say_why(hear, models, plant):
    assert "30 seconds" in hear(silence(40)).reply.text
    reply = Voice(models).hear_file("no such {file}.wav", plant).reply
    assert (reply.status, reply.text) == (Status.ERROR, "There is no recording at no such {file}.wav.")


def test_a_spoken_answer_can_be_understood(hear, models):
    answer = Answer(status=Status.ANSWERED, text="The oven ran for 35 min at 96.5%")
    said = "".join(hear(resampled(clause), "en").text for clause in Voice(models).speak(answer, "en"))
    assert "35 minutes" in said
    assert "96.5" in said


def test_speech_stops_between_clauses_and_offers_mandarin_to_the_systems_voice(models):
    stop, answer = threading.Event(), Answer(status=Status.ANSWERED, text="二号炉，今天，三百公斤。其余略。")
    clauses = Voice(models).speak(answer, "zh", stop)
    first = next(clauses)
    stop.set()
    assert first.pcm
    assert bool(first.text) != models.speaking().has_voice("zh")
    assert not list(clauses)
