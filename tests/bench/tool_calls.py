"""The model's route against llama-cpp-python's `chatml-function-calling`, with the same chat model.

A guess that is put to the worker counts as a call in all three sets; a request for a missing argument counts as none.
"""

import argparse
import json
import time
from datetime import datetime
from pathlib import Path

from desktop_app.assistant.model_planner.calling import draft_call
from desktop_app.assistant.model_planner.choosing import Shortlist
from desktop_app.assistant.model_planner.prompting import fixed_part
from desktop_app.assistant.model_planner.request import Request
from desktop_app.assistant.planning import Turn
from local_tools.context import ToolContext
from local_tools.language.plant_calendar import PlantCalendar
from models.chat.prompt import Unwritten
from models.loader import Models
from models.resources import cores
from tests.bench.bfcl import SETS, read_set
from tests.bench.support import report

STOCK_TOKENS = 128


class Route:
    def __init__(self, models):
        self._ctx = ToolContext(None, models, PlantCalendar(), datetime(2026, 7, 15, 10), "en")
        self._shortlist = Shortlist(models)
        models.chat().prepare(fixed_part())
        self._shortlist.warm([])

    def draft(self, question, tools):
        request = Request(question, self._ctx)
        candidates = self._shortlist.nearest(request, list(tools.values()))
        try:
            return draft_call(Turn(question, self._ctx, tools), request, candidates, []) if candidates else None
        except Unwritten:
            return None

    def __call__(self, case):
        draft = self.draft(case.question, case.tools)
        if draft is None or draft.missing:
            return None, None, False
        return draft.call.tool, draft.call.arguments, draft.sure


class Stock:
    def __init__(self, models):
        from llama_cpp import Llama

        path = min(models.store.path(models.manifest("chat")).rglob("*.gguf"))
        threads = {"n_threads": cores(), "n_threads_batch": cores()}
        self._llama = Llama(str(path), n_ctx=4096, chat_format="chatml-function-calling", verbose=False, **threads)

    def __call__(self, case):
        functions = [
            {"type": "function", "function": {"name": name, "description": tool.description, "parameters": tool.schema}}
            for name, tool in case.tools.items()
        ]
        # The handler describes the tools in the system message, so there has to be one.
        messages = [
            {"role": "system", "content": "You are a helpful assistant. Call a function when one fits the request."},
            {"role": "user", "content": case.question},
        ]
        try:
            reply = self._llama.create_chat_completion(
                messages, tools=functions, tool_choice="auto", temperature=0, max_tokens=STOCK_TOKENS
            )
            calls = [call["function"] for call in reply["choices"][0]["message"].get("tool_calls") or ()]
            return (calls[0]["name"], json.loads(calls[0]["arguments"]), True) if calls else (None, None, False)
        except (ValueError, KeyError):
            return "unreadable", {}, True


def marked(answer, case):
    started, cpu = time.perf_counter(), time.process_time()
    name, arguments, run = answer(case)
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    return {"right": case.is_met_by(name, arguments), "run": run, "seconds": seconds, "cpu": cpu}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--limit", type=int, help="a seeded sample of this many cases from each set")
    parser.add_argument("--held-out", action="store_true", help="only the half on which nothing was tuned")
    parser.add_argument("--stock-cache", type=Path, help="a file that keeps the stock results between runs")
    options = parser.parse_args()
    models = Models()
    route, stock = Route(models), Stock(models)
    cache = options.stock_cache
    kept = json.loads(cache.read_text()) if cache and cache.exists() else {}
    report("chat model", models.manifest("chat").name)
    totals = {"Linehand": [], "stock": []}
    for name in SETS:
        cases = read_set(options.shared, name, options.limit, 1 if options.held_out else None)
        ours = [marked(route, case) for case in cases]
        kept |= {case.id: marked(stock, case) for case in cases if case.id not in kept}
        if cache:
            cache.write_text(json.dumps(kept))
        for who, marks in (("Linehand", ours), ("stock", [kept[case.id] for case in cases])):
            totals[who] += marks
            summarise(f"{name}, {who}", marks)
    for who, marks in totals.items():
        summarise(f"all sets, {who}", marks)


def summarise(label, marks):
    run = [mark for mark in marks if mark["run"]]
    report(f"{label}, errors", f"{sum(not mark['right'] for mark in marks)} of {len(marks)}")
    report(f"{label}, wrong calls made without asking", f"{sum(not mark['right'] for mark in run)} of {len(run)}")
    report(f"{label}, time a case", sum(mark["seconds"] for mark in marks) / len(marks), "s")
    report(f"{label}, CPU time a case", sum(mark["cpu"] for mark in marks) / len(marks), "s")


if __name__ == "__main__":
    main()
