"""How words sound, for matching names that a speech recogniser or a typist spelled by ear."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

import jellyfish

from local_tools.language.normalise import HAN, LANGUAGES
from local_tools.language.wordfiles import read_words

_BLURS = (
    (re.compile("^([zcs])h"), r"\1"),
    (re.compile("^[nr]"), "l"),
    (re.compile("^hu(?=[ao])"), "f"),
    (re.compile("^hu(?=[in])"), "fe"),
    (re.compile("^hu$"), "fu"),
    (re.compile("ng$"), "n"),
    (re.compile("v"), "u"),
)


@lru_cache(maxsize=4096)
def syllables(text: str) -> tuple[str, ...]:
    """Toneless pinyin, one item for each character; anything but Chinese stands for itself."""
    if not HAN.search(text):
        return tuple(text)
    from pypinyin import lazy_pinyin  # its dictionaries are not needed by an English plant

    # The library takes a list from `errors`, though its stubs say a string.
    return tuple(lazy_pinyin(text, errors=list))  # type: ignore[arg-type]


@cache
def blurred(syllable: str) -> str:
    """One spelling for syllables that accents merge: z/zh, c/ch, s/sh, n/l/r, f/hu, in/ing."""
    if len(syllable) < 2:
        return syllable
    for pattern, merged in _BLURS:
        syllable = pattern.sub(merged, syllable)
    return syllable


def english_sound(text: str) -> str:
    """A phonetic key that ignores word boundaries. Digits are kept, so 6208 is not 6205."""
    runs = re.findall("[a-z]+|[0-9]+", re.sub("[^a-z0-9]", "", text.lower()))
    return "".join(run if run.isdigit() else jellyfish.metaphone(run) for run in runs)


@cache
def homophones() -> Mapping[str, frozenset[str]]:
    """Each English word that sounds like others, with those."""
    found: dict[str, frozenset[str]] = {}
    for group in map(str.split, read_words("en/hearing")["homophones"].split(",")):
        found |= {word: found.get(word, frozenset()).union(group) - {word} for word in group}
    return found


@cache
def letter_names() -> Mapping[str, str]:
    """What is written for a letter that was said aloud, with the letter."""
    listed = (entry for language in LANGUAGES for entry in read_words(f"{language}/hearing")["letters"].items())
    return {name.strip(): letter for letter, names in listed for name in names.split(",")}
