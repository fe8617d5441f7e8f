"""The limits on tools and questions. Each is a setting."""

from __future__ import annotations

from pydantic import Field

from local_tools.answer import Frozen


class Limits(Frozen):
    question_characters: int = Field(default=2000, ge=100, le=100_000, description="The longest question.")
    question_seconds: float = Field(
        default=15, gt=0, le=3600, description="Time for a question; then what is known is given."
    )
    steps: int = Field(default=8, ge=1, le=50, description="Tool calls for one question.")
    repairs: int = Field(default=3, ge=0, le=10, description="Times that a failed call goes back to the model.")
    tools_offered: int = Field(default=3, ge=1, le=20, description="Tools that the model chooses among.")
    observation_characters: int = Field(default=5000, ge=200, description="The most of a result that the model reads.")
    tool_seconds: float = Field(default=8, gt=0, le=3600, description="Time for one tool call.")
    background_seconds: float = Field(
        default=600, gt=0, le=86_400, description="Time for work that goes on in the background."
    )
    timeouts_before_rest: int = Field(default=3, ge=1, description="Time-outs in a row after which a tool is rested.")
    rest_minutes: float = Field(default=10, ge=0, le=1440, description="How long a tool is rested.")
    calls_per_minute: int = Field(
        default=5, ge=1, description="Each user's calls to tools that write or leave the machine."
    )
    approval_seconds: float = Field(
        default=120, gt=0, le=86_400, description="Silence for this long refuses an action."
    )
    python_seconds: float = Field(default=3, gt=0, le=3600, description="Time for `run_python`.")
    python_megabytes: int = Field(default=128, ge=1, description="Memory for `run_python`.")
    python_characters: int = Field(default=4000, ge=100, description="The longest program for `run_python`.")
