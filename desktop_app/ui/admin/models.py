"""The models that are installed, and which does each job."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_app.protocol import events, requests
from desktop_app.ui.admin.section import Listing, Section, heading
from desktop_app.ui.desk import Desk
from desktop_app.ui.translations import tr
from desktop_app.ui.widgets import pickers
from desktop_app.ui.widgets.controls import Button, Label, Tile
from desktop_app.ui.widgets.sheets import Sheet, menu


class Models(Section):
    def __init__(self, desk: Desk) -> None:
        add = Button(tr("Add a model"), self._offer_to_add, "plain", "add")
        super().__init__(desk, tr("Models"), tr("They all run on this PC. Tap an installed one to use it."), add)
        self._list = self.add(Listing(), 1)
        desk.live(self, requests.GetModels, self._show, "models")

    def _show(self, reply: events.ModelList) -> None:
        roles = {
            "chat": tr("Reasoning"),
            "embedding": tr("Searching by meaning"),
            "reranking": tr("Ranking passages"),
            "hearing": tr("Hearing"),
            "speaking": tr("Speaking"),
        }
        widgets: list[QWidget] = []
        for role in dict.fromkeys([*roles, *(model.role for model in reply.models)]):
            if models := [model for model in reply.models if model.role == role]:
                models.sort(key=lambda model: (not model.chosen, not model.installed))
                widgets += [heading(roles.get(role, role)), *map(self._tile, models)]
        self._list.show_all(widgets)

    def _tile(self, model: events.ModelEntry) -> QWidget:
        state = tr("In use") if model.chosen else tr("Installed") if model.installed else tr("Not installed")
        detail = f"{model.megabytes:,} MB · {model.licence}".strip(" ·") if model.megabytes else ""
        end = Label(state, "good" if model.chosen else "muted", wrap=False)
        return Tile(model.name, partial(self._choose, model), detail=detail, end=end)

    def _choose(self, model: events.ModelEntry) -> None:
        if model.installed:
            self.desk.send(requests.ChooseModel(name=model.name), self._show, self)
        else:
            advice = tr("Linehand never goes online by itself. Fetch it with the command below, or add a copy.")
            command = Label(f"linehand models fetch {model.name}", "strong")
            self.desk.stage.open(Sheet(model.name, Label(advice), command))

    def _offer_to_add(self) -> None:
        stage, title = self.desk.stage, tr("Add a model")
        options = [
            (tr("A GGUF file"), partial(pickers.existing_file, stage, title, "*.gguf", self._add)),
            (tr("A model's folder"), partial(pickers.folder, stage, title, self._add)),
        ]
        stage.open(menu(title, options))

    def _add(self, path: str) -> None:
        stage = self.desk.stage
        stage.tell(tr("Working…"))
        self.desk.send(requests.AddModel(path=path), lambda _: stage.tell(tr("The model is added.")))
