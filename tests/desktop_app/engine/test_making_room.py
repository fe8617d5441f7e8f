from desktop_app.protocol import events, requests
from local_tools.library.worker import Limits, Worker
from models.loader import Models
from tests.desktop_app.driving import Driver, configure


def test_a_file_that_needs_much_memory_unloads_the_chat_model(tmp_path, monkeypatch):
    monkeypatch.setattr("local_tools.library.library.Worker", lambda _: Worker(Limits(modest_memory=1)))
    (tmp_path / "output.csv").write_text("Line,Output\nLine 1,10\nLine 2,5\n", encoding="utf-8")
    models = Models(tmp_path / "no models")
    with Driver(configure(tmp_path / "home"), models, resident=True) as driver:
        driver.wait_for(events.Ready)
        models._loaded["chat"] = type("Chat", (), {"preparing": False})()
        [file] = driver.run(requests.Add(paths=[str(tmp_path / "output.csv")])).files
        assert (file.problem, models.loaded("chat")) == (None, False)
