"""What a client may ask of the engine. Each docstring names the event that ends the request."""

from __future__ import annotations

import os
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, model_validator

from local_tools.answer import Frozen, Json, Source, ToolCall
from local_tools.connectors.addresses import made_whole, without_secret

RequestId = Annotated[str, Field(max_length=200)] | int
Name = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, Field(max_length=2000)]
Number = Annotated[int, Field(ge=0, lt=2**62)]
PathName = Annotated[str, Field(min_length=1, max_length=4096, pattern=r"^[^\x00]*$")]
# Made whole in the client's process, since the engine's may have another working folder.
PathText = Annotated[PathName, AfterValidator(lambda path: os.path.abspath(os.path.expanduser(path)))]  # noqa: PTH100, PTH111
# A plant's records are in its own wall-clock time.
Moment = Annotated[datetime, AfterValidator(lambda moment: moment.replace(tzinfo=None))]

REQUESTS: dict[str, type[Request]] = {}


class Request(Frozen):
    request: str
    id: RequestId | None = None
    language: Literal["en", "zh"] | None = None  # of messages; a question is answered in its own language
    pin: Name | None = None  # the administrator's, for this request alone

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if isinstance(name := cls.model_fields["request"].default, str):
            REQUESTS[name] = cls


class Question(Request):
    """Ends with `Answered`, whatever happens."""

    conversation: Name | None = None  # without one, the question stands alone
    today: Moment | None = None


class Signal(Request):
    """Bears on another request, and gets no reply of its own."""

    of: RequestId


class AdminRequest(Request):
    """Needs the administrator's PIN, once one is set."""

    @property
    def is_audited(self) -> bool:
        """Those that only look are not."""
        return not type(self).__name__.startswith("Get")


class Ask(Question):
    """A typed question, or a tapped `Choice` with its `teaches`."""

    request: str = "ask"
    ask: str
    teaches: tuple[Name, Name] | None = None
    pinned: bool = False  # answer a pinned question as it was pinned, whatever was asked before


class Audio(Question):
    """A recorded question."""

    request: str = "audio"
    audio: PathText


class Listen(Question):
    """A question about to be spoken: `Sound`s follow, then `EndSound`. `SpeechEnded` says when to send that."""

    request: str = "listen"
    id: RequestId


class Sound(Signal):
    request: str = "sound"
    pcm: str  # base64 of 16-bit little-endian mono samples at 16 kHz


class EndSound(Signal):
    request: str = "end_sound"


class Cancel(Signal):
    request: str = "cancel"


class Speak(Request):
    """Read an answer aloud, or else `text`: `Speech` events, then `Done`."""

    request: str = "speak"
    turn: Number | None = None
    text: Text = ""


class Approve(Request):
    """`Done`. Decides an `Approval`."""

    request: str = "approve"
    approval: Name
    approved: bool


class GetSession(Request):
    """`Session`."""

    request: str = "session"


class SignIn(Request):
    """`Session`. With no name, signs out."""

    request: str = "sign_in"
    name: Name | None = None  # or a badge's code


class Unlock(Request):
    """`Session`. With the right `pin`, this client is an administrator's until `Lock` or idleness."""

    request: str = "unlock"


class Lock(Request):
    """`Session`."""

    request: str = "lock"


class GetExamples(Request):
    """`Examples`."""

    request: str = "examples"
    count: int = Field(default=6, ge=1, le=50)


class GetHistory(Request):
    """`History`: this worker's answers, newest first."""

    request: str = "history"
    search: Text = ""
    conversation: Name | None = None
    before: Number | None = None  # a turn, to page on from
    count: int = Field(default=50, ge=1, le=500)


class PinQuestion(Request):
    """`Pinned`."""

    request: str = "pin_question"
    question: Annotated[str, Field(min_length=1, max_length=2000)]
    pinned: bool = True


class GetPinned(Request):
    """`Pinned`, with each question answered afresh."""

    request: str = "pinned"
    today: Moment | None = None


class ReportWrong(Request):
    """`Done`. Puts an answer on the supervisor's list."""

    request: str = "wrong"
    turn: Number


class GetRows(Request):
    """`Rows`: those that made a figure."""

    request: str = "rows"
    call: ToolCall  # a source's `rows`


class GetPage(Request):
    """`Page`: a picture of a source's page."""

    request: str = "page"
    source: Source
    page: int | None = Field(default=None, ge=1)  # another page of the same file
    width: int = Field(default=1200, ge=100, le=4000)


class Export(Request):
    """`Done`. Saves an answer as a report: at `path`, or else in the reports folder."""

    request: str = "export"
    turn: Number
    format: Literal["xlsx", "pdf"] = "xlsx"
    path: PathText | None = None


class GetProfile(Request):
    """`Profile`, after any change asked for."""

    request: str = "profile"
    keep: bool | None = None  # False erases it and keeps none from now on
    form: Literal["any", "figure", "table", "chart"] | None = None
    erase_history: bool = False


class GetFont(Request):
    """`Done`, with the path of a Chinese font for a PC that has none."""

    request: str = "font"


class GetSettings(Request):
    """`SettingValues`."""

    request: str = "settings"


class GetTools(Request):
    """`Tools`."""

    request: str = "tools"


class CallTool(Question):
    """Runs one tool, through the same guards as a planner's call."""

    request: str = "call"
    call: ToolCall


class SetPin(AdminRequest):
    """`Session`. With no `new`, removes the PIN."""

    request: str = "set_pin"
    new: Annotated[str, Field(min_length=4, max_length=200)] | None = None


class ChangeSettings(AdminRequest):
    """`SettingValues`. Keys are dotted, as in `limits.steps`; null restores a default."""

    request: str = "change_settings"
    values: Json


class ApplyPreset(AdminRequest):
    """`LibraryState`. Takes a file of settings and folders."""

    request: str = "preset"
    path: PathText


class GetLibrary(AdminRequest):
    """`LibraryState`."""

    request: str = "library"


class Add(AdminRequest):
    """`Progress` events, then `LibraryState` with the files under `paths`."""

    request: str = "add"
    paths: tuple[PathText, ...] = Field(min_length=1)
    restricted: bool | None = None


class Remove(AdminRequest):
    """`LibraryState`."""

    request: str = "remove"
    paths: tuple[PathName, ...] = Field(min_length=1)  # whole paths, or the names of files in the library


class Restrict(AdminRequest):
    """`LibraryState`. Keeps a folder for supervisors, or opens it to all."""

    request: str = "restrict"
    path: PathText
    restricted: bool = True


class GetCatalogue(AdminRequest):
    """`Tables`."""

    request: str = "catalogue"


class Correct(AdminRequest):
    """`Tables`. Corrects a column, or with none, its table."""

    request: str = "correct"
    table: Name
    column: Name | None = None
    changes: Json  # the fields of `local_tools.tables.store.corrections.Change`


class GetTeachings(AdminRequest):
    """`Teachings`."""

    request: str = "teachings"


class Teach(AdminRequest):
    """`Teachings`. A word and its meaning, or a metric and its formula."""

    request: str = "teach"
    kind: Literal["word", "metric"] = "word"
    name: Name
    meaning: Text
    percent: bool = False


class Forget(AdminRequest):
    """`Teachings`."""

    request: str = "forget"
    name: Name


class Dismiss(AdminRequest):
    """`Teachings`. Takes a question off the supervisor's list."""

    request: str = "dismiss"
    question: Number


class EnableTool(AdminRequest):
    """`Tools`."""

    request: str = "enable_tool"
    name: Name
    enabled: bool = True


class GetApprovals(AdminRequest):
    """`Approvals`: every action that is waiting."""

    request: str = "approvals"


class GetModels(AdminRequest):
    """`ModelList`."""

    request: str = "models"


class ChooseModel(AdminRequest):
    """`ModelList`."""

    request: str = "choose_model"
    name: Name


class AddModel(AdminRequest):
    """`ModelList`. Takes in a GGUF file or a model's folder."""

    request: str = "add_model"
    path: PathText


class GetAudit(AdminRequest):
    """`AuditEntries`, newest first. With `export`, all that match also go to that .xlsx or .jsonl file."""

    request: str = "audit"
    user: Name | None = None
    kind: Name | None = None
    tool: Name | None = None
    since: Moment | None = None
    until: Moment | None = None
    search: Text = ""
    count: int = Field(default=200, ge=1, le=10_000)
    export: PathText | None = None


class Archive(AdminRequest):
    """`Done`. A backup holds what people made; a pack holds the library, for another station."""

    request: str = "archive"
    action: Literal["backup", "restore", "export_pack", "import_pack"]
    path: PathText
    passphrase: str | None = Field(default=None, max_length=1000)


class GetConnections(AdminRequest):
    """`ConnectionList`."""

    request: str = "connections"


class Connect(AdminRequest):
    """`ConnectionList`, with this one. Tries a system of the plant's, and keeps it if it answers."""

    request: str = "connect"
    kind: Literal["database", "descriptions", "service", "mcp", "model"]
    address: PathName
    name: Text = ""
    secret: str | None = Field(default=None, max_length=8000, repr=False)
    command: tuple[Text, ...] = Field(default=(), repr=False)  # of an MCP server that is a program
    tables: tuple[Name, ...] = ()
    restricted: bool = False
    ask_first: bool = False
    header: Name | None = None
    model: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _part_secret(cls, fields: Any) -> Any:
        """At once, so that no record of the request has it."""
        if not isinstance(fields, dict) or not isinstance(fields.get("address"), str):
            return fields
        address, secret = without_secret(fields["address"])
        return fields | {"address": made_whole(address), "secret": secret or fields.get("secret")}


class Reconnect(AdminRequest):
    """`ConnectionList`, with this one. Takes its columns or tools as they are now."""

    request: str = "reconnect"
    name: Name


class Disconnect(AdminRequest):
    """`ConnectionList`."""

    request: str = "disconnect"
    name: Name
