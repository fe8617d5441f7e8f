"""The library with the real readers, stores and embedding model."""

import subprocess
import sys
from pathlib import Path

from local_tools.library.library import Library
from tests.local_tools.library.killing import kill_imports, write_log
from tests.local_tools.library.toy import write

HEAVY = {"torch", "chromadb", "pymupdf", "sentence_transformers", "sqlalchemy", "llama_cpp", "python_calamine"}


def held(library):
    tables = {table.name: table.rows for table in library.tables.catalogue().tables}
    vectors = library.content.db.execute("SELECT gist, vector FROM passage_vectors ORDER BY gist").fetchall()
    return tables, vectors


def test_kills_at_random_moments_leave_whole_files(tmp_path):
    assert kill_imports(tmp_path, kills=3, files=4, rows=400) == (0, 0)


def test_a_pack_of_the_sample_needs_no_parser_and_no_embedder(sample_library, models, tmp_path, monkeypatch):
    assert {file.state for file in sample_library.status()} == {"ready"}
    sample_library.export_pack(tmp_path / "plant.pack")
    with Library(tmp_path / "station", models) as station:
        monkeypatch.setattr(station.worker, "read", None)
        monkeypatch.setattr(models, "embedder", None)
        assert {file.state for file in station.import_pack(tmp_path / "plant.pack")} == {"ready"}
        assert held(station) == held(sample_library)
        assert all(held(station))


def test_removal_leaves_no_trace_and_an_unchanged_folder_loads_nothing_heavy(home, plant, models):
    write_log(plant, 0, 5, 1)
    write(plant, {"kiln.md": "# Kiln\n\nLet the kiln cool for six hours before opening the door."})
    write(plant, {"recipe.md": "# Glaze\n\nStir in the zirconiumsecret until the glaze is smooth."})
    write(plant, {"buyers.csv": "Buyer,Orders\nzirconiumsecret,4\nsomeone else,7\n"})
    with Library(home, models) as library:
        assert {file.state for file in library.add([plant])} == {"ready"}
        vectors = len(held(library)[1])
        library.remove([plant / "recipe.md", plant / "buyers.csv"])
        assert [path for path in home.rglob("*") if path.is_file() and b"coniumsecre" in path.read_bytes()] == []
        assert 0 < len(held(library)[1]) < vectors
        library.add([plant])
    script = (
        "import sys; from pathlib import Path; from models.loader import Models;"
        "from local_tools.library.library import Library;"
        "Library(Path(sys.argv[1]), Models()).add([Path(sys.argv[2])]); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, home, plant]
    loaded = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=True).stdout
    assert not HEAVY & set(loaded.split())
