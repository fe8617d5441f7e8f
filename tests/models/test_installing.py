"""Fetching, verifying, adding and carrying models, against a hub of the test's own."""

import hashlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

from desktop_app.cli import linehand
from models import fetch
from models.adding import add_local
from models.catalogue import ROLES, Entry, catalogue
from models.errors import ModelError, ModelUnavailable
from models.fetch import Fetcher
from models.loader import Models
from models.packs import import_pack, write_pack
from models.store import Manifest, ModelStore

WEIGHTS = bytes(range(256)) * 400
DIGEST = hashlib.sha256(WEIGHTS).hexdigest()


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, start = self.server, int(self.headers.get("Range", "bytes=0-")[6:-1])
        hub.starts.append(start)
        if "closed" in self.path:
            return self.send_error(403)
        if self.path.startswith("/api/"):
            lfs = {"size": len(WEIGHTS), "sha256": DIGEST, "pointerSize": 1}
            files = [{"rfilename": "Big-Q4_K_M.gguf", "size": len(WEIGHTS), "lfs": lfs}]
            return self.reply(200, json.dumps({"id": "makers/open", "sha": "abc", "siblings": files}).encode())
        if start and hub.resumes:
            return self.reply(206, hub.content[start:])
        return self.reply(200, hub.content, hub.cut)

    def reply(self, status, body, cut=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:cut])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.starts, server.content, server.cut, server.resumes = [], WEIGHTS, None, True
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def store(tmp_path):
    return ModelStore(tmp_path / "模型")


def entry(name="tiny", **fields):
    files = {"model.gguf": {"size": len(WEIGHTS), "sha256": DIGEST}}
    usual = {"role": "chat", "tier": "compact", "repository": "makers/open", "files": files}
    return Entry(name=name, summary="", licence="MIT", languages=["en"], **usual | fields)


def install(store, name="tiny", role="chat"):
    with store.installing(Manifest(name=name, role=role, licence="MIT", languages=["en"], origin="test")) as folder:
        (folder / "model.gguf").write_bytes(WEIGHTS)
        (folder / "notes").mkdir()
        (folder / "notes" / "empty").touch()
    return store.named(name)


def test_every_role_has_a_pinned_compact_model():
    compact = [entry for entry in catalogue().values() if entry.tier == "compact"]
    assert [entry.role for entry in compact] == list(ROLES)
    assert all(len(entry.revision) == 40 and entry.files for entry in compact)
    assert all(len(file.sha256) == 64 for entry in compact for file in entry.files.values())


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_is_carried_on(hub, store, resumes):
    progress = []
    fetcher = Fetcher(store, lambda name, done, total: progress.append(done / total), hub.address)
    hub.cut, hub.resumes = 70_000, resumes
    with pytest.raises(ModelError, match="again to resume"):
        fetcher.fetch(entry())
    assert store.installed() == []
    hub.cut = None
    assert fetcher.fetch(entry())
    assert (store.folder / "tiny" / "model.gguf").read_bytes() == WEIGHTS
    assert hub.starts == [0, 70_000]
    assert progress[-1] == 1
    assert not fetcher.fetch(entry())
    assert len(hub.starts) == 2


@pytest.mark.parametrize("content", [WEIGHTS[::-1], WEIGHTS * 2], ids=["changed", "longer"])
@pytest.mark.parametrize("fields", [{}, {"files": {}, "patterns": ["*q4_k_m.gguf"]}], ids=["pinned", "not pinned"])
def test_other_content_is_discarded(hub, store, content, fields):
    hub.content, fetcher = content, Fetcher(store, hub=hub.address)
    with pytest.raises(ModelError, match="checksum"):
        fetcher.fetch(entry(**fields))
    assert store.installed() == []
    hub.content = WEIGHTS
    assert fetcher.fetch(entry(**fields))


def test_set_up_takes_the_compact_model_and_says_so(hub, store, monkeypatch):
    entries = {"big": entry("big", tier="standard", repository="makers/closed"), "tiny": entry()}
    monkeypatch.setattr(fetch, "catalogue", lambda: entries)
    monkeypatch.setattr(fetch, "ROLES", ("chat",))
    fetcher = Fetcher(store, hub=hub.address)
    refused, taken = fetcher.set_up()
    assert "403" in refused and "compact chat model, tiny" in refused
    assert taken == "chat: tiny is installed."
    hub.starts.clear()
    assert list(fetcher.set_up(missing_only=True)) == hub.starts == []


def test_a_missing_model_says_what_to_do(store):
    with pytest.raises(ModelUnavailable) as missing:
        Models(store.folder).chat()
    assert "linehand models fetch" in missing.value.text["en"]
    assert "对话模型" in missing.value.text["zh"]


@pytest.mark.parametrize("content", [None, WEIGHTS[:99], WEIGHTS[::-1]], ids=["deleted", "cut", "changed"])
def test_damage_is_found_before_loading(store, content):
    file = store.path(install(store)) / "model.gguf"
    file.unlink()
    if content:
        file.write_bytes(content)
        os.utime(file, (file.stat().st_atime, file.stat().st_mtime + 5))
    with pytest.raises(ModelUnavailable, match=r"damaged \(model.gguf\).*linehand models"):
        Models(store.folder).chat()


def test_a_file_that_llama_cannot_read_is_no_crash(store):
    install(store)
    with pytest.raises(ModelUnavailable, match="could not be loaded"):
        Models(store.folder).chat()


def test_the_chosen_model_is_used(store):
    install(store, "one"), install(store, "two")
    store.choose("two")
    assert Models(store.folder).manifest("chat").name == "two"
    assert Models(store.folder, prefer=("one",)).manifest("chat").name == "one"


@pytest.mark.parametrize(("name", "message"), [("x.gguf", "could not be used"), ("x.txt", "not a model")])
def test_only_a_model_can_be_added(store, tmp_path, name, message):
    (tmp_path / name).write_bytes(WEIGHTS)
    with pytest.raises(ModelError, match=message):
        add_local(store, tmp_path / name)
    assert store.installed() == []


def test_a_voice_is_added_under_a_free_and_plain_name(store, models):
    voice = min(models.store.path(models.manifest("speaking")).rglob("*.onnx"))
    assert add_local(store, voice, "嗓音").role == "speaking"
    for name in ("嗓音", "whisper-small", "../outside"):
        with pytest.raises(ModelError, match="name"):
            add_local(store, voice, name)
    assert [model.name for model in store.installed()] == ["嗓音"]


def test_a_pack_is_split_and_joined(store, tmp_path):
    install(store, "one"), install(store, "two"), store.choose("two")
    write_pack(store, tmp_path / "stick", piece_bytes=40_000)
    assert max(file.stat().st_size for file in (tmp_path / "stick").rglob("*")) == 40_000
    station = ModelStore(tmp_path / "station")
    install(station, "old")
    assert list(import_pack(station, tmp_path / "stick")) == ["chat: two is installed."]
    assert station.in_use("chat") == [store.named("two")]
    assert list(import_pack(station, tmp_path / "stick")) == ["chat: two is already installed."]


@pytest.mark.parametrize("spoil", [lambda piece: piece.unlink(), lambda piece: piece.write_bytes(bytes(40_000))])
def test_a_damaged_pack_installs_nothing(store, tmp_path, spoil):
    install(store)
    write_pack(store, tmp_path / "stick", piece_bytes=40_000)
    spoil(tmp_path / "stick" / "tiny" / "model.gguf.002")
    station = ModelStore(tmp_path / "station")
    with pytest.raises(ModelError, match="damaged"):
        list(import_pack(station, tmp_path / "stick"))
    assert station.installed() == []


@pytest.mark.parametrize("name", ["../../escaped", "/escaped", "C:escaped", "..\\\\escaped"])
def test_a_pack_names_no_file_outside_its_model(store, tmp_path, name):
    install(store)
    write_pack(store, tmp_path / "stick")
    index = tmp_path / "stick" / "pack.json"
    index.write_text(index.read_text().replace("notes/empty", name))
    with pytest.raises(ModelError, match="not a model pack"):
        list(import_pack(ModelStore(tmp_path / "station"), tmp_path / "stick"))


def test_a_pack_overwrites_only_a_pack(store, tmp_path):
    install(store)
    write_pack(store, tmp_path / "stick"), write_pack(store, tmp_path / "stick")
    (tmp_path / "photo.jpg").touch()
    with pytest.raises(ModelError, match="other files"):
        write_pack(store, tmp_path)


def test_the_commands(store, tmp_path):
    def run(*arguments, folder=store.folder):
        return CliRunner().invoke(linehand, ["models", *map(str, arguments)], env={"LINEHAND_MODELS": str(folder)})

    install(store, "one"), install(store, "two")
    assert run("choose", "two").exit_code == run("pack", tmp_path / "stick").exit_code == 0
    assert run("import", tmp_path / "stick", folder=tmp_path / "station").exit_code == 0
    assert ["chat", "two", "in", "use"] in [line.split()[:4] for line in run("list").output.splitlines()]
    (store.folder / "one" / "model.gguf").unlink()
    for failing in (("list", "--verify"), ("choose", "one"), ("fetch", "nonesuch"), ("import", tmp_path)):
        assert (result := run(*failing)).exit_code == 1
        assert "linehand models" in result.output


def test_a_model_is_as_readable_as_the_models_folder(store):
    with store.installing(install(store)) as folder:
        (folder / "private").mkdir(mode=0o700)
    assert (store.folder / "tiny" / "private").stat().st_mode == store.folder.stat().st_mode
