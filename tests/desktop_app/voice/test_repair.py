import pytest

from desktop_app.voice.lexicon import fillers, word_costs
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


@pytest.mark.parametrize(
    ("names", "language", "heard", "meant"),
    [
        (["Rack", "B4-17"], "en", "what's in rack bee four", "what's in rack B4"),
        (["AB Mixer"], "en", "where is the hay bee mixer", "where is the AB mixer"),
        (["B区", "产量"], "zh", "比去今天的产量", "B区今天的产量"),
        (["PVC粉料", "库存"], "zh", "批威西的库存", "PVC的库存"),
        (["瑞棠纺织", "合格率"], "zh", "瑞糖今年的合格率", "瑞棠今年的合格率"),
    ],
)
def test_spoken_letters_and_shortened_names_are_found(names, language, heard, meant):
    repairs = Repairer(word_costs(names, language), language, fillers(language)).repairs(heard, 5)
    assert meant in [repair.text for repair in repairs]


def test_a_word_of_no_meaning_replaces_only_its_homophone():
    repairer = Repairer({"订单": 4.0}, "zh", {"排": 5.0})
    assert repairer.repairs("订单牌", 1)[-1].text == "订单排"
    assert [repair.text for repair in repairer.repairs("订单白", 1)] == ["订单白"]


def test_words_that_sound_like_nothing_known_are_kept():
    repair = best(ENGLISH, "en", "how many Belgian rolls")
    assert (repair.text, repair.strange, repair.change) == ("how many Belgian rolls", 1, 0)


def test_numbers_codes_and_signs_are_kept_as_heard():
    heard = "spoilage in oven 7310-2 above -1.5%"
    assert best(ENGLISH, "en", heard).text == heard
