import random

import pytest

from local_tools.language.normalise import fold, language_of


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("  Ａ線\u3000產量？ ", "a线 产量?"),
        ("May’s “best” – ever", 'may\'s "best" - ever'),
        ("\ufeffone\ttwo\r\nthr\u200bee\x00", "one two three"),
        ("℃ ㎡ m³", "°c m2 m3"),
        ("lone \ud800 surrogate 線", "lone surrogate 线"),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


def test_folding_twice_changes_nothing():
    chance = random.Random(4)
    for _ in range(500):
        folded = fold("".join(chance.choices("Aａ線线乾燥後裡 \t\x00\u200b—’①㎡ß。，", k=12)))
        assert fold(folded) == folded


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("CNC-04的OEE", "zh"),
        ("Stainless Steel Hinge Bracket 库存多少", "zh"),
        ("上个月downtime", "zh"),
        ("How much did 第一注塑车间 make?", "en"),
        ("what about 一车间", "en"),
        ("一车间 scrap rate june", "en"),
        ("SCRAP RATE", "en"),
    ],
)
def test_language_of(text, language):
    assert language_of(text, "en") == language_of(text, "zh") == language


@pytest.mark.parametrize("text", ["", "2026-06", "B2-03?", "OEE"])
def test_a_bare_code_keeps_the_default_language(text):
    assert (language_of(text), language_of(text, "zh")) == ("en", "zh")
