"""Scores a suite from its files, then from the same tables in PostgreSQL or MariaDB."""

import argparse
import importlib.util
import json
import sys
import tempfile
import uuid
from collections import Counter
from pathlib import Path

from desktop_app.protocol import events, requests
from models.loader import Models
from tests import servers
from tests.bench.support import report
from tests.desktop_app.driving import Driver, configure


def verdicts(driver, cases, scorer):
    found = {}
    for case in cases:
        conversation = uuid.uuid4().hex
        for question in (*case.get("before", ()), case["ask"]):
            answer = driver.ask(question, conversation, today=case.get("today")).model_dump(mode="json")
        found[case["id"]] = scorer.verdict(case["expect"], answer), case["ask"], answer["text"]
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--suite", default="plant-en")
    parser.add_argument("--mariadb", action="store_true")
    options = parser.parse_args()
    spec = importlib.util.spec_from_file_location("score", options.shared / "acceptance" / "score.py")
    sys.modules["score"] = scorer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scorer)
    suite = options.shared / "acceptance" / options.suite
    cases = [json.loads(line) for line in (suite / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    models = Models()
    with (
        tempfile.TemporaryDirectory() as scratch,
        (servers.MariaDB if options.mariadb else servers.PostgreSQL)() as server,
    ):
        with Driver(configure(Path(scratch, "files")), models) as driver:
            driver.run(requests.Add(paths=(str(scorer.files_of(suite)),)))
            server.create("plant")
            servers.copy_tables(driver.engine.library, server.engine("plant"))
            from_files = verdicts(driver, cases, scorer)
        with Driver(configure(Path(scratch, "server")), models) as driver:
            connected = driver.run(requests.Connect(kind="database", address=server.address("plant")))
            assert isinstance(connected, events.ConnectionList), connected
            from_server = verdicts(driver, cases, scorer)
    for case, (verdict, question, text) in from_server.items():
        if verdict != from_files[case][0]:
            print(f"{case}: {question}\n  files, {from_files[case][0]}: {from_files[case][2][:300]}")
            print(f"  server, {verdict}: {text[:300]}")
    for name, found in (("files", from_files), (type(server).__name__, from_server)):
        counts = Counter(verdict for verdict, *_ in found.values())
        report(f"{options.suite} from {name}", f"{counts['right']} of {len(cases)} right, {counts['wrong']} wrong")


if __name__ == "__main__":
    main()
