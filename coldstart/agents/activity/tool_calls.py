"""What a call of a client's tool did to the repository, whether a hook or a transcript tells of it."""

from __future__ import annotations

import os

from coldstart.agents.activity.event import EDIT, QUERY, READ, SEARCH, Action, list_at, text_at
from coldstart.system import fastjson, portable

SHELL, PATCH = "shell", "patch"  # kinds of tool, as are READ, EDIT and SEARCH

_USUAL_TOOLS = {
    "Bash": SHELL, "PowerShell": SHELL, "Read": READ, "Grep": SEARCH, "Glob": SEARCH,
    "Edit": EDIT, "MultiEdit": EDIT, "Write": EDIT, "NotebookEdit": EDIT,
}  # fmt: skip
# What the clients call the same input.
_PATH = ("file_path", "filePath", "path", "dir_path", "notebook_path", "file")
_OLD, _NEW = ("old_string", "oldString", "old_str"), ("new_string", "newString", "new_str")
_FOLDER = ("workdir", "cwd", "dir_path")
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Move to: ")


class Tools:
    """One client's: what it puts before the names of ours, and the kinds of those it has beside the usual."""

    def __init__(self, *our_prefixes: str, **kinds: str) -> None:
        self._our_prefixes = our_prefixes
        self._kinds = {**_USUAL_TOOLS, **kinds}

    def actions_of(self, tool: str, given: object, folder: str) -> list[Action]:
        kind = self._kinds.get(tool)
        path = os.path.join(folder, text_at(given, *_PATH))
        if kind == SHELL:
            from coldstart.agents.activity import shell

            start = os.path.join(folder, text_at(given, *_FOLDER))
            return shell.actions_of(portable.slashed(text_at(given, "command", "cmd")), start)
        patch = given if isinstance(given, str) else text_at(given, "command", "patch", "patchText", "input")
        # One client reports a patch as an edit.
        if kind == PATCH or (kind == EDIT and patch.startswith("*** ")):
            return _patch_actions(patch, folder)
        if kind == SEARCH:
            return [] if os.path.isfile(path) else [Action(SEARCH)]
        if kind and list_at(given, "replacements"):  # each in a file of its own
            edits = (
                {key: text_at(edit, key) for key in _PATH + _OLD + _NEW}
                for edit in list_at(given, "replacements")
            )
            return [action for edit in edits for action in self.actions_of(tool, edit, folder)]
        if kind:
            pairs = [
                (text_at(edit, *_OLD), text_at(edit, *_NEW)) for edit in [given, *list_at(given, "edits")]
            ]
            return [Action(kind, path, list(filter(any, pairs)))]
        if self._ours(tool) == "gs" and text_at(given, "symbol"):  # a plain `gs` only lists names
            return [Action(QUERY), Action(READ, path)]
        return [Action(QUERY)] if self._ours(tool) else []

    def lone_find(self, tool: str, given: object, folder: str) -> str:
        """A key for a call that is one `find` and nothing else, or ""."""
        line = text_at(given, "command")
        if self._kinds.get(tool) == SHELL and "find" in line:
            from coldstart.agents.activity import shell

            words = shell.lone_find(line)
            return fastjson.dumps([folder, text_at(given, *_FOLDER), *words]) if words else ""
        if self._ours(tool) == "find" and isinstance(given, dict):
            return fastjson.dumps(sorted(given.items()))
        return ""

    def _ours(self, tool: str) -> str:
        """Its own name, if the tool is one of ours."""
        return next((tool[len(prefix) :] for prefix in self._our_prefixes if tool.startswith(prefix)), "")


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
