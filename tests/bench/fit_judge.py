"""Fits the weights that table questions' readings are judged by, to suites of questions with known answers.

Every reading of every question is run and marked right or not. The weights make the right readings likeliest, or "none
of them" where none is right. The scores printed are of each plant under weights that were fitted without it.
"""

import argparse
import json
import runpy
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

from local_tools.context import ToolContext
from local_tools.language.normalise import language_of
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.library.library import Library
from local_tools.tables import dispatch, tools
from local_tools.tables.planning import judge
from local_tools.tables.planning.signs import signs_of
from local_tools.tables.query.run import Runner
from local_tools.tables.store import TableStore
from tests.bench.support import add, report

FOLDS = 5
FEWEST_SIGHTINGS = 12  # of a sign, for it to get a weight
FEWEST_PLANTS = 4  # so that no weight is one plant's own
CAUTION = 1.0  # how hard weights are held to 0
UNHELD = ("reading", "cost", "behind")
HEADER = (
    "# Written by tests/bench/fit_judge.py. A sign that is not listed weighs nothing; signs.py says what each is.\n"
)


@dataclass
class Example:
    plant: str
    declines: bool
    candidates: list
    verdicts: list  # right, wrong or unanswered, for each candidate


def examples_of(suite, homes, verdict):
    home = homes / suite.name
    if not home.exists():
        add(home, suite / "files")
    library = Library(home, None, shelves=lambda library: [TableStore(library)])
    for case in map(json.loads, (suite / "cases.jsonl").read_text(encoding="utf-8").splitlines()):
        ctx = ToolContext(library, None, PlantCalendar(), datetime.fromisoformat(case["today"][:10] + "T12:00"), "en")
        for earlier in case.get("before", []):
            proposal = dispatch.propose(replace(ctx, language=language_of(earlier)), earlier)
            ctx = replace(ctx, focus=proposal.focus if proposal else {})
        ctx = replace(ctx, language=language_of(case["ask"]))
        readings = [each for each in dispatch.read(ctx, case["ask"])[0].found.readings if not each.analysis]
        candidates = [judge.candidate(Runner(ctx), reading, signs_of(reading, readings[0])) for reading in readings]
        answers = (tools.query_table(ctx, reading.query).model_dump(mode="json") for reading in readings)
        verdicts = [verdict(case["expect"], answer) for answer in answers]
        yield Example(suite.name, "decline" in case["expect"], candidates, verdicts)
    library.close()


def common_signs(examples):
    seen = [(e.plant, {sign for c in e.candidates for sign, strength in c.signs.items() if strength}) for e in examples]
    sightings = Counter(sign for _, signs in seen for sign in signs)
    plants = Counter(sign for _, sign in {(plant, sign) for plant, signs in seen for sign in signs})
    return sorted(sign for sign in sightings if sightings[sign] >= FEWEST_SIGHTINGS and plants[sign] >= FEWEST_PLANTS)


def fit(examples, caution=CAUTION):
    examples = [example for example in examples if example.candidates]
    names = common_signs(examples)
    rows = [[candidate.signs.get(name, 0) for name in names] for e in examples for candidate in e.candidates]
    signs = sparse.csr_array(np.array(rows, dtype=float))
    owner = np.array([at for at, example in enumerate(examples) for _ in example.candidates])
    right = np.array([verdict == "right" for example in examples for verdict in example.verdicts])
    none_right = np.array([example.declines or "right" not in example.verdicts for example in examples])
    held = np.array([0.01 if name in UNHELD else caution for name in names])

    def loss(weights):
        odds = np.exp(np.clip(signs @ weights, -40, 40))
        whole, wanted = 1 + np.bincount(owner, odds), none_right + np.bincount(owner, odds * right)
        slope = signs.T @ (odds / whole[owner] - odds * right / wanted[owner])
        return np.log(whole / wanted).sum() + held @ weights**2 / 2, slope + held * weights

    found = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(names, found, strict=True) if abs(weight) >= 0.05}


def outcome(example, weights, sure):
    if example.candidates:
        found = judge.verdict_on(example.candidates, weights)
        if found.likelihood >= sure and not found.doubted:
            return example.verdicts[[each.reading for each in example.candidates].index(found.readings[0])]
    return "right" if example.declines else "unanswered"


def cross_validate(examples, scored):
    plants = sorted({example.plant for example in examples})
    tallies = {sure: Counter() for sure in (0, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)}
    for fold in range(FOLDS):
        left_out = plants[fold::FOLDS]
        weights = fit([example for example in examples if example.plant not in left_out])
        for sure, tally in tallies.items():
            tally.update(outcome(e, weights, sure) for e in examples if e.plant in left_out and e.plant in scored)
    for sure, tally in tallies.items():
        right, wrong = (f"{tally[verdict] / tally.total():.1%}" for verdict in ("right", "wrong"))
        report(f"sure at {sure}", f"{right} right, {wrong} wrong of {tally.total()}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", type=Path, help="folders with files/ and cases.jsonl")
    parser.add_argument("--mended", nargs="*", type=Path, default=[], help="suites that are fitted to but not scored")
    parser.add_argument("--shared", type=Path, required=True, help="the folder that holds acceptance/score.py")
    parser.add_argument("--homes", type=Path, required=True, help="a folder that keeps the suites' tables")
    parser.add_argument("--write", action="store_true", help="replace the weights in use")
    options = parser.parse_args()
    verdict = runpy.run_path(str(options.shared / "acceptance" / "score.py"))["verdict"]
    examples = [e for suite in options.suites + options.mended for e in examples_of(suite, options.homes, verdict)]
    cross_validate(examples, {suite.name for suite in options.suites})
    if options.write:
        lines = (f'"{sign}" = {weight}\n' for sign, weight in fit(examples).items())
        judge.WEIGHTS.write_text(HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
