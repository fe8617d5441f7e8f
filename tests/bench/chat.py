"""The chat model's speed and memory, on a GGUF of the size that users run, such as one of random weights."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Annotated

from pydantic import Field

from desktop_app.assistant.model_planner.planner import ModelPlanner
from desktop_app.assistant.model_planner.prompting import fixed_part
from desktop_app.assistant.planning import Pass, Turn
from local_tools.answer import Answer, Status
from local_tools.context import ToolContext
from local_tools.guards.toolbox import built_in_tools
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.registry import Effect, tool
from models.chat.grammars import json_grammar
from models.chat.model import ChatModel
from models.chat.prompt import Message, Prompt
from models.loader import Models
from models.resources import cores, return_memory
from tests.bench.support import pss, report, timed

FIELDS = {
    "table": ["production", "downtime", "quality"],
    "measure": ["output", "scrap", "yield", "minutes"],
    "aggregate": ["sum", "mean", "max"],
    "line": ["A", "B", "C"],
    "period": ["yesterday", "last_week", "last_month"],
}
SCHEMA = {
    "type": "object",
    "properties": {name: {"type": "string", "enum": values} for name, values in FIELDS.items()},
    "required": list(FIELDS),
    "additionalProperties": False,
}
SYSTEM = f"You are a factory assistant. Reply with the arguments of one query, as JSON: {json.dumps(SCHEMA)}"


@tool(effect=Effect.READ)
def tank_level(ctx: ToolContext, tank: Annotated[int, Field(description="Number of the tank")]) -> Answer:
    """Read the level of a storage tank."""
    return Answer(status=Status.ANSWERED, text="half")


class WithChat(Models):
    def __init__(self, chat):
        super().__init__()
        self.chat = lambda: chat


def questions(count):
    return [f"{'ABC'[n % 3]} line scrap in week {n + 1}" for n in range(count)]


def median_seconds(work, cases):
    """The first case only warms up."""
    return statistics.median([timed(work, case)[1] for case in cases][1:])


def our_calls(chat, count):
    def call(question):
        prompt = Prompt((Message("system", SYSTEM),), (Message("user", question),))
        assert json.loads(chat.fill(prompt, json_grammar(SCHEMA))).keys() == FIELDS.keys()

    return median_seconds(call, questions(count + 1))


def stock_calls(path, count):
    from llama_cpp import Llama, LlamaGrammar

    before = megabytes()
    llama = Llama(str(path), n_ctx=2560, n_threads=cores(), n_threads_batch=cores(), verbose=False)
    grammar = LlamaGrammar.from_json_schema(json.dumps(SCHEMA), verbose=False)

    def call(question):
        messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
        llama.create_chat_completion(messages, grammar=grammar, temperature=0, max_tokens=128)

    return median_seconds(call, questions(count + 1)), megabytes() - before


def one_tool_questions(chat, count):
    """From the question to the planner's decision. The tool's own time is not the model's."""
    models = WithChat(chat)
    planner, tools = ModelPlanner(models), {tool.name: tool for tool in (*built_in_tools(), tank_level)}
    planner.warm(tools)
    ctx = ToolContext(None, models, PlantCalendar(), datetime.now(), "en")

    def ask(question):
        assert not isinstance(planner.plan(Turn(question, ctx, tools)), Pass)

    for kind, wording in (("a calculation", "{} plus 0.965"), ("a plant's own tool", "tank {} level")):
        seconds = median_seconds(ask, [wording.format(1840 + 1117 * n) for n in range(count + 1)])
        report(f"one-tool question, {kind}, p50", seconds, "s")


def megabytes():
    return_memory()
    return pss(os.getpid())[os.getpid()]


def start(path, states):
    chat, loading = timed(ChatModel, path, "bench", (), states)
    _, preparing = timed(chat.prepare, fixed_part())
    return chat, f"{chat.evaluated} tokens evaluated; {loading:.2f} s to load and {preparing:.2f} s to prepare"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--calls", type=int, default=5)
    parser.add_argument("--second-start", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.second_start:
        report("second start", start(options.model, options.second_start)[1])
        return
    with tempfile.TemporaryDirectory() as states:
        before = megabytes()
        chat, summary = start(options.model, Path(states))
        report("first start", summary)
        subprocess.run([sys.executable, "-m", __spec__.name, *sys.argv[1:], "--second-start", states], check=True)
        ours = our_calls(chat, options.calls)
        report("chat memory", megabytes() - before, "MB")
        one_tool_questions(chat, options.calls)
    loaded = megabytes()
    del chat
    report("chat memory returned on unloading", loaded - megabytes(), "MB")
    stock, memory = stock_calls(options.model, options.calls)
    report("chat memory, stock", memory, "MB")
    report("five-field call, p50", ours, "s")
    report("five-field call, LlamaGrammar, p50", stock, "s")
    report("five-field call, times as fast", stock / ours)


if __name__ == "__main__":
    main()
