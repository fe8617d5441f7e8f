"""Reads a word as the one that it is a slip of the finger or of the ear for."""

from __future__ import annotations

from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from local_tools.language.dictionary import is_word
from local_tools.language.glossary import singular
from local_tools.language.sounds import english_sound, homophones, letter_names
from local_tools.tables.linking.grammar import Kind, cues
from local_tools.tables.linking.lattice import Lattice
from local_tools.tables.linking.mending.lexicon import (
    LONGEST_HOMOPHONE,
    SHORT_FORM,
    SLIP,
    Guess,
    Lexicon,
    is_known,
    is_latin,
    sound_of,
)

VOWELS = frozenset("aeiouy")
KEYS = "qwertyuiop asdfghjkl zxcvbnm cs ck"
LONGEST_LETTER_NAME = 3


def mistyped(lattice: Lattice, lexicon: Lexicon, at: int) -> Iterator[Guess]:
    """Of two English words that differ by a letter, one is a slip only if it is no word at all."""
    said = lattice.pieces[at]
    word = singular(said)
    if is_known(said) or is_word(word):
        near = [own for own in lexicon.latin if len(own) > 4 and OSA.distance(own, said) == 1 and not is_known(own)]
        near += [own for own in lexicon.latin if len(own) > 3 and _sounds_like(said, own, within=3)]
        meant = {own for own in near if own != said and not is_word(singular(own)) and not is_word(own)}
    elif len(said) > 3 and (said,) not in cues():
        meant = {*_slips(said, lexicon), *_slips(word, lexicon)}
        meant |= {own for own in lexicon.latin if len(own) > 3 and _sounds_like(word, singular(own), within=2)}
    else:
        meant = set()
    return (Guess(at, at + 1, (each,), SLIP) for each in sorted(meant))


def _slips(typed: str, lexicon: Lexicon) -> Iterator[str]:
    near = process.extract(typed, lexicon.spellings, scorer=OSA.distance, score_cutoff=1 if len(typed) < 9 else 2)
    return (meant for meant, _, _ in near if _is_slip(typed, meant))


def _is_slip(typed: str, meant: str) -> bool:
    """A letter dropped, doubled or swapped is a slip. A changed one is only if it is a vowel or the next key."""
    if typed[0] != meant[0]:
        return False
    if len(typed) != len(meant) or sorted(typed) == sorted(meant):
        return True
    changed = [one + other for one, other in zip(typed, meant, strict=True) if one != other]
    return len(typed) > 4 and all(set(pair) <= VOWELS or pair in KEYS or pair[::-1] in KEYS for pair in changed)


def _sounds_like(heard: str, own: str, *, within: int) -> bool:
    """The phonetic key drops vowels, so the first of them must agree as well."""
    if OSA.distance(heard, own) > within:
        return False
    first_vowels = {next((letter for letter in each if letter in VOWELS), "") for each in (heard, own)}
    sound = english_sound(heard)
    return len(first_vowels) == 1 and english_sound(own) in (sound, sound.replace("W", ""))


def misheard(lattice: Lattice, at: int) -> Iterator[Guess]:
    return (Guess(at, at + 1, (meant,), SLIP) for meant in _alike(lattice.pieces[at]))


def _alike(said: str) -> list[str]:
    return sorted(homophones().get(said) or homophones().get(singular(said)) or ())


def misheard_in_a_name(lattice: Lattice, lexicon: Lexicon) -> Iterator[Guess]:
    """A homophone that completes one of the plant's names is likely even if the word as heard means something."""
    words = ("", *map(singular, lattice.pieces), "")
    for at, said in enumerate(lattice.pieces):
        before, after = words[at], words[at + 2]
        for meant in _alike(said):
            if not lexicon.neighbours.isdisjoint([(before, singular(meant)), (singular(meant), after)]):
                yield Guess(at, at + 1, (meant,), SHORT_FORM)


def heard_apart(lattice: Lattice, lexicon: Lexicon) -> Iterator[Guess]:
    """One of the plant's words heard as two: "pal it" for pallet."""
    for at in range(len(lattice) - 1):
        halves = lattice.pieces[at : at + 2]
        joined = "".join(halves)
        if all(map(is_latin, halves)) and len(joined) > 4 and not any(map(lexicon.has, halves)):
            near = (own for own in lexicon.latin if own[0] == joined[0] and len(own) > len(halves[0]) + 1)
            yield from (Guess(at, at + 2, (own,), SLIP) for own in near if _sounds_like(joined, own, within=2))


def spelt_aloud(lattice: Lattice, lexicon: Lexicon, at: int) -> Iterator[Guess]:
    """The names of letters: "bee two" for B2, 屁诶吃 for pH."""
    for start in range(max(at - 2 * LONGEST_LETTER_NAME, 0), at + 1):
        for end, letters in _letters_from(lattice, start):
            if at < end and letters in lexicon.latin:
                yield Guess(start, end, (letters,), SHORT_FORM)


def _letters_from(lattice: Lattice, start: int, letters: str = "") -> Iterator[tuple[int, str]]:
    for end in range(start + 1, min(start + LONGEST_LETTER_NAME, len(lattice)) + 1):
        said = lattice.said(start, end)
        letter = said if len(said) == 1 and is_latin(said) else letter_names().get(said)
        if letter and len(letters) < 5:
            yield end, letters + letter
            yield from _letters_from(lattice, end, letters + letter)


def misheard_unit(lattice: Lattice, lexicon: Lexicon, at: int) -> str | None:
    """After a number or "how many", one character is enough to go on."""
    expected = at in lattice.ends_of(Kind.AMOUNT, Kind.COUNT_OF) or lattice.follows_number(at)
    return lexicon.units_by_sound.get(sound_of(lattice.pieces[at : at + 1])) if expected else None


def same_pinyin(lattice: Lattice, lexicon: Lexicon, at: int) -> Iterator[Guess]:
    """A Chinese word that sounds the same, and has at least half of the same characters."""
    if at and any("code" in word.atoms for word in lattice.words[at - 1]):
        # After 三号 comes a thing of the plant's, so one character is enough to go on.
        things = lexicon.numbered_by_sound.get(sound_of(lattice.pieces[at : at + 1]), ())
        yield from (Guess(at, at + 1, thing, SLIP) for thing in things)
    for start, end in lattice.spans():
        said = lattice.pieces[start:end]
        if start <= at < end and 1 < len(said) <= LONGEST_HOMOPHONE and not is_known(*said):
            for meant in lexicon.by_sound.get(sound_of(said), ()):
                differing = [place for place, piece in enumerate(said) if piece != meant[place]]
                if 0 < len(differing) <= len(said) / 2:
                    yield Guess(start, end, meant, SLIP)
                    yield from (Guess(start + n, start + n + 1, meant[n : n + 1], SLIP) for n in differing)
