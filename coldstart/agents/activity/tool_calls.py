"""What a call of a client's tool did to the repository, whether a hook or a transcript tells of it."""

from __future__ import annotations

import os

from coldstart.agents.activity.event import EDIT, QUERY, READ, SEARCH, Action, list_at, text_at
from coldstart.system import fastjson

SHELL, PATCH = "shell", "patch"  # kinds of tool, as are READ, EDIT and SEARCH

_USUAL_TOOLS = {
    "Bash": SHELL, "Read": READ, "Grep": SEARCH, "Glob": SEARCH,
    "Edit": EDIT, "MultiEdit": EDIT, "Write": EDIT, "NotebookEdit": EDIT,
}  # fmt: skip
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Move to: ")


class Tools:
    """One client's: what it puts before the names of ours, and the kinds of those it has beside the usual."""

    def __init__(self, our_prefix: str, **kinds: str) -> None:
        self._our_prefix = our_prefix
        self._kinds = {**_USUAL_TOOLS, **kinds}

    def actions_of(self, tool: str, given: object, folder: str) -> list[Action]:
        kind = self._kinds.get(tool)
        path = os.path.join(folder, text_at(given, "file_path", "path", "notebook_path", "file"))
        if kind == SHELL:
            from coldstart.agents.activity import shell

            start = os.path.join(folder, text_at(given, "workdir", "cwd"))
            return shell.actions_of(text_at(given, "command", "cmd"), start)
        if kind == PATCH:
            patch = given if isinstance(given, str) else text_at(given, "command", "patch", "input")
            return _patch_actions(patch, folder)
        if kind == SEARCH:
            return [] if os.path.isfile(path) else [Action(SEARCH)]
        if kind:
            edits = [given, *list_at(given, "edits")]
            pairs = [(text_at(edit, "old_string"), text_at(edit, "new_string")) for edit in edits]
            return [Action(kind, path, list(filter(any, pairs)))]
        if tool == self._our_prefix + "gs" and text_at(given, "symbol"):  # a plain `gs` only lists names
            return [Action(QUERY), Action(READ, path)]
        return [Action(QUERY)] if tool.startswith(self._our_prefix) else []

    def lone_find(self, tool: str, given: object, folder: str) -> str:
        """A key for a call that is one `find` and nothing else, or ""."""
        line = text_at(given, "command")
        if self._kinds.get(tool) == SHELL and "find" in line:
            from coldstart.agents.activity import shell

            words = shell.lone_find(line)
            return fastjson.dumps([folder, text_at(given, "cwd"), *words]) if words else ""
        if tool == self._our_prefix + "find" and isinstance(given, dict):
            return fastjson.dumps(sorted(given.items()))
        return ""


def _patch_actions(patch: str, folder: str) -> list[Action]:
    actions = []
    for part in f"\n{patch}".split("\n*** ")[1:]:
        head, _, body = part.partition("\n")
        if f"*** {head}".startswith(_PATCH_HEADS):
            hunks = [hunk.split("\n")[1:] for hunk in f"\n{body}".split("\n@@")]
            pairs = [(_side(lines, "+"), _side(lines, "-")) for lines in hunks]
            actions.append(
                Action(EDIT, os.path.join(folder, head.partition(": ")[2].strip()), list(filter(any, pairs)))
            )
    return actions


def _side(lines: list[str], left_out: str) -> str:
    return "\n".join(line[1:] for line in lines if not line.startswith(left_out))
