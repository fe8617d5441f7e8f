from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from local_tools.guards.near_misses import converted


class Part(BaseModel):
    count: int


class Arguments(BaseModel):
    count: int | None
    share: float
    code: str
    either: int | str
    kind: Literal["pdf", "xlsx"] | None
    urgent: bool
    parts: list[Part]


SCHEMA = Arguments.model_json_schema()


@pytest.mark.parametrize(
    ("name", "value", "meant"),
    [
        ("count", "十八", 18),
        ("count", "eighteen", 18),
        ("count", "１８", 18),
        ("count", "1,840", 1840),
        ("count", "9007199254740993", 9007199254740993),
        ("share", "零点五", 0.5),
        ("code", 6205, "6205"),
        ("kind", " PDF", "pdf"),
        ("urgent", "True", True),
        ("parts", {"count": "两"}, [{"count": 2}]),
    ],
)
def test_a_plain_near_miss_is_converted(name, value, meant):
    assert converted({name: value}, SCHEMA) == {name: meant}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("share", "97%"),
        ("share", "百分之五"),
        ("count", "18 or 19"),
        ("code", "十八"),
        ("either", "007"),
        ("kind", "doc"),
    ],
)
def test_anything_in_doubt_is_left(name, value):
    assert converted({name: value}, SCHEMA) == {name: value}


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("0123456789十百万点.,-e% one", max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("count"), inner),
    max_leaves=5,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(list(Arguments.model_fields)), VALUES))
def test_converting_twice_changes_nothing_more(arguments):
    once = converted(arguments, SCHEMA)
    assert once.keys() == arguments.keys()
    assert converted(once, SCHEMA) == once
