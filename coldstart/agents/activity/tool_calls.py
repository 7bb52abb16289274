"""What a call of any client's tool did to the repository, whether a hook or a transcript tells of it."""

from __future__ import annotations

import os

from coldstart.agents.activity import shell
from coldstart.agents.activity.event import EDIT, QUERY, READ, SEARCH, Action, text_at
from coldstart.system import fastjson

_SHELLS = ("Bash", "Shell", "exec_command")
_PATCHERS = ("apply_patch", "ApplyPatch")
_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit", "StrReplace", "SearchReplace")
_SEARCHERS = ("Grep", "Glob")
_OUR_PREFIXES = ("mcp__coldstart__", "MCP:")  # Cursor leaves the server's name out
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Move to: ")


def actions_of(tool: str, given: object, folder: str) -> list[Action]:
    if tool in _SHELLS:
        start = os.path.join(folder, text_at(given, "workdir", "cwd"))
        return shell.actions_of(text_at(given, "command", "cmd"), start)
    if tool in _PATCHERS:
        patch = given if isinstance(given, str) else text_at(given, "command", "patch", "input")
        heads = [line for line in patch.split("\n") if line.startswith(_PATCH_HEADS)]
        return [Action(EDIT, os.path.join(folder, line.partition(": ")[2].strip())) for line in heads]
    if tool in _SEARCHERS:
        scope = os.path.join(folder, text_at(given, "path", "file_path"))
        return [] if os.path.isfile(scope) else [Action(SEARCH)]
    if tool.startswith(_OUR_PREFIXES):
        return _our_actions(_our_tool(tool), given, folder)
    path = text_at(given, "file_path", "path", "notebook_path")
    if path and (tool == "Read" or tool in _EDITORS):
        return [Action(READ if tool == "Read" else EDIT, os.path.join(folder, path))]
    return []


def lone_find(tool: str, given: object, folder: str) -> str:
    """A key for a call that is one `find` and nothing else, or ""."""
    if tool in _SHELLS:
        words = shell.lone_find(text_at(given, "command"))
        return fastjson.dumps([folder, text_at(given, "cwd"), *words]) if words else ""
    if _our_tool(tool) == "find" and isinstance(given, dict):
        return fastjson.dumps(sorted(given.items()))
    return ""


def _our_tool(tool: str) -> str:
    return next((tool[len(prefix) :] for prefix in _OUR_PREFIXES if tool.startswith(prefix)), "")


def _our_actions(name: str, given: object, folder: str) -> list[Action]:
    actions = [Action(QUERY)]
    if name == "gs" and text_at(given, "symbol"):  # shows bodies, where a plain `gs` only lists names
        actions.append(Action(READ, os.path.join(folder, text_at(given, "file_path", "file", "file_name"))))
    return actions
