"""A question as what it looks for, and the manner in which it asks."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from local_tools.documents.finding.lexicon import (
    SAME,
    lexicon,
)
from local_tools.documents.finding.terms import Role, Term, capitalised_in, terms_in
from local_tools.documents.tokens import tokens
from local_tools.documents.wording import asking
from local_tools.language.normalise import fold

MOST_TERMS = 24
_MANNERS = ("follow_up", "refers_back", "procedure", "permission", "trouble", "setting", "name", "count", "records")


@dataclass(frozen=True)
class Question:
    text: str
    terms: tuple[Term, ...]
    earlier: str = ""  # the question that it follows up
    asks: frozenset[str] = field(default_factory=frozenset)  # the patterns of asking.toml that it matches
    denied: tuple[Term, ...] = ()  # what it says that it is not about

    @property
    def units(self) -> frozenset[str]:
        """The dimensions that the value asked for may have."""
        if "setting" in self.asks:
            return frozenset()
        asked = [
            term
            for term in self.terms
            if term.units and ("asked" in term.kinds or not self.asks & {"permission", "procedure"})
        ]
        own = [term for term in asked if not term.inherited] or asked
        # In "how long at this temperature", the question word decides.
        return frozenset[str]().union(
            *(term.units for term in [term for term in own if "asked" in term.kinds] or own[-1:])
        )

    @property
    def is_troubled(self) -> bool:
        return "trouble" in self.asks or any("symptom" in term.kinds for term in self.terms)

    def after(self, earlier: Question) -> Question:
        """As a follow-up: it keeps the earlier terms that it does not replace."""
        own = {term.text for term in self.terms}
        roles = {term.role for term in self.terms} - {Role.WORD}
        brief = sum(term.emphasis for term in self.terms) <= 1.5
        kinds = {kind for term in self.terms for kind in term.kinds} & {"property", "symptom", "part"}
        kept = [
            replace(term, inherited=True, emphasis=term.emphasis * (0.8 if brief else 0.35))
            for term in earlier.terms
            if term.text not in own
            and term.text not in {one.text for one in self.denied}
            and term.role not in roles
            and (brief or term.role is not Role.CODE)
            and not (term.kinds & kinds - {"part"})
        ]
        asks = self.asks | (earlier.asks & {"trouble", "procedure"} if brief else frozenset())
        return replace(self, terms=(*self.terms, *kept)[:MOST_TERMS], earlier=earlier.text if brief else "", asks=asks)


def understand(text: str, titles: str = "") -> Question:
    """`titles` are the tokens of the documents' names, among which are words that no dictionary has."""
    terms_of = partial(terms_in, names=capitalised_in(text), titles=titles)
    text, denied = _without_denied(fold(text), terms_of)
    folded = asking("parted_verb").sub(_rejoined, text)
    distinct = _distinct(terms_of(folded)[: 3 * MOST_TERMS])[:MOST_TERMS]
    asks = (name for name in _MANNERS if asking(name).search(folded))
    return Question(text, distinct, asks=frozenset(asks), denied=denied)


def _without_denied(text: str, terms_of: Callable[[str], list[Term]]) -> tuple[str, tuple[Term, ...]]:
    """Takes "not outlet" from "inlet, not outlet"."""
    if found := asking("denied").search(text):
        before, after = text[: found.start()], text[found.end() :]
        denied, beside = terms_of(found[0])[:1], terms_of(before)[-2:] + terms_of(after)[:1]
        if any(_of_a_kind(one, other) for one in denied for other in beside):
            return f"{before} {after}", tuple(denied)
    return text, ()


def _of_a_kind(one: Term, other: Term) -> bool:
    if one.role is not Role.WORD:
        return one.role is other.role
    return bool(one.kinds & other.kinds - {"action", "symptom", "word"}) and other.text != one.text


def _distinct(terms: list[Term]) -> tuple[Term, ...]:
    """A thing that is said twice, in whatever words, counts once."""
    kept: list[Term] = []
    for term in terms:
        strong = {form for form, weight in term.forms.items() if weight >= SAME}
        same = next(
            (
                one
                for one in kept
                if one.text == term.text
                or (strong and strong == {form for form, weight in one.forms.items() if weight >= SAME})
            ),
            None,
        )
        if same is None:
            kept.append(term)
        else:
            kept[kept.index(same)] = replace(same, kinds=same.kinds | term.kinds)
    return tuple(kept)


def _rejoined(found: re.Match[str]) -> str:
    """ "Take the pump apart" as "take apart the pump"."""
    verb = f"{found[1]} {found[3]}"
    return f"{verb} {found[2]}" if tokens(verb) in lexicon() else found[0]
