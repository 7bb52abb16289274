"""A command's options as a tool's inputs: their schema, and reading what a model gave for them."""

from __future__ import annotations

from typing import NamedTuple, TypedDict

from coldstart.agents.activity.event import json_in
from coldstart.system.command import FLAG, LIST, NUMBER, TEXT, WORDS, Option, split_list
from coldstart.system.errors import Refusal

OBJECT, OBJECTS = "object", "objects"  # kinds of option that a command line does not have


class Schema(TypedDict, total=False):
    """The part of JSON Schema that we use."""

    type: str
    description: str
    minimum: int
    enum: list[str]
    items: Schema
    properties: dict[str, Schema]
    required: list[str]


_ARRAY_NAME = "paths"  # other lists are one string with commas, as on the command line
_LARGEST_NUMBER = 10**9
_SCHEMAS: dict[str, Schema] = {
    FLAG: {"type": "boolean"},
    NUMBER: {"type": "integer", "minimum": 0},
    OBJECT: {"type": "object"},
    OBJECTS: {"type": "array", "items": {"type": "object"}},
}
_EXPECTED = {
    FLAG: "true or false",
    NUMBER: "a whole number",
    OBJECT: "an object",
    OBJECTS: "a list of objects",
}


class Input(NamedTuple):
    option: Option
    names: tuple[str, ...]  # only the first is listed
    required: bool


def schema(inputs: list[Input]) -> Schema:
    properties = {found.names[0]: _property(found) for found in inputs if not found.option.hidden}
    required = [found.names[0] for found in inputs if found.required]
    whole = Schema(type="object", properties=properties)
    if required:
        whole["required"] = required
    return whole


def read(inputs: list[Input], given: dict[str, object]) -> dict[str, object]:
    """Option key -> value, for those given."""
    unknown = set(given).difference(*(found.names for found in inputs))
    if unknown:
        known = ", ".join(schema(inputs)["properties"])
        raise Refusal(f"there is no input {min(unknown)[:100]!r}. This tool takes: {known}.")
    values = {}
    for found in inputs:
        name = next((name for name in found.names if given.get(name) not in (None, "")), None)
        if name:
            values[found.option.key] = _convert(name, found.option.kind, given[name])
        elif found.required:
            raise Refusal(f"{found.names[0]} is required: {found.option.help}.")
    return values


def _property(found: Input) -> Schema:
    option = found.option
    if found.names[0] == _ARRAY_NAME:
        return {"type": "array", "items": {"type": "string"}, "description": option.help}
    described = _SCHEMAS.get(option.kind, Schema(type="string")).copy()
    if option.choices:
        described["enum"] = list(option.choices)
    described["description"] = option.help
    return described


def _convert(name: str, kind: str, value: object) -> object:
    if isinstance(value, str):
        if kind in (TEXT, LIST, WORDS):
            return value if kind == TEXT else split_list(value) if kind == LIST else [value]
        value = json_in(value)  # models often send a number or an object as a string
    if _fits(kind, value):
        return int(value) if isinstance(value, float) else value
    raise Refusal(f"{name} must be {_EXPECTED.get(kind, 'text')}.")


def _fits(kind: str, value: object) -> bool:
    if isinstance(value, bool):
        return kind == FLAG
    if isinstance(value, (int, float)):
        return kind == NUMBER and 0 <= value < _LARGEST_NUMBER and value == int(value)
    if isinstance(value, list) and kind in (LIST, WORDS):
        return all(isinstance(item, str) for item in value)
    return isinstance(value, (dict, list)) and kind in (OBJECT, OBJECTS)
