import io
import os
import random
import threading
import zipfile

import pytest

from local_tools.library import importer, keeper, screening
from local_tools.library.errors import LibraryError
from local_tools.library.worker import Limits
from tests.local_tools.library.toy import Lines, lines, open_library, states, write

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes, links or names")


def zipped(content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", content)
    return data.getvalue()


def test_add_reads_a_folder_once_and_leaves_it_untouched(library, plant):
    write(plant, {"a.txt": "a1\na2", "deep/B.TXT": "b1", "~$a.txt": "x", ".~lock.a.txt#": "x", "c.txt.part": "x"})
    write(plant, {"drawing.dwg": "x"})
    before = {path: path.stat().st_mtime_ns for path in [plant, *plant.rglob("*")]}
    steps = []
    added = library.add([plant], steps.append)
    assert lines(library) == ["a1", "a2", "b1"]
    assert states(library) == {"a.txt": "ready", "B.TXT": "ready", "drawing.dwg": "unsupported"}
    assert added[0].remarks[0].text["en"] == "2 lines"
    assert ("a.txt", 1, 2) in {(step.file, step.parts_done, step.parts) for step in steps}
    assert steps[-1].stage == "done"
    assert library.shelves[0].deepened == 3
    assert before == {path: path.stat().st_mtime_ns for path in [plant, *plant.rglob("*")]}

    os.utime(plant / "a.txt", (1, 1))
    library.add([plant, plant / "deep"])
    assert sorted(library.shelves[0].stored) == ["B.TXT", "a.txt"]
    assert states(library)["a.txt"] == "ready"
    assert library.staleness([added[0].id]) is None


def test_edits_renames_and_deletions_are_followed_whatever_the_dates(library, plant):
    write(plant, {"a.txt": "old", "b.txt": "moved", "sub/c.txt": "gone"})
    library.add([plant])
    write(plant, {"a.txt": "new"})
    os.utime(plant / "a.txt", (1000, 1000))  # as if the clock had been set back
    (plant / "b.txt").rename(plant / "d.txt")
    (plant / "sub/c.txt").unlink()
    library.catch_up()
    assert lines(library) == ["moved", "new"]
    for path in plant.glob("*.txt"):
        path.unlink()
    (plant / "sub").rmdir()
    library.catch_up()
    assert (lines(library), library.status()) == ([], [])


def test_many_files_share_a_worker_and_a_settling(library, plant, monkeypatch):
    monkeypatch.setattr(importer, "BATCH_SECONDS", 600)
    write(plant, {f"{n}.txt": str(n) for n in range(60)})
    before = library.shelves[0].settled
    assert len({file.remarks[0].text["pid"] for file in library.add([plant])}) == 1
    assert library.shelves[0].settled == before + 1


def test_each_bad_file_is_named_and_the_rest_go_on(home, plant, monkeypatch):
    monkeypatch.setattr(screening, "MOST_BYTES", 50_000)
    monkeypatch.setattr(screening, "MOST_UNPACKED_BYTES", 100_000)
    compound = screening.COMPOUND + bytes(1000)
    bad = {
        "crash.txt": ("!crash", "crashed"),
        "raise.txt": ("!raise", "damaged"),
        "store.txt": ("half\n!unstorable", "damaged"),
        "settle.txt": ("!unsettling", "damaged"),
        "hog.txt": ("!hog", "too_large"),
        "password.txt": ("!password", "encrypted"),
        "empty.txt": ("", "empty"),
        "huge.txt": ("x" * 60_000, "too_large"),
        "bomb.xlsx": (zipped("x" * 200_000), "too_large"),
        "cut.xlsx": (zipped("rows")[:-30], "incomplete"),
        "cut.pdf": ("%PDF-1.7\n1 0 obj", "incomplete"),
        "office.xlsx": (compound + screening.PASSWORD_STREAM, "encrypted"),
        "rights.xlsx": (compound + screening.RIGHTS_STREAM + screening.PASSWORD_STREAM, "protected"),
        "company.xlsx": (random.Random(1).randbytes(30_000), "protected"),
    }
    write(plant, {name: content for name, (content, _) in bad.items()} | {"z.txt": "!print\nfine"})
    with open_library(home, limits=Limits(memory=200 << 20)) as library:
        added = library.add([plant])
        assert states(library) == {name: reason for name, (_, reason) in bad.items()} | {"z.txt": "ready"}
        assert lines(library) == ["!print", "fine"]
        assert all(file.problem.keys() == {"en", "zh"} for file in added if file.reason)
        steps = []
        library.catch_up(steps.append)
        assert steps == []


def test_a_file_that_hangs_its_reader_is_given_up(home, plant):
    write(plant, {"a.txt": "!hang"})
    with open_library(home, limits=Limits(silence=0.3)) as library:
        assert [file.reason for file in library.add([plant])] == ["too_slow"]


def test_a_half_written_file_keeps_its_last_version_but_a_damaged_one_does_not(library, plant):
    write(plant, {"a.xlsx": "whole"})
    [file] = library.add([plant])
    write(plant, {"a.xlsx": zipped("rows")[:-30]})
    library.catch_up()
    library.catch_up()
    assert lines(library) == ["whole"]
    assert library.staleness([file.id]) is not None
    write(plant, {"a.xlsx": "!raise"})
    library.catch_up()
    assert lines(library) == []
    assert library.staleness([file.id]) is None


def test_a_file_that_grows_while_it_is_read_is_only_stored_whole(library, plant):
    write(plant, {"a.txt": "1"})

    def finish_writing(step):
        if step.stage == "storing" and (plant / "a.txt").read_text() == "1":
            write(plant, {"a.txt": "1\n2"})

    library.add([plant], finish_writing)
    assert (lines(library), library.shelves[0].stored) == (["1", "2"], ["a.txt"])


def test_questions_see_the_old_content_until_the_new_is_whole(home, plant):
    seen = []

    class Watched(Lines):
        def store(self, db, file, scratch):
            super().store(db, file, scratch)
            asking = threading.Thread(target=lambda: seen.append((lines(library), library.pending())))
            asking.start()
            asking.join()

    with open_library(home, Watched) as library:
        for text in ("old", "newer"):
            write(plant, {"a.txt": text})
            library.add([plant])
        assert seen == [([], [plant / "a.txt"]), (["old"], [plant / "a.txt"])]
        assert library.pending() == []


def test_a_stopped_import_resumes_and_a_new_reader_reads_again(home, plant, monkeypatch):
    monkeypatch.setattr(importer, "BATCH_SECONDS", 0)
    monkeypatch.setattr(importer, "READING_PER_SETTLING", 0)
    write(plant, {"a.txt": "a", "b.txt": "b"})
    stop = threading.Event()
    with open_library(home) as library:
        library.add([plant], lambda step: step.stage == "storing" and stop.set(), stop=stop)
        assert states(library) == {"a.txt": "ready", "b.txt": "waiting"}
    with open_library(home) as library:
        library.catch_up()
        assert library.shelves[0].stored == ["b.txt"]
    monkeypatch.setattr(Lines, "version", 2)
    with open_library(home) as library:
        library.catch_up()
        assert (library.shelves[0].stored, lines(library)) == (["a.txt", "b.txt"], ["a", "b"])


def test_a_long_import_takes_in_edits_and_deletions_on_its_way(library, plant, monkeypatch):
    write(plant, {"y.txt": "deleted", "z.txt": "old"})
    library.add([plant])
    monkeypatch.setattr(importer, "LARGE_BYTES", 0)
    monkeypatch.setattr(keeper, "ROUND_SECONDS", 0)
    monkeypatch.setattr(keeper, "READING_PER_LOOK", 0)
    write(plant, {"a.txt": "a", "b.txt": "b", "c.txt": "c"})
    seen = {}

    def meanwhile(step):
        seen[step.file] = lines(library)
        if step.file == "a.txt" and step.parts:
            (plant / "y.txt").unlink()
            write(plant, {"z.txt": "new"})

    library.catch_up(meanwhile)
    assert (seen["b.txt"], lines(library)) == (["a", "new"], ["a", "b", "c", "new"])


def test_a_locked_file_is_read_once_it_opens(library, plant, monkeypatch):
    write(plant, {"a.txt": "a"})
    opening = type(plant).open

    def locked(path, *arguments, **options):
        if path.name == "a.txt":
            raise PermissionError(13, "in use")
        return opening(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(type(plant), "open", locked)
        assert [file.reason for file in library.add([plant])] == ["locked"]
        steps = []
        library.catch_up(steps.append)
        assert steps == []
    library.catch_up()
    assert states(library) == {"a.txt": "ready"}


def test_a_missing_path_or_the_home_is_refused(library, plant):
    for path, key in ((plant / "nowhere", "no_such_path"), (library.home, "own_home")):
        with pytest.raises(LibraryError) as refusal:
            library.add([plant, path])
        assert refusal.value.key == key
    assert library.folders() == []


@posix
def test_odd_names_links_and_a_home_within_the_folder(plant):
    write(plant, {"a'; DROP TABLE files; {0}%.txt": "quoted", os.fsdecode(b"\xb2\xfa.txt"): "misnamed"})
    (plant / "loop").symlink_to(plant)
    os.mkfifo(plant / "pipe.txt")
    with open_library(plant / "home") as library:
        library.add([plant])
        assert sorted(states(library).values()) == ["link", "name", "ready"]
        assert lines(library) == ["quoted"]
        assert library.home.stat().st_mode & 0o777 == 0o700
