import shutil
import threading

import pytest

from local_tools.answer import Status
from local_tools.library.library import Library
from tests.local_tools.documents.conftest import BLOWER
from tests.local_tools.documents.making import ask

QUESTION = "WB-40 casing bolt torque"


@pytest.fixture
def manual(tmp_path):
    (tmp_path / "files").mkdir()
    path = tmp_path / "files" / "blower.md"
    notes = "".join(f"\n\nStation {n} has a spare silencer on its rack." for n in range(60))
    path.write_text(BLOWER + notes, encoding="utf-8")
    return path


def nearest(library):
    files = list(library.documents.index(library.content.db).documents)
    return library.documents.nearest(library.models.embedder().embed(["bolt"])[0], files, 3)


def overwrite(pattern):
    def spoil(folder):
        for file in folder.rglob(pattern):
            file.write_bytes(b"\x07rubbish" * 40)

    return spoil


@pytest.mark.parametrize("spoil", [shutil.rmtree, overwrite("chroma.sqlite3"), overwrite("*.bin"), overwrite("*.json")])
def test_chroma_is_rebuilt_and_questions_are_answered_meanwhile(tmp_path, manual, models, spoil):
    with Library(tmp_path / "home", models) as library:
        library.add([manual])
        before, folder = nearest(library), library.derived / "chroma"
    spoil(folder)
    with Library(tmp_path / "home", models) as library:
        assert ask(library, QUESTION).figure == "44 N·m"
        library.documents.deepen(threading.Event(), lambda *_: None)
        assert nearest(library) == before != []


def test_an_edit_embeds_only_what_changed_and_a_removal_leaves_nothing(tmp_path, manual, models, monkeypatch):
    with Library(tmp_path / "home", models) as library:
        library.add([manual.parent])
        embedded, embed = [], models.embedder().embed
        monkeypatch.setattr(
            models.embedder(), "embed", lambda texts, **how: embedded.extend(texts) or embed(texts, **how)
        )
        manual.write_text(manual.read_text(encoding="utf-8").replace("44 N·m", "47.5 N·m"), encoding="utf-8")
        library.add([manual.parent])
        assert len(embedded) == 1
        assert ask(library, QUESTION).figure == "47.5 N·m"
        library.remove([manual])
        assert library.documents.is_empty()
        assert library.content.db.table("passage_vectors").count == 0
    assert not any(b"silencer" in file.read_bytes() for file in (tmp_path / "home").rglob("*") if file.is_file())


def test_a_pack_brings_its_vectors_to_another_station(tmp_path, manual, models, no_models):
    with Library(tmp_path / "one", models) as library:
        library.add([manual.parent])
        library.export_pack(tmp_path / "pack")
        count = library.content.db.table("passage_vectors").count
    with Library(tmp_path / "other", no_models) as library:
        library.import_pack(tmp_path / "pack")
        assert library.content.db.table("passage_vectors").count == count > 0
        assert ask(library, QUESTION).status == Status.ANSWERED
