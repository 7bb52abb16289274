"""Reading specs, and checking all that can be checked without the repository. Refusals name the field."""

from __future__ import annotations

import json

from coldstart.notebook.store import layout, limits, log
from coldstart.notebook.store.fold import KNOWN_KEYS, RETRACT_KINDS
from coldstart.notebook.store.note import LESSON_KINDS
from coldstart.system.errors import Refusal
from coldstart.text.decode import decode
from coldstart.text.display import clip
from coldstart.text.jsonc import to_plain_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Spec = dict[str, Any]

_SPEC_KEYS = KNOWN_KEYS | {"path", "symbols"}
_SET_BY_WRITER = ("v", "ts", "head", "overwrites", "continues")
_TEXTS = ("id", "path", "title", "summary", "body", "by")
_LISTS = ("identityAliases", "incidentAliases", "aliases", "invariants", "verified", "symbols")
# Field -> the texts that each entry needs, and the list that it may have.
_ENTRIES = {
    "anchors": (("path",), "symbols"),
    "facets": (("symbol", "detail"), "flows"),
    "steps": (("path", "role"), "symbols"),
    "behaviors": (("concept_id", "detail"), "symbols"),
    "features": (("concept_id",), ""),
}
_SHORTHANDS = {"file-single": "single", "file-hub": "hub"}
NAME_BLANK, WORD_BLANK, ROLE_BLANK = "<name>", "<word>", "<role>"
_BLANKS = (("identityAliases", NAME_BLANK), ("scope.terms", WORD_BLANK), ("steps", ROLE_BLANK))


def parse(content: bytes, source: str) -> Any:
    """The JSON in a file or stream, in whatever encoding it was saved."""
    if len(content) > limits.INPUT_BYTES:
        raise Refusal(f"{source} is over {limits.INPUT_BYTES >> 20} MB. Write the notes in smaller batches.")
    text = decode(content)
    if text is None or not text.strip():
        raise Refusal(f"{source} holds no JSON. Run `coldstart kb write` alone for examples.")
    try:
        return _loads(text)
    except json.JSONDecodeError as fault:
        place = f"line {fault.lineno}, column {fault.colno}"
        advice = (
            "Put several specs in one array." if fault.msg == "Extra data" else "Mend it and write again."
        )
        raise Refusal(f"{source} is not JSON: {fault.msg} ({place}). {advice}") from None
    except (RecursionError, ValueError):
        raise Refusal(f"{source} is nested too deeply, or has an overlong number. Simplify it.") from None


def checked(given: object) -> Spec:
    """The spec in its one plain form: no nulls, shorthands spelled out, lists as lists."""
    if not isinstance(given, dict):
        raise Refusal("a spec must be a JSON object. Run `coldstart kb write` alone for examples.")
    _check_size(given)
    spec = {key: value for key, value in given.items() if value is not None and key not in _SET_BY_WRITER}
    _check_names(spec)
    for field in _TEXTS:
        if not isinstance(spec.get(field, ""), str):
            raise Refusal(f"{field}: must be a string.")
    spec.update({field: _strings(spec[field], field) for field in _LISTS if field in spec})
    spec.update({field: _entries(spec[field], field) for field in _ENTRIES if field in spec})
    if "aliases" in spec:
        spec["identityAliases"] = spec.get("identityAliases", []) + spec.pop("aliases")
    spec["op"] = _choice(spec.get("op", "put"), log.OPS, "op")
    _check_classes(spec)
    if "scope" in spec:
        spec["scope"] = _scope(spec["scope"])
    _check_filled_in(spec)
    if spec["op"] == "retract":
        spec["target"] = _target(spec.get("target"))
    if "id" in spec:
        check_id(spec["id"], "id")
    return spec


def check_id(text: str, field: str) -> None:
    if not layout.is_valid_id(text):
        raise Refusal(f"{field}: {clip(text, 60)!r} is not an id. An id is up to 100 of a-z, 0-9 and -.")


def unknown_fields(spec: Spec) -> list[str]:
    return [key for key in spec if key not in _SPEC_KEYS]


def texts_in(value: object, field: str = "") -> Iterator[tuple[str, str]]:
    """Every string in a spec, keys too, with the field that holds it."""
    if isinstance(value, str):
        yield field, value
    elif isinstance(value, list):
        for number, item in enumerate(value):
            yield from texts_in(item, f"{field}[{number}]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield field or "a field's name", key
            yield from texts_in(item, f"{field}.{key}".lstrip("."))


def _loads(text: str) -> Any:
    """A Markdown fence, comments and trailing commas leave no doubt about what is meant."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats)
    try:
        return decoder.decode(text)
    except json.JSONDecodeError:
        lines = ("" if line.startswith("```") else line for line in text.split("\n"))
        tidied = to_plain_json("\n".join(lines))
    # Tidying assumes that strings end on their line, so its result must be strict JSON.
    return json.loads(tidied, object_pairs_hook=_without_repeats)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if members.setdefault(key, value) is not value and members[key] != value:
            raise Refusal(
                f"{clip(key, 60)}: given twice in one object, so one value would be lost. Keep one."
            )
    return members


def _check_size(spec: Spec) -> None:
    if not log.is_plain(spec):
        raise Refusal(f"the spec has NaN, an infinite number or over {limits.NESTING} levels. Simplify it.")
    if len(log.encode(spec)) > limits.NOTE_BYTES:
        raise Refusal(f"the spec is over {limits.NOTE_BYTES >> 10} KB. Keep what the code does not tell.")
    for field, text in texts_in(spec):
        if not text.isascii() and any("\ud800" <= char <= "\udfff" for char in text):
            raise Refusal(f"{field}: holds half of a surrogate pair. Write the whole character.")


def _check_filled_in(spec: Spec) -> None:
    """Only our own blanks: `<div>` may well be an alias or a term."""
    for field, text in texts_in(spec):
        if (field.partition("[")[0], text) in _BLANKS:
            raise Refusal(f"{field}: {text} is a blank from `kb repair`. Put your own words in its place.")


def _check_names(spec: Spec) -> None:
    for key in unknown_fields(spec):
        import difflib

        meant = difflib.get_close_matches(key[:1].lower() + key[1:40], _SPEC_KEYS, 1, 0.8)
        if meant:
            raise Refusal(f"{key}: not a field. Did you mean {meant[0]}?")


def _choice(value: object, choices: tuple[str, ...], field: str) -> str:
    letters = "".join(filter(str.isalpha, value)).lower() if isinstance(value, str) else ""
    for choice in choices:
        if choice.replace("-", "") == letters:
            return choice
    raise Refusal(f"{field}: must be one of {', '.join(choices)}.")


def _check_classes(spec: Spec) -> None:
    if "character" in spec:
        spec["character"] = _choice(spec["character"], ("single", "hub"), "character")
    if "type" in spec:
        spec["type"] = _choice(spec["type"], (*log.TYPES, *_SHORTHANDS), "type")
    if spec.get("type") in _SHORTHANDS:
        if spec.setdefault("character", _SHORTHANDS[spec["type"]]) != _SHORTHANDS[spec["type"]]:
            raise Refusal(f"character: contradicts the type {spec['type']}. Leave it out.")
        spec["type"] = "file"
    if "lessonKind" in spec:
        spec["kind"] = spec.pop("lessonKind")
    if "kind" in spec:
        spec["kind"] = _choice(spec["kind"], LESSON_KINDS, "kind")
    if spec.get("facets") == []:
        raise Refusal('facets: is empty. Give [{"symbol": ..., "detail": ...}], or leave it out.')


def _strings(value: object, field: str) -> list[str]:
    listed = [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(item, str) for item in listed):
        raise Refusal(f"{field}: must be a list of {'paths' if field == 'verified' else 'strings'}.")
    return list(dict.fromkeys(item.strip() for item in listed if item.strip()))


def _entries(value: object, field: str) -> list[Spec]:
    if not isinstance(value, list):
        shape = ", ".join(f'"{key}": ...' for key in _ENTRIES[field][0])
        raise Refusal(f"{field}: must be a list, as in [{{{shape}}}].")
    return [_entry(given, field, f"{field}[{number}]") for number, given in enumerate(value)]


def _entry(given: object, field: str, place: str) -> Spec:
    """Only the keys that an author may set: a hash, above all, is never taken on trust."""
    required, optional = _ENTRIES[field]
    given = {"path": given} if field == "anchors" and isinstance(given, str) else given
    if not isinstance(given, dict):
        raise Refusal(f"{place}: must be an object with {' and '.join(required)}.")
    for key in required:
        if not (isinstance(given.get(key), str) and given[key].strip()):
            raise Refusal(f"{place}.{key}: is missing or blank. Each entry needs {' and '.join(required)}.")
    entry = {key: given[key].strip() for key in required}
    listed = given.get(optional, given.get("symbol") if optional == "symbols" else None)
    if listed:
        entry[optional] = _strings(listed, f"{place}.{optional}")
    if field == "features" and isinstance(given.get("role"), str):
        entry["role"] = given["role"]
    return entry


def _scope(value: object) -> Spec:
    if not isinstance(value, dict) or not _strings(value.get("terms") or [], "scope.terms"):
        raise Refusal(
            'scope.terms: is empty. Give the words whose search finds nothing: {"terms": ["retry"]}.'
        )
    return {key: _strings(value[key], f"scope.{key}") for key in ("terms", "globs") if value.get(key)}


def _target(value: object) -> Spec:
    if not isinstance(value, dict):
        raise Refusal(
            'target: is missing. Give {"kind": "note"}, or such as {"kind": "facet", "key": "save"}.'
        )
    kind = _choice(value.get("kind"), RETRACT_KINDS, "target.kind")
    if kind == "note":
        return {"kind": kind}
    if not isinstance(value.get("key"), str):
        raise Refusal(f"target.key: is missing. Name the {kind} to retract.")
    return {"kind": kind, "key": value["key"]}
