"""What the engine tells its clients. An event repeats its request's `id`; one `Reply` ends each request."""

from __future__ import annotations

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from desktop_app.protocol.requests import RequestId
from local_tools.answer import Answer, Box, Frozen, Json, ToolCall
from local_tools.tables.catalogue import Join, Table

Route = Literal["dispatcher", "model"]
Subject = Literal["library", "teachings", "settings", "tools", "approvals", "pinned", "models"]
Refusal = Literal["malformed", "locked", "wrong_pin", "too_many_tries", "passphrase", "cancelled", "refused", "fault"]

EVENTS: dict[str, type[Event]] = {}


class Event(Frozen):
    event: str
    id: RequestId | None = None

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if isinstance(name := cls.model_fields["event"].default, str):
            EVENTS[name] = cls


class Reply(Event):
    """The last event of a request."""


class Ready(Event):
    """Everything that could be loaded is. It comes again if another engine takes over."""

    event: str = "ready"
    notices: tuple[dict[str, str], ...] = ()  # by language: a missing model, a recovery


class Changed(Event):
    """Whatever a client shows of this subject is out of date."""

    event: str = "changed"
    subject: Subject


class Progress(Event):
    """An import's progress. It has no id when a watched folder changed by itself."""

    event: str = "progress"
    stage: str
    file: str | None = None
    done: int = 0
    total: int = 0
    parts_done: int = 0
    parts: int = 0


class Transition(Frozen):
    """The loop entering a state: one line of "How I got this"."""

    state: Literal["input", "thought", "action", "observation", "answer"]
    text: str
    route: Route | None = None
    call: ToolCall | None = None
    seconds: float = 0  # since the question


class State(Event, Transition):
    event: str = "state"


class Prose(Event):
    """More of the model's own words. The answer replaces them."""

    event: str = "prose"
    text: str


class Approval(Event):
    """An action that waits for `Approve`. Silence refuses it."""

    event: str = "approval"
    approval: str
    title: str
    call: ToolCall
    labels: dict[str, str] = Field(default_factory=dict)  # the arguments' names in the worker's language
    results: dict[str, str] = Field(default_factory=dict)  # the text of each earlier result that it names
    administrator: bool = False  # whether only an administrator can approve it
    user: str | None = None
    seconds: float


class Heard(Event):
    """What was said, and its other likely readings."""

    event: str = "heard"
    text: str
    others: tuple[str, ...] = ()


class SpeechEnded(Event):
    """The worker has stopped talking, so the microphone can close."""

    event: str = "speech_ended"


class Speech(Event):
    """The next piece of a spoken answer."""

    event: str = "speech"
    pcm: str  # base64 of 16-bit little-endian mono samples
    rate: int
    text: str = ""  # given where the voice is a poor one, so that the system's may say it instead
    language: Literal["en", "zh"] = "en"


class Answered(Reply, Answer):
    event: str = "answer"
    route: Route = "dispatcher"
    question: str = ""  # as typed or heard
    language: Literal["en", "zh"] = "en"
    conversation: str | None = None
    turn: int | None = None  # its place in the history
    asked: datetime | None = None
    steps: tuple[Transition, ...] = ()
    form: Literal["any", "figure", "table", "chart"] = "any"  # what this worker likes to see first
    background: bool = False  # whether `Finished` is to follow

    def plain(self) -> Answer:
        return Answer(**{name: getattr(self, name) for name in Answer.model_fields})


class Finished(Event):
    """Work that went on in the background has ended."""

    event: str = "finished"
    answer: Answered


class Done(Reply):
    event: str = "done"
    text: str = ""
    path: str | None = None  # of the file that was written


class Failed(Reply):
    event: str = "failed"
    reason: Refusal
    text: str


class Session(Reply):
    """Who this client is. It also comes with no id, when idleness signs a worker out or locks again."""

    event: str = "session"
    user: str | None = None
    administrator: bool = False
    has_pin: bool = False
    sample: bool = False
    files: int = 0
    home: str = ""


class Examples(Reply):
    event: str = "examples"
    questions: tuple[str, ...]


class History(Reply):
    event: str = "history"
    answers: tuple[Answered, ...]


class Pinned(Reply):
    event: str = "pinned"
    answers: tuple[Answered, ...]


class Rows(Reply):
    event: str = "rows"
    answer: Answer


class Page(Reply):
    event: str = "page"
    png: str  # base64
    page: int
    pages: int
    size: tuple[float, float]  # in points, as `boxes` are
    boxes: tuple[Box, ...] = ()  # the passage, for the window to highlight


class Profile(Reply):
    event: str = "profile"
    kept: bool = False
    usual: tuple[str, ...] = ()  # the line or machine that this worker mostly asks about
    questions: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    language: Literal["en", "zh"] | None = None
    form: Literal["any", "figure", "table", "chart"] = "any"


class SettingValues(Reply):
    event: str = "settings"
    values: Json  # as `desktop_app.settings.Settings` reads them


class ToolEntry(Frozen):
    name: str
    title: str
    description: str
    effect: str | None  # unknown for a plug-in that has not been enabled, since it is not run
    enabled: bool
    plugin: bool = False
    resting: bool = False
    problem: str | None = None


class Tools(Reply):
    event: str = "tools"
    tools: tuple[ToolEntry, ...]


class ConnectionEntry(Frozen):
    name: str
    kind: str
    address: str  # less its secret
    restricted: bool = False
    ask_first: bool = False
    offers: tuple[str, ...] = ()  # its tables, descriptions or tools
    problem: str | None = None


class ConnectionList(Reply):
    event: str = "connections"
    connections: tuple[ConnectionEntry, ...]


class FolderEntry(Frozen):
    path: str
    restricted: bool = False
    reachable: bool = True


class FileEntry(Frozen):
    path: str
    state: str
    restricted: bool = False
    problem: str | None = None
    remarks: tuple[str, ...] = ()  # what was read and what was skipped
    doubts: tuple[str, ...] = ()  # those of them that need a look


class LibraryState(Reply):
    event: str = "library"
    folders: tuple[FolderEntry, ...]
    files: tuple[FileEntry, ...]
    notices: tuple[str, ...] = ()


class Tables(Reply):
    event: str = "catalogue"
    tables: tuple[Table, ...]  # with only the commonest of each column's values
    joins: tuple[Join, ...]
    states: dict[str, str] = Field(default_factory=dict)  # by table key: answering, hidden or ignored
    corrections: dict[str, dict[str, Json]] = Field(default_factory=dict)  # by table, then by column or ""


class MetricEntry(Frozen):
    name: str
    formula: str
    percent: bool


class QuestionEntry(Frozen):
    id: int
    question: str
    kind: str  # unanswered or wrong
    answer: str = ""
    times: int = 1


class Teachings(Reply):
    event: str = "teachings"
    words: dict[str, str]
    metrics: tuple[MetricEntry, ...]
    questions: tuple[QuestionEntry, ...]


class Approvals(Reply):
    event: str = "approvals"
    waiting: tuple[Approval, ...]


class ModelEntry(Frozen):
    name: str
    role: str
    licence: str = ""
    megabytes: int = 0
    installed: bool = False
    chosen: bool = False


class ModelList(Reply):
    event: str = "models"
    models: tuple[ModelEntry, ...]


class AuditEntry(Frozen):
    id: int
    at: datetime
    user: str | None
    kind: str  # question, call, approval or admin
    tool: str | None
    outcome: str
    detail: Json


class AuditEntries(Reply):
    event: str = "audit"
    entries: tuple[AuditEntry, ...]
