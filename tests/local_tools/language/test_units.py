import pytest

from local_tools.language.normalise import fold
from local_tools.language.units import convert, convertible, spellings, spoken, unit_of, written


@pytest.mark.parametrize(
    ("text", "symbol"),
    {
        "Mins": "min", "分鐘": "min", "（KWH）": "kWh", "kW·h": "kWh", "度": "kWh", "℃": "°C", "吨": "t", "m³": "m³",
        "㎡": "m²", "£": "£", "万元": "万元", "%": "%", "件": "pcs", "r/min": "rpm", "mm / s": "mm/s", "Nm": "N·m",
        "bf": "bf", "mΩ": "mΩ", "MΩ": "MΩ", "hrs.": "h",
    }.items(),
)  # fmt: skip
def test_unit_of(text, symbol):
    assert unit_of(text).symbol == symbol


@pytest.mark.parametrize("text", ["", "cases", "箱", "pallets", "line"])
def test_packaging_and_other_words_are_not_units(text):
    assert unit_of(text) is None


def test_a_spelling_may_mean_several_units():
    assert [unit.symbol for unit in spellings()["度"]] == ["kWh", "°C"]
    assert [unit.symbol for unit in spellings()["pounds"]] == ["lb", "£"]
    assert all(word == fold(word) for word in spellings())


@pytest.mark.parametrize(
    ("value", "source", "target", "wanted"),
    [
        (90, "min", "钟头", 1.5),
        (3, "斤", "kg", 1.5),
        (212, "°F", "°C", 100),
        (0, "°C", "K", 273.15),
        (-40, "°C", "°F", -40),
        (3.6, "GJ", "kWh", 1000),
        (1, "ft3", "bf", 12),
        (2.5, "万元", "块钱", 25_000),
        (1, "%", "ppm", 10_000),
    ],
)
def test_convert(value, source, target, wanted):
    assert convert(value, unit_of(source), unit_of(target)) == pytest.approx(wanted)


def test_a_temperature_difference_has_no_offset():
    assert convert(10, unit_of("°C"), unit_of("°F"), difference=True) == pytest.approx(18)


@pytest.mark.parametrize(("source", "target"), [("quid", "bucks"), ("元", "€"), ("kg", "m")])
def test_what_cannot_be_converted_is_refused(source, target):
    assert not convertible(unit_of(source), unit_of(target))
    with pytest.raises(ValueError, match="cannot be converted"):
        convert(1, unit_of(source), unit_of(target))


def test_names():
    assert (spoken(unit_of("kwh"), "en"), spoken(unit_of("kwh"), "zh")) == ("kilowatt hours", "千瓦时")
    assert (written(unit_of("mins"), "en"), written(unit_of("mins"), "zh")) == ("min", "分钟")
