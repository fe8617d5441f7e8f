"""Reads a word as the short or the long form of one of the plant's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from local_tools.language.dictionary import is_word
from local_tools.language.glossary import Key, glossary, pieces_of, singular, stem
from local_tools.tables.linking.concepts import CLASSES, LOOSE
from local_tools.tables.linking.grammar import Kind, cues, signals
from local_tools.tables.linking.lattice import Lattice
from local_tools.tables.linking.mending.lexicon import LIKELY, SHORT_FORM, SLIP, Guess, Lexicon, is_known, is_latin

VOWEL = re.compile(r"(?<=.)[aeiou]")
DOUBLED = re.compile(r"(.)\1")
LONGEST_INITIALS = 4
# A character with no sense but these says too little to be a qualifier.
GENERAL = CLASSES.union(LOOSE, {"input", "incoming", "measure", "inspection", "ship"})


def written_apart(lattice: Lattice, lexicon: Lexicon) -> Iterator[Guess]:
    """Spelt-out codes and parted words: "c n c", "gear box"."""
    for start, end in lattice.spans():
        pieces = lattice.pieces[start:end]
        joined = "".join(pieces)
        if len(pieces) > 1 and all(map(is_latin, pieces)) and not lexicon.latin.isdisjoint((joined, singular(joined))):
            yield Guess(start, end, (joined,), LIKELY)


def written_short(lattice: Lattice, lexicon: Lexicon) -> Iterator[Guess]:
    """Words that a header plainly abbreviates: "Crtns" for cartons, "Visc." for viscosity."""
    for at, word in enumerate(lattice.pieces):
        if is_latin(word) and len(word) > 3 and (word,) not in cues():
            numbered = any(start == at + 1 for (start, _), _ in lattice.numbers)
            written = lexicon.shorthand | lexicon.series if numbered else lexicon.shorthand
            shorts = [short for short in written if short[0] == word[0] and _is_skeleton(short, word)]
            shorts += [short for short in lexicon.cut_short if word.startswith(short) and word != short]
            yield from (Guess(at, at + 1, (short,), LIKELY) for short in shorts)


def _is_skeleton(short: str, word: str) -> bool:
    """Whether it is the word's consonants, of which a long word may lack one in the middle."""
    if VOWEL.search(short) or len(short) < 3:
        return False
    kept, every = (DOUBLED.sub(r"\1", VOWEL.sub("", singular(each))) for each in (short, word))
    less_one = (every[:at] + every[at + 1 :] for at in range(1, len(every) - 1))
    return kept == every or (len(short) > 3 and kept in less_one)


def shortened(lattice: Lattice, lexicon: Lexicon, at: int) -> Iterator[Guess]:
    """An English word that begins one of the plant's, or that one of the plant's begins."""
    said = lattice.pieces[at]
    for own in lexicon.latin - {said}:
        inflected = stem(own) == stem(said) or own + "s" == said
        if inflected or _is_cut_from(own, said, lexicon) or _is_pet_name(said, own):
            yield Guess(at, at + 1, (own,), SHORT_FORM)
    yield from (Guess(at, at + 1, name, SHORT_FORM) for name in _spelt_out(said, lexicon))


def initialled(lattice: Lattice, lexicon: Lexicon, at: int) -> Iterator[Guess]:
    """Words that a header gives only the initials of."""
    names = [(start, end, lattice.pieces[start:end]) for start, end in lattice.spans() if start <= at < end]
    names += [(at, at + 1, halves) for halves in _halves(lattice.pieces[at])]
    for start, end, words in names:
        written = lexicon.initials.get("".join(word[0] for word in words))
        if written and len(words) <= LONGEST_INITIALS and _is_a_name(words):
            yield Guess(start, end, written, SHORT_FORM)


def run_together(lattice: Lattice, lexicon: Lexicon, at: int) -> Iterator[Guess]:
    """Two of the plant's words as one: "dryweight"."""
    for halves in _halves(lattice.pieces[at]):
        for meant in product(*(lexicon.written_for(half) for half in halves)):
            yield Guess(at, at + 1, meant, SHORT_FORM)


def _halves(word: str) -> Iterator[Key]:
    cuts = ((word[:at], word[at:]) for at in range(3, len(word) - 1))
    return (halves for halves in cuts if all(is_known(half) or (half,) in cues() for half in halves))


def _is_cut_from(own: str, said: str, lexicon: Lexicon) -> bool:
    if len(own) < (4 if is_known(said) else 3) or not singular(said).startswith(own) or is_known(own):
        return False
    return not is_word(own) or (own in lexicon.shorthand and len(said) > len(own) + 4)


def _is_pet_name(said: str, own: str) -> bool:
    """A word with a sense of its own is short for another only in the plural: "straws" for strawberries."""
    word = singular(said)
    if len(word) < 3 or not own.startswith(word):
        return False
    if word != said and len(word) > 3:
        return not is_known(said) or len(own) > len(word) + 3
    return not is_known(said) and (len(word) > 3 or not is_word(word))


def _spelt_out(initials: str, lexicon: Lexicon) -> set[Key]:
    names = lexicon.by_initials.get(initials, set())
    return names if len(names) == 1 and not is_known(initials) and (initials,) not in cues() else set()


def _is_a_name(words: Key) -> bool:
    return all(map(is_latin, words)) and not any(signals(edge, Kind.GLUE) for edge in (words[0], words[-1]))


def one_character(lattice: Lattice, lexicon: Lexicon, at: int) -> Iterator[Guess]:
    """A Chinese character that stands alone for a word of a heading: 检 for 检验, 签 for 签收."""
    character = lattice.pieces[at]
    senses = glossary().senses((character,))
    headings = [heading for heading in lexicon.headings if character in heading]
    if any(not GENERAL.issuperset(sense) for sense in senses):
        headings = [heading for heading in headings if len(heading) == 2 and heading[0] == character]
    for heading in headings if headings and stands_alone(lattice, at) else ():
        for word in _words_with(character, heading):
            if not any(signals(piece, Kind.NONE) for piece in word):
                yield Guess(at, at + 1, word, SHORT_FORM if word[0] == character else SLIP)


def _words_with(character: str, heading: str) -> Iterator[Key]:
    """Where the glossary knows no word there, the character and its neighbour make one."""
    terms = [term.text for term in glossary().terms(heading) if not term.text.isascii()]
    for at, term in enumerate(terms):
        if term == character:
            yield pieces_of("".join(terms[at : at + 2] if at + 1 < len(terms) else terms[at - 1 :]))
        elif character in term:
            yield pieces_of(term)


def stands_alone(lattice: Lattice, at: int) -> bool:
    """Whether a character makes no word with a neighbour, other than a verb's ending."""
    before, character, after = ("", *lattice.pieces, "")[at : at + 3]
    ending = signals(after, Kind.FILLER) or ("output",) in glossary().asked.get((after,), ())
    joined = [before + character] if before else []
    joined += [character + after] if after and not ending else []
    return not lattice.is_inside_a_word(at, at + 1) and not any(map(is_word, joined))


def is_inflected_filler(word: str) -> bool:
    """ "Pulling" says no more than "pull" does."""
    return not is_known(word) and word not in _fillers() and stem(word) in _fillers()


@cache
def _fillers() -> frozenset[str]:
    words = (key[0] for key, senses in cues().items() if len(key) == 1 and senses == ((Kind.FILLER, None),))
    return frozenset(word for word in words if len(word) > 3)
