"""Telling what ``coldstart init`` wrote from the user's own text, by its looks and so for every client."""

from __future__ import annotations

import json
import re

from coldstart.text import jsonc
from coldstart.text.marks import BLOCK_END, BLOCK_START, STAMP_OPENING

_NAME = "coldstart"
_IN_RULES = re.compile(rf"{BLOCK_START}[\s\S]*?{BLOCK_END}|^@.*{_NAME}\.md$", re.M)
_OPENING = re.compile(r"\A# .*|^@\w+\.md$", re.M)  # of a rules file that had to be made
_IN_TOML = re.compile(rf"^\[.*{_NAME}.*(?:\n(?!\[).*)*|^#.*{_NAME}.*", re.M)
_IN_LINES = re.compile(rf"^(?:#.*{_NAME}.*(?:\n.+)*|.*{_NAME}.*)", re.M)


def is_wiring(path: str, old: str, new: str) -> bool:
    """Whether the two texts differ in nothing but coldstart's own guidance, hooks and entries."""
    if STAMP_OPENING in new[:600]:
        return True
    is_settings = path.startswith(".") or ("/" not in path and path.endswith(".json"))
    if _NAME not in new or path == "package.json":
        return False
    if path.endswith(".md"):
        rest = _IN_RULES.sub("", new)
        return (
            rest != new
            and (rest if old else _OPENING.sub("", rest)).split() == _IN_RULES.sub("", old).split()
        )
    if is_settings and path.endswith(".json"):
        try:
            return _without_ours(jsonc.parse(old or "{}")) == _without_ours(jsonc.parse(new))
        except (ValueError, RecursionError):
            return False
    ours = _IN_TOML if path.endswith(".toml") else _IN_LINES
    is_ours_too = is_settings and path.endswith((".toml", "ignore", ".gitattributes"))
    return is_ours_too and ours.sub("", old).split() == ours.sub("", new).split()


def without_wiring(path: str, text: str) -> str:
    """The user's part of a file. Of settings that hold ours, only the keys and values are kept."""
    if f"\n{STAMP_OPENING}" in "\n" + text[:600]:
        return ""
    if path.endswith(".md"):
        return _IN_RULES.sub("", text)
    if path in (".gitattributes", ".gitignore"):
        return "\n".join(line for line in text.split("\n") if f".{_NAME}" not in line)
    if path.startswith(".") and path.endswith(".toml"):
        return _IN_TOML.sub("", text)
    if path.startswith(".") and path.endswith(".json") and _NAME in text:
        try:
            rest = _without_ours(jsonc.parse(text))
        except (ValueError, RecursionError):
            return text
        return json.dumps(rest, ensure_ascii=False) if rest else ""
    return text


def _without_ours(value: object) -> object:
    """None for what is left empty. A format's version and schema come with any new file."""
    if isinstance(value, dict):
        rest = {
            k: _without_ours(v)
            for k, v in value.items()
            if _NAME not in k and k not in ("version", "$schema")
        }
        return {key: kept for key, kept in rest.items() if kept is not None} or None
    if isinstance(value, list):
        return [item for item in value if _NAME not in str(item)] or None
    return value
