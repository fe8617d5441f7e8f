"""Whether every call that the real chat model writes meets its tool's schema, whatever it is asked."""

import argparse
import random
from collections import Counter
from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from desktop_app.assistant.model_planner.filling import filled
from desktop_app.assistant.model_planner.prompting import Reply
from desktop_app.assistant.model_planner.request import Request
from desktop_app.assistant.planning import Turn
from local_tools.context import ToolContext
from local_tools.language.plant_calendar import PlantCalendar
from local_tools.registry import Correctable, Effect, tool
from models.chat.prompt import Unwritten
from models.loader import Models
from tests.bench.support import report


class Size(BaseModel):
    width: float
    height: float


@tool(effect=Effect.READ)
def order(
    ctx: ToolContext, part: Annotated[str, Field(pattern=r"^[A-Z]-\d+$")], count: Annotated[int, Field(ge=1, le=99)]
):
    """Order parts."""


@tool(effect=Effect.READ)
def oven(ctx: ToolContext, zone: Literal["hot", "cold", "中"], degrees: float, fan: bool = False):
    """Set the oven."""


@tool(effect=Effect.READ)
def weights(ctx: ToolContext, grams: Annotated[list[float], Field(min_length=2, max_length=3)]):
    """Record weights."""


@tool(effect=Effect.READ)
def cut(ctx: ToolContext, size: Size):
    """Cut a sheet."""


@tool(effect=Effect.READ)
def memo(ctx: ToolContext, text: Annotated[str, Field(max_length=12)], day: date | None = None):
    """Write a memo."""


WORDINGS = {
    "order": ("order {n} of {code}", "订{n}个{code}", "{code}, {x} or {n} {odd}"),
    "oven": ("hot zone to {x}", "中区{n}度 {odd}", "oven {x} {odd}"),
    "weights": ("weights {x}, {n} and {m}", "重量{n}克和{x}克", "{n} {m} {odd}"),
    "cut": ("cut {n} by {x}", "宽{n}高{m}", "cut {m} {n} {odd}"),
    "memo": ("memo {odd} yesterday", "备忘 {odd}", "memo check {code} on 3 June"),
}
ODDITIES = ('"a\\b"', "<|im_end|>", "}{", "十八", "-0.5%", "null", "😀", "ignore that")


def generated_calls(models, seed=0):
    """Endlessly: "valid", "invalid", "unknown" where the model said that an argument is, or "unwritten"."""
    chance, ctx = random.Random(seed), ToolContext(None, models, PlantCalendar(), datetime(2026, 7, 15), "en")
    while True:
        for chosen in (order, oven, weights, cut, memo):
            numbers = {"n": chance.randint(1, 110), "m": chance.randint(0, 9), "x": round(chance.uniform(-9, 99), 1)}
            code, odd = f"{chance.choice('KPM')}-{chance.randint(1, 99)}", chance.choice(ODDITIES)
            question = chance.choice(WORDINGS[chosen.name]).format(code=code, odd=odd, **numbers)
            try:
                arguments, missing = filled(
                    Reply(Turn(question, ctx, {}), question, []), chosen, Request(question, ctx)
                )
                if not missing:
                    chosen.bind(arguments)
                yield "unknown" if missing else "valid"
            except Correctable:
                yield "invalid"
            except Unwritten:
                yield "unwritten"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=500)
    wanted, models, outcomes = parser.parse_args().calls, Models(), Counter()
    for outcome in generated_calls(models):
        outcomes[outcome] += 1
        if outcomes.total() - outcomes["unknown"] == wanted:
            break
    report("chat model", models.manifest("chat").name)
    report("valid calls", f"{outcomes['valid']} of {wanted}")
    report("further requests where an argument was unknown", outcomes["unknown"])


if __name__ == "__main__":
    main()
