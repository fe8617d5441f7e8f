"""A long shift: mixed questions while files are edited, added and deleted. It counts wrong and stale answers.

After a change the shift goes on asking, about that month too. An old figure is stale if it is given with no caution
once the engine has had `--grace` seconds to notice, or ever again after the new one.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

from desktop_app.assistant.wording import say
from desktop_app.protocol import events, requests
from tests.bench.support import LINES, Served, percentile, pss, report, stocked, timed

CHANGE_EVERY = 100
LAST_CHANGES_SECONDS = 30


class Shift:
    def __init__(self, plant, served, grace):
        self.plant, self.served, self.grace = plant, served, grace
        self.chance, self.verdicts, self.seconds, self.lags = random.Random(1), Counter(), [], []
        self.of_manuals = set()  # which of the seconds were a manual's
        self.unseen = {}  # by month: when it changed, and its totals before

    def change(self, number):
        plant = self.plant
        month = self.chance.randrange(plant.months + 2)
        if month in self.unseen:
            return
        before = plant.totals.get(month, {})
        if month in plant.totals and len(plant.totals) > 2 and self.chance.random() < 0.25:
            plant.delete_month(month)
        else:
            plant.write_month(month, edition=number)
        self.unseen[month] = time.perf_counter(), before

    def ask(self, question, conversation):
        answer, seconds = timed(self.served.ask, question, conversation)
        self.seconds.append(seconds)
        self.served.events.clear()
        return answer

    def question(self, number):
        conversation, kind = f"c{number}", self.chance.random()
        if kind < 0.25:
            question, page = self.plant.manual_question(self.chance.randrange(self.plant.pages))
            answer = self.ask(question, conversation)
            self.of_manuals.add(len(self.seconds) - 1)
            self.judge(answer.sources[0].page if answer.status == "answered" else None, page)
        elif kind < 0.3:
            self.judge(self.figure(self.ask("total output for Line 99 in January 2020", conversation)), None)
        else:
            months = list(self.unseen) if self.unseen and kind < 0.5 else range(self.plant.months)
            month, line = self.chance.choice(months), self.chance.choice(LINES)
            self.table(month, line, self.ask(self.plant.table_question(month, line)[0], conversation))
            if kind > 0.85 and month in self.plant.totals and month not in self.unseen:
                line = self.chance.choice(LINES)
                self.table(month, line, self.ask(f"what about {line}", conversation))

    @staticmethod
    def figure(answer):
        return answer.table.rows[0][-1] if answer.status == "answered" and answer.table else None

    def table(self, month, line, answer):
        given, right = self.figure(answer), self.plant.table_question(month, line)[1]
        changed, before = self.unseen.get(month, (0, None))
        if before is not None and given == right:
            self.lags.append(time.perf_counter() - changed)
            del self.unseen[month]
        elif before is not None and given == before.get(line):
            excused = say("still_reading", "en") in answer.notes or time.perf_counter() - changed < self.grace
            self.verdicts["old, while the file was being read" if excused else "stale"] += 1
            return
        self.judge(given, right)

    def await_changes(self):
        """Gives the last changes time to be read, so that one which never is stands out."""
        deadline = time.perf_counter() + LAST_CHANGES_SECONDS
        while self.unseen and time.perf_counter() < deadline:
            time.sleep(0.5)
            for month in list(self.unseen):
                question, right = self.plant.table_question(month, LINES[0])
                if self.figure(self.served.ask(question, None)) == right:
                    self.lags.append(time.perf_counter() - self.unseen.pop(month)[0])

    def judge(self, given, right):
        self.verdicts["right" if given == right else "unanswered" if given is None else "wrong"] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 50 workbooks, 200,000 rows and 2,000 pages")
    parser.add_argument("--questions", type=int, default=5000)
    parser.add_argument("--grace", type=float, default=2)
    parser.add_argument("--work", type=Path, help="a folder that keeps the plant between benchmarks")
    options = parser.parse_args()
    with stocked(options.work, options.scale) as (plant, home), Served(home) as served:
        served.wait_for(events.Ready)
        shift, tenth, sizes = Shift(plant, served, options.grace), max(1, options.questions // 10), []
        while (number := len(shift.seconds)) < options.questions:
            if number // CHANGE_EVERY > len(shift.lags) + len(shift.unseen):
                shift.change(number)
            if number >= tenth and not sizes:
                sizes.append(sum(pss(served.process.pid).values()))
            shift.question(number)
        sizes.append(sum(pss(served.process.pid).values()))
        shift.await_changes()
        for file in served.run(requests.GetLibrary()).files:
            if file.problem:
                report("not read", f"{Path(file.path).name}: {file.problem}")
    for verdict in ("right", "unanswered", "wrong", "stale", "old, while the file was being read"):
        report(verdict, shift.verdicts[verdict])
    report("changes seen", len(shift.lags))
    report("changes not seen by the end", len(shift.unseen))
    if shift.lags:
        report("from a change to its new answer, p95", percentile(shift.lags, 0.95), "s")
    early, late = (percentile(part, 0.95) for part in (shift.seconds[tenth : 3 * tenth], shift.seconds[-2 * tenth :]))
    for kind, of_manuals in (("tables", False), ("manuals", True)):
        seconds = [each for at, each in enumerate(shift.seconds) if (at in shift.of_manuals) == of_manuals]
        report(f"{kind}, p50", percentile(seconds, 0.5), "s")
        report(f"{kind}, p95", percentile(seconds, 0.95), "s")
    report("p95, early", early, "s")
    report("p95, late", late, "s")
    report("growth in p95", 100 * (late / early - 1), "%")
    report("PSS after the first tenth", sizes[0], "MB")
    report("growth in memory", 100 * (sizes[-1] / sizes[0] - 1), "%")


if __name__ == "__main__":
    main()
