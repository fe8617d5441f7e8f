import pytest

from desktop_app.voice.repair import Repairer

ENGLISH = "spoilage rate, spoilage, on, in, oven, two, four, for, May, twelfth, how many, rolls, baked, above"
MANDARIN = "染缸, 号, 三, 四, 上周, 出, 了, 多少, 米, 坯布, D区, 六"


def best(words, language, heard):
    repairs = Repairer(dict.fromkeys(words.split(", "), 4.0), language).repairs(heard, 5)
    return min(repairs, key=lambda repair: repair.cost)


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Spoil itch rate in of an two", "Spoilage rate in oven two"),
        ("how many roles baked on mate wealth", "how many rolls baked on May twelfth"),
    ],
)
def test_english_is_matched_across_word_boundaries(heard, meant):
    assert best(ENGLISH, "en", heard).text == meant


@pytest.mark.parametrize(
    ("heard", "meant"),
    [("3号蓝钢上周出了多少米皮布", "3号染缸上周出了多少米坯布"), ("地区商周粗了多少米", "D区上周出了多少米")],
)
def test_mandarin_is_matched_by_syllable(heard, meant):
    assert best(MANDARIN, "zh", heard).text == meant


def test_words_that_sound_like_nothing_known_are_kept():
    repair = best(ENGLISH, "en", "how many Belgian rolls")
    assert (repair.text, repair.strange, repair.change) == ("how many Belgian rolls", 1, 0)


def test_numbers_codes_and_signs_are_kept_as_heard():
    heard = "spoilage in oven 7310-2 above -1.5%"
    assert best(ENGLISH, "en", heard).text == heard
