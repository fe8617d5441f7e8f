"""What speaks for a passage or against it, by the index and by its text. `ranking` weighs these."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from local_tools.documents.content import Kind, Passage
from local_tools.documents.finding.evidence import Evidence, Scores, is_variant
from local_tools.documents.finding.lexicon import KIN, SAME, sense_of
from local_tools.documents.finding.question import Question
from local_tools.documents.finding.scope import Presence
from local_tools.documents.finding.terms import Role, Term
from local_tools.documents.index import Document, Index
from local_tools.documents.tokens import has, tokens
from local_tools.documents.wording import asking, pattern
from local_tools.language.normalise import fold


def keyword_signs(evidence: Evidence, found: Sequence[Presence], index: Index) -> dict[str, Scores]:
    # Among many words, one in capitals is as likely a part's name as the code that is asked about.
    lettered = 1.0 if sum(term.emphasis for term in evidence.terms) <= 4 else 0.3
    codes = np.array(
        [1.0 if term.role is Role.CODE else lettered * (term.proper and len(term.text) < 6) for term in evidence.terms]
    )
    defined = evidence.label * (1 - evidence.subject) * codes[:, None]
    fresh = [not term.inherited for term in evidence.terms]
    files, file_of = np.unique(evidence.files, return_inverse=True)
    about = np.array([[_aboutness(one, file, index) for file in files.tolist()] for one in found], np.float32)
    return {
        "cover": evidence.share(evidence.cover),
        "rest": evidence.share(np.maximum(evidence.around, evidence.cover * (evidence.subject == 0)), of_subject=False),
        "own": evidence.share(evidence.own, of_subject=False),
        "label": evidence.share(evidence.label, of_subject=False),
        "heading": evidence.share(evidence.heading, of_subject=False),
        "pairs": evidence.pairs,
        "fresh": evidence.placed[fresh].mean(axis=0)
        if any(fresh) and not all(fresh)
        else np.zeros_like(evidence.pairs),
        "value": evidence.value,
        "defines": defined.max(axis=0, initial=0),
        "document": (evidence.weights @ about / evidence.weights.sum())[file_of],
        "bulk": np.log1p(evidence.outline["bulk"] / 200).astype(np.float32),
        "title": (headings := (evidence.outline["kind"] == Kind.HEADING).astype(np.float32)),
        "title_for_value": headings * evidence.value.any(),
    }


def _aboutness(found: Presence, file: int, index: Index) -> float:
    if file in found.named:
        return 1.5 if found.term.kinds & {"machine", "substance", "part"} else 1.0
    count = found.counts.get(file, 0)
    return 0.3 * bool(count) + min(0.7, 10 * count / (len(index.documents[file].outline) + 60))


def reading_signs(passage: Passage, question: Question, document: Document) -> dict[str, float]:
    context = fold(" ; ".join([*passage.headings[-3:], passage.text]))
    return {
        "rival": float(
            _in_siblings_chapter(passage, question, document)
            or any(_is_about(passage, term) for term in question.denied)
            or any(_has_rival(term, context) for term in question.terms if is_variant(term, document))
        ),
        "remedy": float(question.is_troubled and bool(pattern("remedy").search(context))),
        "rule": float("permission" in question.asks and bool(pattern("rule").search(passage.text))),
        "steps": float(
            "procedure" in question.asks and not question.units and passage.kind in (Kind.STEP, Kind.HEADING)
        ),
        "place": float(any(_starts_with(passage, term) for term in question.terms if term.role is Role.PLACE)),
        "counts": float("count" in question.asks and not question.units and _counts(passage, question)),
        "names": float("name" in question.asks and _has_new_name(passage.text, question)),
        "entry": float("name" in question.asks and _has_new_name(_start(passage, 24), question)),
        "lead_in": float(passage.text.endswith((":", "："))),
        "pointer": float(
            len(passage.text) < 160
            and bool(pattern("pointer").search(passage.text) or pattern("caption").match(passage.text))
        ),
    }


def _is_about(passage: Passage, term: Term) -> bool:
    start = tokens(" ; ".join([*passage.headings[-1:], passage.text[:60]]))
    return any(has(start, form) for form, weight in term.forms.items() if weight >= SAME)


def _has_rival(term: Term, text: str) -> bool:
    if term.role is Role.SIZE:
        sizes = {found[0] for found in re.finditer(r"\d+(?:\.\d+)?", text) if asking("size").match(text[found.end() :])}
        return bool(sizes) and term.text not in sizes
    family = re.match(r"[a-z]+", term.text)
    return bool(family and re.search(rf"(?<![a-z]){family[0]}[-_ ]?\d", text)) and not term.exact.search(text)


def _in_siblings_chapter(passage: Passage, question: Question, document: Document) -> bool:
    """Whether it is under the name of another product that shares the manual with the one asked about."""

    def is_name(word: str) -> bool:
        return len(word) > 4 and word.isascii() and has(document.identity.names, tokens(word)) and not sense_of(word)

    asked = [term.text for term in question.terms if is_name(term.text)]
    headings = fold(" ".join(passage.headings))
    return (
        bool(asked)
        and not any(name in headings + fold(passage.text) for name in asked)
        and any(map(is_name, re.findall("[a-z]+", headings)))
    )


def _starts_with(passage: Passage, term: Term) -> bool:
    return re.findall(r"\d+", _start(passage, 14))[:1] == [term.text] and passage.kind != Kind.HEADING


def _start(passage: Passage, length: int) -> str:
    return passage.cells[0][1] if passage.cells else passage.text[:length]


def _has_new_name(text: str, question: Question) -> bool:
    return any(fold(name) not in question.earlier + question.text for name in pattern("identifier").findall(text))


def _counts(passage: Passage, question: Question) -> bool:
    """Whether a number stands just before the first thing that the question names after "how many"."""
    after = asking("count").split(question.text)[-1]
    things = [term for term in question.terms if term.text in after][:2]
    forms = "|".join(re.escape(form) for term in things for form, weight in term.forms.items() if weight >= KIN)
    number = pattern("small_number").pattern
    return bool(
        forms
        and re.search(rf"(?:^| )(?:{number}) (?:[^\d ]+ )?(?:{forms})(?: |$)", tokens(passage.text.split(" ", 1)[-1]))
    )
