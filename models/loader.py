"""Loads each model when it is first needed, and lets it go again."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from models.catalogue import ROLES, Role
from models.errors import ModelUnavailable
from models.resources import limit_spinning, return_memory
from models.store import Manifest, ModelStore

if TYPE_CHECKING:
    from models.chat.model import ChatModel
    from models.encoders import Embedder, Reranker
    from models.hearing import Recogniser
    from models.speaking import Speaker

limit_spinning()


class Models:
    """Cheap to make, and safe to share among threads. Each getter may raise `ModelUnavailable`."""

    def __init__(self, folder: Path | None = None, *, prefer: tuple[str, ...] = ()) -> None:
        """`prefer` names installed models to use in place of the chosen ones."""
        self.store = ModelStore(folder)
        self._prefer = prefer
        self._loaded: dict[Role, Any] = {}
        self._locks = {role: threading.Lock() for role in ROLES}

    def chat(self) -> ChatModel:
        return cast("ChatModel", self._get("chat"))

    def embedder(self) -> Embedder:
        return cast("Embedder", self._get("embedding"))

    def reranker(self) -> Reranker:
        return cast("Reranker", self._get("reranking"))

    def hearing(self) -> Recogniser:
        return cast("Recogniser", self._get("hearing"))

    def speaking(self) -> Speaker:
        """With no intact voice installed, the speaker falls back on its built-in one."""
        from models.speaking import Speaker

        with self._locks["speaking"]:
            if "speaking" not in self._loaded:
                voices = [model for model in self.store.in_use("speaking") if self.store.holds(model.name)]
                self._loaded["speaking"] = Speaker([min(self.store.path(voice).rglob("*.onnx")) for voice in voices])
            return cast("Speaker", self._loaded["speaking"])

    def manifest(self, role: Role) -> Manifest:
        """The name and languages of the model that a role would load, without loading it."""
        preferred = [model for model in map(self.store.named, self._prefer) if model.role == role]
        for model in preferred or self.store.in_use(role):
            return model
        raise ModelUnavailable("missing", role=role)

    def loaded(self, role: Role) -> bool:
        return role in self._loaded

    @property
    def loading(self) -> bool:
        """Whether any model is being loaded, or the chat model is evaluating a prompt's fixed start."""
        chat = self._loaded.get("chat")
        return any(lock.locked() for lock in self._locks.values()) or bool(chat and chat.preparing)

    def unload(self, role: Role) -> None:
        """The memory returns once no caller holds the model, so ask for a model each time it is needed."""
        with self._locks[role]:
            if self._loaded.pop(role, None) is None:
                return
        free_unused()

    def _get(self, role: Role) -> object:
        with self._locks[role]:
            if role not in self._loaded:
                model = self.manifest(role)
                self.store.verify(model)
                try:
                    self._loaded[role] = open_model(self.store.path(model), model)
                except Exception as error:  # each native library has its own kinds
                    detail = str(error).partition("\n")[0][:200] or type(error).__name__
                    raise ModelUnavailable("unloadable", role=role, name=model.name, detail=detail) from error
                return_memory()
            return self._loaded[role]


def open_model(folder: Path, model: Manifest) -> object:
    """Each library is imported only for its own role."""
    match model.role:
        case "chat":
            from models.chat.model import ChatModel

            return ChatModel(min(folder.rglob("*.gguf")), model.fingerprint, model.languages)
        case "embedding":
            from models.encoders import Embedder

            return Embedder(folder, model.name)
        case "reranking":
            from models.encoders import Reranker

            return Reranker(folder, model.name, model.languages)
        case "hearing":
            from models.hearing import Recogniser

            return Recogniser(folder)
        case "speaking":
            import onnxruntime

            return onnxruntime.InferenceSession(min(folder.rglob("*.onnx")).read_bytes())


def free_unused() -> None:
    """Give back the memory of every model that nothing holds any longer."""
    from models.encoders.link import LINK

    return_memory()
    LINK.shed()
