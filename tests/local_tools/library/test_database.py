import gc
import threading
from concurrent.futures import ThreadPoolExecutor

from local_tools.library.database import SharedDatabase


def test_closing_lets_another_threads_query_finish_and_then_lets_go_of_the_file(tmp_path):
    shared, running, closed = SharedDatabase(tmp_path / "some.db"), threading.Event(), threading.Event()
    with shared.transaction() as db:
        db.table("parts").insert_all({"count": count} for count in (1, 2, 3))

    def total():
        rows = shared.db.execute("SELECT count FROM parts")
        running.set()
        closed.wait()
        return sum(count for (count,) in rows)

    with ThreadPoolExecutor(1) as pool:
        summed = pool.submit(total)
        running.wait()
        shared.close()
        closed.set()
        assert summed.result() == 6
        gc.collect()
        assert not (tmp_path / "some.db-wal").exists()  # the last connection to close removes it
