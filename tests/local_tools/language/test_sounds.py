import pytest

from local_tools.language.sounds import blurred, english_sound, homophones, letter_names, syllables


def test_one_syllable_for_each_character():
    assert syllables("a线 重量12") == ("a", "xian", " ", "zhong", "liang", "1", "2")
    assert syllables("注塑") == syllables("住宿")


@pytest.mark.parametrize(
    ("one", "other"), [("zhang", "zan"), ("niu", "liu"), ("ping", "pin"), ("hui", "fei"), ("hu", "fu")]
)
def test_accents_blur(one, other):
    assert blurred(one) == blurred(other)


def test_different_syllables_and_latin_letters_stay_apart():
    assert len({blurred(syllable) for syllable in ("ban", "pan", "bang1", "n", "l")}) == 5


def test_english_sound_ignores_word_boundaries_but_not_digits():
    assert english_sound("Ex Truder") == english_sound("extruder") != english_sound("exporter")
    assert english_sound("bearing 6208") != english_sound("bearing 6205")


def test_a_word_has_the_homophones_of_every_group_that_it_is_in():
    assert homophones()["tear"] == {"tare", "tier"}


def test_letters_have_names_in_both_languages():
    assert [letter_names()[name] for name in ("bee", "逼", "aitch")] == ["b", "b", "h"]
