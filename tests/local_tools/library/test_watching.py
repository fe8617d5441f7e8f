import threading

import watchfiles

from local_tools.library import watcher
from local_tools.library.errors import LibraryError
from tests.local_tools.library.toy import Lines, eventually, lines, open_library, write


def test_a_notice_brings_a_change_in(library, plant, monkeypatch):
    monkeypatch.setattr(watcher, "LOOK_SECONDS", 600)
    monkeypatch.setattr(watcher, "MOST_REST_SECONDS", 600)
    library.add([plant])
    changes = []
    library.on_change(lambda: changes.append(True))
    library.watch()
    write(plant, {"a.txt": "a"})
    eventually(lambda: write(plant, {"~knock": "x"}) or lines(library) == ["a"])
    assert changes


def test_a_share_without_notices_is_followed_and_slow_work_gives_way(home, plant, monkeypatch):
    def refuse(*paths, **options):
        raise OSError("not on this file system")

    class Slow(Lines):
        def deepen(self, stop, progress):
            starts.append(lines(library))
            stop.wait()

    monkeypatch.setattr(watchfiles, "watch", refuse)
    monkeypatch.setattr(watcher, "LOOK_SECONDS", 0.1)
    starts = []
    with open_library(home) as library:
        library.add([plant])
    with open_library(home, Slow) as library:
        library.watch()
        eventually(lambda: starts)
        write(plant, {"a.txt": "a"})
        eventually(lambda: starts[-1] == ["a"])
        (plant / "a.txt").unlink()
        eventually(lambda: lines(library) == [])
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("library-")]


def test_a_failure_in_the_background_becomes_a_notice(home):
    class Full(Lines):
        def deepen(self, stop, progress):
            raise LibraryError("disk_full", path=home)

    with open_library(home, Full) as library:
        library.watch()
        eventually(lambda: library.notices)
        assert "磁盘已满" in library.notices[0]["zh"]
