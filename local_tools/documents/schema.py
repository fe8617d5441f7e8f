"""The documents' tables in the library's rebuildable database."""

from sqlite_utils import Database, Migrations

MIGRATIONS = Migrations("documents")
# A passage's id is its file's id, then its place in the file: a document is one range of ids.
PLACE_BITS = 20


def id_range(file_id: int) -> tuple[int, int]:
    return file_id << PLACE_BITS, ((file_id + 1) << PLACE_BITS) - 1


@MIGRATIONS()
def create_documents(db: Database) -> None:
    db.table("documents").create(
        {"file": int, "stamp": str, "identity": str, "outline": bytes, "awaits_ocr": bool, "embedded": str}, pk="file"
    )
    db.table("passages").create({"id": int, "passage": str, "gist": str}, pk="id")
    db.table("passages").create_index(["gist"])
    # Kept by what they were made from, so that an edited file embeds only what changed.
    db.table("passage_vectors").create({"gist": str, "model": str, "vector": bytes}, pk="gist")
    db.execute(
        "CREATE VIRTUAL TABLE passage_words USING fts5"
        "(label, body, columns, heading, chapter, measures, tokenize = \"ascii tokenchars '.'\")"
    )
