"""From speech to the question that was asked."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice, zip_longest

from desktop_app.voice.heard import Heard, no_question
from desktop_app.voice.lexicon import MOST_NAMES, fillers, word_costs
from desktop_app.voice.readings import CLOSE_TO_HEARD, Reading, choose, contenders
from desktop_app.voice.repair import Repairer
from desktop_app.voice.search import UNSURE, Search
from desktop_app.voice.words import words
from local_tools.context import ToolContext
from local_tools.documents import dispatch as documents
from local_tools.language.normalise import HAN, Language
from local_tools.tables import dispatch as tables
from models.hearing import Utterance

_HINTED_QUESTIONS, _HINTED_NAMES = 5, 16


@dataclass
class Vocabulary:
    names: tuple[str, ...]
    repairer: Repairer
    hint: str = ""


def prepare(ctx: ToolContext) -> tuple[str, ...]:
    """Do now what does not depend on the speech. Gives the plant's names."""
    ctx.models.hearing()
    names = _names(ctx)
    language: Language = "zh" if _chinese_share(names) > 0.5 else "en"
    _hint(replace(ctx, language=language), _vocabulary(names, language))
    return names


def understand(ctx: ToolContext, names: tuple[str, ...], language: Language | None, utterance: Utterance) -> Heard:
    spoken = language or _language(utterance, names)
    asking, plant = replace(ctx, language=spoken), _vocabulary(names, spoken)
    search = Search(asking, utterance, plant.repairer)
    transcripts = search.transcribe(words(spoken)["style"])
    if not transcripts:
        return no_question("silence", language or ctx.language)
    search.add(transcripts)
    plain = search.readings[0]
    if names and max(transcripts.values()) < UNSURE and not _is_settled(contenders(search.readings, plain)[0]):
        search.add(search.transcribe(_hint(asking, plant)))
    return choose(search.readings, plain)


def _is_settled(best: Reading) -> bool:
    return bool(best.query) and best.likeness >= CLOSE_TO_HEARD


def _hint(ctx: ToolContext, plant: Vocabulary) -> str:
    """A few of the plant's own questions, which bias the recogniser better than a list of words does."""
    if not plant.hint:
        spoken = words(ctx.language)
        questions = tables.examples(ctx, _HINTED_QUESTIONS) or plant.names[:_HINTED_NAMES]
        plant.hint = spoken["space"].join(question + spoken["question_mark"] for question in questions)
    return plant.hint


def _names(ctx: ToolContext) -> tuple[str, ...]:
    """The names that this worker may see, those most often said first."""
    titles = (table.name for table in ctx.library.tables.catalogue(supervisor=ctx.supervisor).tables)
    mixed = chain.from_iterable(zip_longest(tables.vocabulary(ctx), documents.vocabulary(ctx), titles))
    return tuple(islice(filter(None, mixed), MOST_NAMES))


@lru_cache(maxsize=4)
def _vocabulary(names: tuple[str, ...], language: Language) -> Vocabulary:
    return Vocabulary(names, Repairer(word_costs(names, language), language, fillers(language)))


def _chinese_share(names: tuple[str, ...]) -> float:
    return sum(bool(HAN.search(name)) for name in names[:100]) / max(len(names[:100]), 1)


def _language(utterance: Utterance, names: tuple[str, ...]) -> Language:
    """One of the two, leaning towards the language that the plant keeps its records in."""
    (chinese, english), share = utterance.odds_of(("zh", "en")), _chinese_share(names)
    return "zh" if chinese * (0.1 + share) > english * (1.1 - share) else "en"
