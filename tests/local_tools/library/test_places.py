import os
import shutil
import threading
from datetime import datetime
from pathlib import Path

import pytest

from local_tools.library import scanning
from local_tools.library.errors import LibraryError
from tests.local_tools.library.toy import lines, open_library, states, write


def test_a_removed_file_is_erased_and_stays_out_until_it_is_added_itself(library, plant):
    write(plant, {"pay.txt": "quite-secret-words", "b.txt": "b"})
    library.add([plant])
    assert library.remove([Path("pay.txt")]) == 1
    assert library.shelves[0].scrubbed == 1
    assert not any(b"quite-secret-words" in path.read_bytes() for path in library.home.rglob("*") if path.is_file())
    library.add([plant])
    assert lines(library) == ["b"]
    library.add([plant / "pay.txt"])
    assert lines(library) == ["b", "quite-secret-words"]
    assert library.remove([plant]) == 2
    library.catch_up()
    assert (lines(library), library.folders(), len(list(plant.iterdir()))) == ([], [], 2)


def test_remove_wants_to_know_which_file(library, plant):
    write(plant, {"one/a.txt": "1", "two/a.txt": "2"})
    library.add([plant])
    for name, key in (("a.txt", "which_file"), ("b.txt", "not_in_library")):
        with pytest.raises(LibraryError) as refusal:
            library.remove([Path(name)])
        assert refusal.value.key == key
    library.remove([Path("two/a.txt")])
    assert lines(library) == ["1"]


def test_what_is_removed_or_restricted_during_an_import_obeys(library, plant):
    write(plant, {"a.txt": "a", "b.txt": "b", "c.txt": "c"})

    def decide(step):
        if step.file == "c.txt" and not step.parts:
            library.remove([plant / "a.txt"])
            library.restrict(plant / "b.txt")

    library.add([plant], decide)
    assert (lines(library), lines(library, supervisor=True)) == (["c"], ["b", "c"])


def test_workers_lose_a_restricted_folder_at_once(library, plant):
    write(plant, {"open.txt": "open", "office/pay.txt": "pay"})
    if os.name == "posix":
        (plant / "link.txt").symlink_to(plant / "office/pay.txt")
    library.add([plant])
    library.restrict(plant / "office")
    assert (lines(library), library.pending()) == (["open"], [])
    library.catch_up()
    assert lines(library) == ["open"]
    assert "pay" in lines(library, supervisor=True)
    with pytest.raises(LibraryError, match="supervisors only"):
        library.add([plant / "office/pay.txt"], restricted=False)
    library.restrict(plant / "office", False)
    library.catch_up()
    assert "pay" in lines(library)


def test_a_vanished_folder_loses_nothing_and_its_age_is_known(home, plant):
    write(plant, {"a.txt": "a"})
    with open_library(home) as library:
        [file] = library.add([plant])
        seen = library.folders()[0].seen_at
    away = plant.rename(plant.with_name("away"))
    with open_library(home) as library:
        library.catch_up()
        assert (lines(library), states(library)) == (["a"], {"a.txt": "unreachable"})
        assert library.staleness([file.id]) == seen
        assert [folder.reachable for folder in library.folders()] == [False]

        library.content.db.execute("UPDATE files SET stale_since = '2999-01-01T00:00:00+00:00'")  # a clock set back
        assert library.staleness([file.id]) <= datetime.now()

        away.rename(plant)
        library.catch_up()
        assert (library.staleness([file.id]), states(library)) == (None, {"a.txt": "ready"})
        assert library.shelves[0].stored == []


def test_a_bare_mount_point_is_not_an_emptied_folder(library, plant):
    write(plant, {"share/a.txt": "a", "b.txt": "b"})
    library.add([plant])
    library.content.db.execute("UPDATE files SET device = 'the share' WHERE path LIKE '%a.txt'")
    (plant / "share/a.txt").unlink()
    library.catch_up()
    assert states(library) == {"a.txt": "unreachable", "b.txt": "ready"}


def test_a_file_added_alone_is_deleted_or_out_of_reach(library, plant):
    write(plant, {"one/a.txt": "a", "one/other.txt": "x", "two/b.txt": "b"})
    library.add([plant / "one/a.txt", plant / "two/b.txt"])
    (plant / "one/a.txt").unlink()
    shutil.rmtree(plant / "two")
    library.catch_up()
    assert (lines(library), states(library)) == (["b"], {"b.txt": "unreachable"})


def test_a_share_that_hangs_does_not_hold_up_the_others(library, plant, monkeypatch):
    write(plant, {"dead/a.txt": "a", "live/b.txt": "b"})
    library.add([plant / "dead", plant / "live"])
    answers, listing = threading.Event(), scanning._list

    def hang(folder, found):
        if folder.name == "dead":
            answers.wait()
        return listing(folder, found)

    monkeypatch.setattr(scanning, "_list", hang)
    monkeypatch.setattr(scanning, "PATIENCE_SECONDS", 1)
    (plant / "live/b.txt").unlink()
    library.catch_up()
    answers.set()
    assert (lines(library), states(library)) == (["a"], {"a.txt": "unreachable"})
