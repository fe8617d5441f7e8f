"""Runs every benchmark and acceptance suite, the most important first. A part that fails does not stop the rest."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
QUICK_SECONDS = 15 * 60
LEAST_SECONDS = 20  # no part is begun with less time left
TYPED, DOCUMENTS, SPOKEN = (
    ("plant-zh", "plant-en", "public-data"),
    ("manuals", "procedures"),
    ("spoken-en", "spoken-zh"),
)


@dataclass(frozen=True)
class Part:
    """Commands are Python's arguments. A word that names something which was not given makes the part be skipped."""

    name: str
    command: str
    quick: str | None = ""  # what --quick adds to the command; None leaves the part out
    quick_limit: int = 90  # seconds


def bench(name, arguments="", **quick):
    return Part(name, f"-m tests.bench.{name} {arguments}", **quick)


def suites(name, names, **quick):
    folders = " ".join(f"{{shared}}/acceptance/{suite}" for suite in names)
    return Part(name, f"{{shared}}/acceptance/score.py {folders} --homes={{homes?}}", **quick)


PARTS = (
    suites("tables", TYPED, quick_limit=150),
    bench(
        "startup", "--scale {scale} --work {work} --window --chat-model={model?}", quick="--launches 3", quick_limit=360
    ),
    bench("shift", "--scale {scale} --work {work}", quick="--questions 1000", quick_limit=120),
    bench("chat", "--model {model}", quick="--calls 2", quick_limit=180),
    bench("voice", "--shared {shared}", quick="--scale 0.3", quick_limit=150),
    suites("manuals", DOCUMENTS, quick_limit=330),
    bench("dates", "{shared}/public/dates"),
    bench("embedding", "--shared {shared}", quick="--passages 32"),
    bench("sheets"),
    bench("questions", "--shared {shared}"),
    suites("spoken", SPOKEN, quick_limit=180),
    bench("window", quick=None),
    bench("documents", "--shared {shared}", quick=None),
    bench("library", quick=None),
    bench("tool_calls", "--shared {shared} --held-out --limit 25", quick=None),
    bench("valid_calls", quick=None),
    bench("hearing_errors", "--shared {shared}", quick=None),
    bench("sheets_suites", "--shared {shared}", quick=None),
    bench("connectors", quick=None),
    bench("connectors_suite", "--shared {shared}", quick=None),
)


def arguments_of(part, given, quick):
    """Raises KeyError for what the part lacks. A word with `{name?}` is left out if that was not given."""
    values = given | {f"{name}?": value for name, value in given.items()}
    arguments = []
    for word in f"{part.command} {(quick and part.quick) or ''}".split():
        try:
            arguments.append(word.format_map(values))
        except KeyError:
            if "?}" not in word:
                raise
    return arguments


def run(arguments, seconds):
    """How it ended. One that is cut short takes its engines and windows with it."""
    linehand = {"LINEHAND": str(Path(sys.executable).with_name("linehand"))}
    environment = linehand | {"TEST_PATIENCE": "1800"} | os.environ
    process = psutil.Popen([sys.executable, "-u", *arguments], cwd=ROOT, env=environment, stdin=subprocess.DEVNULL)
    try:
        code = process.wait(seconds)
    except psutil.TimeoutExpired:
        for one in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                one.kill()
        process.wait()
        return "FAILED: out of time"
    return f"FAILED: exit {code}" if code else "ran"


def read_options():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("--shared", type=Path, help="the folder that holds acceptance/ and public/")
    parser.add_argument("--model", type=Path, help="a 1.5B GGUF, for the chat model's speed and for memory")
    parser.add_argument("--homes", type=Path, help="a folder that keeps the suites' indexes between runs")
    parser.add_argument("--scale", type=float, default=1, help="of the plant in startup and shift; 1 is the usual size")
    names = [part.name for part in PARTS]
    parser.add_argument("--only", nargs="+", choices=names, metavar="PART", help=", ".join(names))
    parser.add_argument("--quick", action="store_true", help="smaller samples of the main parts, within 15 minutes")
    return parser.parse_args()


def main():
    options, outcomes = read_options(), {}
    deadline = time.monotonic() + QUICK_SECONDS
    parts = [part for part in PARTS if part.name in options.only] if options.only else PARTS
    with tempfile.TemporaryDirectory() as work:
        given = {"scale": options.scale, "work": work}
        given |= {name: path.resolve() for name in ("shared", "model", "homes") if (path := getattr(options, name))}
        for part in parts:
            began = time.monotonic()
            seconds = min(part.quick_limit, deadline - began) if options.quick and not options.only else None
            if seconds is not None and (part.quick is None or seconds < LEAST_SECONDS):
                outcomes[part.name] = "left out by --quick"
                continue
            try:
                arguments = arguments_of(part, given, options.quick)
            except KeyError as lacking:
                outcomes[part.name] = f"skipped: needs --{lacking.args[0]}"
                continue
            print(f"\n== {part.name}: python {' '.join(arguments)}", flush=True)
            outcomes[part.name] = f"{run(arguments, seconds)}, {time.monotonic() - began:.0f} s"
    print("\n== parts", *(f"{name}: {outcome}" for name, outcome in outcomes.items()), sep="\n")
    return any(outcome.startswith("FAILED") for outcome in outcomes.values())


if __name__ == "__main__":
    sys.exit(main())
