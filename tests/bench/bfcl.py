"""Reads and marks the Berkeley function-calling sets."""

import json
import random
import re
from dataclasses import dataclass

from local_tools.answer import Answer, Status
from local_tools.registry import Effect, Tool

SETS = ("simple_python", "multiple", "irrelevance")
TYPES = {"dict": "object", "float": "number", "tuple": "array"}


@dataclass
class Case:
    id: str
    question: str
    tools: dict
    truth: dict | None  # the accepted values of each argument, under the function's name; None where no call is right

    def is_met_by(self, name, arguments):
        if self.truth is None or name is None:
            return self.truth is None and name is None
        return name in self.truth and _accepts(self.truth[name], arguments)


def read_set(shared, name, limit=None, half=None):
    """`half` 0 is the even cases, on which the planner's weights were set; 1 is the others."""
    folder, file = shared / "public" / "tool-calls", f"BFCL_v4_{name}.json"
    answers = _lines(folder / "possible_answer" / file) if name != "irrelevance" else []
    truths = {row["id"]: {_plain(key): value for key, value in row["ground_truth"][0].items()} for row in answers}
    rows = _lines(folder / file)[slice(None) if half is None else slice(half, None, 2)]
    random.Random(0).shuffle(rows)
    return [
        Case(row["id"], row["question"][0][-1]["content"], dict(map(_tool, row["function"])), truths.get(row["id"]))
        for row in rows[:limit]
    ]


def _lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _plain(name):
    return name.replace(".", "_")


def _tool(function):
    def run(ctx, **arguments):
        return Answer(status=Status.ANSWERED, text="done")

    name = _plain(function["name"])
    return name, Tool(name, function["description"], Effect.READ, run, _schema(function["parameters"]))


def _schema(node):
    schema = {key: node[key] for key in ("description", "enum", "required", "default") if key in node}
    if node.get("type", "any") != "any":
        schema["type"] = TYPES.get(node["type"], node["type"])
    if "items" in node:
        schema["items"] = _schema(node["items"])
    if "properties" in node:
        schema["properties"] = {name: _schema(part) for name, part in node["properties"].items()}
    return schema


def _accepts(accepted, given):
    return (
        isinstance(given, dict)
        and given.keys() <= accepted.keys()
        and all(
            any(_same(value, given[name]) for value in values) if name in given else "" in values
            for name, values in accepted.items()
        )
    )


def _same(wanted, given):
    if isinstance(wanted, dict):
        return _accepts(wanted, given)
    if isinstance(wanted, list):
        return isinstance(given, list) and len(given) == len(wanted) and all(map(_same, wanted, given))
    if isinstance(wanted, str) and isinstance(given, str):
        # The leaderboard ignores case, spaces and these marks.
        return re.sub(r"[ ,./\-_*^]", "", wanted.lower()) == re.sub(r"[ ,./\-_*^]", "", given.lower())
    return wanted == given and isinstance(wanted, bool) == isinstance(given, bool)
