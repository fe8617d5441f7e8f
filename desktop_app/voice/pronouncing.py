"""Text as a row of sounds (English phonemes, Mandarin syllables), and how easily one sound is taken for another.

A distance is in the same unit as a log probability: each 1 makes a mishearing about three times less likely.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from desktop_app.voice.reading_out import read_out
from desktop_app.voice.words import words
from local_tools.language.normalise import HAN, Language
from local_tools.language.wordfiles import any_of
from models.speaking_espeak import phonemes

Sounds = tuple[str, ...]

_WORD = {
    "en": re.compile(r"\d+(?:[.,:/]\d+)*(?:st|nd|rd|th|%)?|[^\W\d_]+(?:'[a-z]+)?|[%$€£¥&+<>=#°]"),
    "zh": re.compile(r"\d+(?:[.:/]\d+)*%?|[A-Za-z]+|[^\W\d_]|[%$€£¥&+<>=#°]"),
}
_SYLLABLE = re.compile(r"([zcs]h|[bpmfdtnlgkhjqxrzcs]|)([a-z]+)([1-5])")
_NEAR, _RELATED, _UNLIKE, _OTHER_KIND = 1.5, 3.0, 4.5, 7.0
_OTHER_TONE = 0.5
_MOST_INITIALS = 4


@dataclass(frozen=True)
class Word:
    """A place in a text, and how it sounds. Each Chinese character is a word of its own."""

    start: int
    end: int
    sounds: Sounds


def pronounce(text: str, language: Language) -> list[Word]:
    found = list(_WORD[language].finditer(text))
    if language == "en":
        return [Word(*word.span(), _english(word[0]) or (word[0],)) for word in found]
    # A character's reading depends on its neighbours.
    readings = {run.start() + at: each for run in HAN.finditer(text) for at, each in enumerate(_mandarin(run[0]))}
    return [
        Word(*word.span(), (readings[word.start()],) if word.start() in readings else _foreign(word[0]))
        for word in found
    ]


def sounds_of(text: str, language: Language) -> Sounds:
    return tuple(sound for word in pronounce(text, language) for sound in word.sounds)


def ways_to_say(text: str, language: Language) -> list[Sounds]:
    """English initials that make a word may be said as that word, or letter by letter."""
    spelled = re.sub(rf"\b[A-Z]{{2,{_MOST_INITIALS}}}\b", lambda initials: " ".join(initials[0]), text)
    return [
        sounds
        for sounds in dict.fromkeys(sounds_of(each, language) for each in dict.fromkeys((text, spelled)))
        if sounds
    ]


def resemblance(ours: Sounds, theirs: Sounds, language: Language) -> float:
    """How alike two texts sound: 1 for homophones, and about 0 where every sound is unlike."""
    return 1 - gap(ours, theirs, language) / (_UNLIKE * max(len(theirs), 1))


@lru_cache(maxsize=256)
def gap(ours: Sounds, theirs: Sounds, language: Language) -> float:
    """The cost of hearing `theirs` where `ours` was said."""
    gaps = [0.0, *accumulate(weight(sound, language) for sound in ours)]
    for other in theirs:
        above, extra = gaps, weight(other, language)
        gaps = [above[0] + extra]
        for at, sound in enumerate(ours):
            replaced = above[at] + distance(other, sound, language)
            gaps.append(min(replaced, above[at + 1] + extra, gaps[at] + weight(sound, language)))
    return gaps[-1]


@lru_cache(maxsize=32768)
def _english(word: str) -> Sounds:
    # An initialism's plural ending is not spelled out.
    spoken = re.sub(r"^([A-Z]{2,4})s$", r"\1's", word)
    same = words("en")["sounds"]["same"]
    return tuple("".join(same.get(sound, sound) for sound in _phoneme().findall(phonemes(spoken, "en"))))


@cache
def _phoneme() -> re.Pattern[str]:
    sounds = words("en")["sounds"]
    return re.compile(any_of([*sounds["same"], *sounds["vowels"], *sounds["consonants"]]))


def _mandarin(characters: str) -> Sounds:
    from pypinyin import Style, lazy_pinyin  # its dictionaries are not needed by an English plant

    written = lazy_pinyin(characters, Style.TONE3, neutral_tone_with_five=True)
    if len(written) != len(characters):  # a run of characters with no known reading comes back as one item
        written = [lazy_pinyin(each, Style.TONE3, neutral_tone_with_five=True)[0] for each in characters]
    return tuple(map(_unabridged, written))


@cache
def _unabridged(syllable: str) -> str:
    """Pinyin spells one sound in several ways: the you of 油 is the iu of 六."""
    for spelling, sound in words("zh")["sounds"]["spellings"]:
        syllable = re.sub(spelling, sound, syllable)
    return syllable


def _foreign(word: str) -> Sounds:
    """Digits and Latin letters, as said within Mandarin. Whisper may write a few letters as a word."""
    if word.isascii() and word.isalpha() and (word.isupper() or len(word) <= _MOST_INITIALS):
        return tuple(sound for letter in word.upper() for sound in words("zh")["sounds"]["letters"][letter].split())
    said = "".join(HAN.findall(read_out(word, "zh", names=word)))
    return _mandarin(said) if said else (word,)


@cache
def _likeness(language: Language) -> dict[tuple[str, str], float]:
    sounds = words(language)["sounds"]
    return {
        (one.strip("_"), other.strip("_")): cost
        for kind, cost in (("related", _RELATED), ("near", _NEAR))
        for group in sounds[kind]
        for one in group.split()
        for other in group.split()
    }


@lru_cache(maxsize=8192)
def distance(heard: str, meant: str, language: Language) -> float:
    if heard == meant:
        return 0.0
    if language == "en":
        vowels = words("en")["sounds"]["vowels"]
        unlike = _UNLIKE if (heard in vowels) == (meant in vowels) else _OTHER_KIND
        return _likeness("en").get((heard, meant), unlike)
    one, other = _SYLLABLE.fullmatch(heard), _SYLLABLE.fullmatch(meant)
    if not one or not other:
        return _UNLIKE + _OTHER_KIND
    likeness = _likeness("zh")
    initial = 0.0 if one[1] == other[1] else likeness.get((one[1], other[1]), _UNLIKE)
    final = likeness.get((one[2], other[2])) or min(_NEAR * 1.5 * Levenshtein.distance(one[2], other[2]), _UNLIKE + 1)
    return initial + final * (one[2] != other[2]) + _OTHER_TONE * (one[3] != other[3])


@lru_cache(maxsize=4096)
def weight(sound: str, language: Language) -> float:
    """The cost of missing this sound, or of hearing it where there was none."""
    sounds = words(language)["sounds"]
    return float(sounds["faint_weight"] if sound in sounds["faint"] else sounds["weight"])
