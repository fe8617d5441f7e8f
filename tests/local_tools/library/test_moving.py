"""Supervisors' folders that are renamed, and files that never hold still."""

import shutil

import pytest

from local_tools.library import growing, keeper
from tests.local_tools.library.toy import eventually, lines, open_library, write


def renamed_and_edited(plant):
    (plant / "site/office").rename(plant / "site/staff")
    write(plant, {"site/staff/pay.txt": "pay rise", "site/staff/new.txt": "bonus"})


def replaced_by_a_new_one(plant):
    (plant / "site/office").rename(plant / "site/last year")
    (plant / "site/office").mkdir()


def moved_to_another_drive(plant):
    shutil.copytree(plant / "site/office", plant / "archive")
    shutil.rmtree(plant / "site/office")
    write(plant, {"archive/new.txt": "bonus"})


def parent_renamed(plant):
    (plant / "site").rename(plant / "works")


def file_renamed(plant):
    (plant / "review.txt").rename(plant / "old review.txt")
    write(plant, {"old review.txt": "review, edited"})


def emptied_into_an_open_folder(plant):
    (plant / "site/office/pay.txt").rename(plant / "site/pay.txt")
    (plant / "site/office").rmdir()


@pytest.mark.parametrize(
    "move",
    [
        renamed_and_edited,
        replaced_by_a_new_one,
        moved_to_another_drive,
        parent_renamed,
        file_renamed,
        emptied_into_an_open_folder,
    ],
)
def test_a_mark_follows_what_is_moved_while_no_engine_runs(home, plant, move):
    write(plant, {"site/open.txt": "open to all", "site/office/pay.txt": "pay", "review.txt": "review"})
    with open_library(home) as library:
        library.add([plant])
        library.restrict(plant / "site/office")
        library.restrict(plant / "review.txt")
        library.catch_up()
    move(plant)
    with open_library(home) as library:
        library.catch_up()
        assert lines(library) == ["open to all"]
        assert len(lines(library, supervisor=True)) >= 3
        assert "kept for supervisors" in library.notices[0]["en"]


def test_a_mark_that_followed_can_be_taken_off(library, plant):
    write(plant, {"office/pay.txt": "pay"})
    library.add([plant])
    library.restrict(plant / "office")
    (plant / "office").rename(plant / "staff")
    library.catch_up()
    assert lines(library) == []
    library.restrict(plant / "staff", False)
    library.catch_up()
    assert lines(library) == ["pay"]


def test_a_log_that_never_holds_still_is_read_to_its_last_whole_line(library, plant, monkeypatch):
    def append(*_):
        with (plant / "log.txt").open("a", encoding="utf-8") as log:
            log.write("00\n1")
        return 0

    write(plant, {"log.txt": "1"})
    monkeypatch.setattr(keeper, "_pause_for", append)
    library.add([plant])
    assert lines(library) == []
    monkeypatch.setattr(growing, "GROWING_SECONDS", 0)
    library.catch_up()
    assert lines(library) == ["100"] * (keeper.ATTEMPTS + 1)
    assert library.pending() == [plant / "log.txt"]

    monkeypatch.setattr(keeper, "_pause_for", lambda *_: 0)
    monkeypatch.setattr(growing, "GROWING_SECONDS", 20)
    library.catch_up()
    assert ("1" in lines(library), library.pending()) == (True, [])


def test_a_change_is_pending_while_the_library_is_too_busy_to_look(library, plant):
    write(plant, {"a.txt": "a"})
    library.add([plant])
    library.watch()
    eventually(lambda: library._watcher._roots)
    with library.keeper.paused():
        eventually(lambda: library.pending() == [plant / "a.txt"] or write(plant, {"a.txt": "b"}))
    eventually(lambda: (lines(library), library.pending()) == (["b"], []))
