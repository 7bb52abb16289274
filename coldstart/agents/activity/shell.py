"""What a shell command read, wrote or searched. A guess: whoever uses a path checks that it is a file."""

from __future__ import annotations

import os

from coldstart.agents.activity.event import EDIT, QUERY, READ, SEARCH, Action
from coldstart.agents.activity.shell_words import SimpleCommand, split

_READERS = (
    "cat",
    "head",
    "tail",
    "bat",
    "less",
    "more",
    "nl",
    "tac",
    "sed",
    "awk",
    "jq",
    "yq",
    "get-content",
    "gc",
)
_WRITERS = ("tee", "set-content", "add-content", "out-file")
_SEARCHERS = ("grep", "egrep", "rg", "ag", "ack", "find", "fd", "select-string", "sls", "findstr")
_INTERPRETERS = ("python", "node", "ruby")
_SHELLS = ("sh", "bash", "zsh")
_PREFIXES = ("env", "time", "nice", "command", "exec", "then", "else", "do", "if", "{", "!")
_WRITING_CALLS = (".write(", "write_text(", "write_bytes(", "writeFile")
_LONGEST_PATH = 300


def actions_of(line: str, folder: str) -> list[Action]:
    actions = []
    for command in split(line):
        words = _without_prefixes(command.words)
        if len(words) > 1 and words[0].lower() in ("cd", "set-location"):
            folder = os.path.join(folder, words[-1])
        elif words:
            actions += _actions_of_program(words, command, folder)
        actions += _on_files(EDIT, command.outputs, folder)
    return actions


def lone_find(line: str) -> list[str]:
    """The arguments, if the line is one `coldstart find` and nothing in it is left to the shell to expand."""
    commands = [] if "$" in line or "`" in line else split(line)
    if len(commands) != 1 or commands[0].redirected or line.rstrip().endswith("&"):
        return []
    words = _our_arguments(commands[0].words)
    # We would see neither the changes of another root nor the text on standard input.
    elsewhere = any(word == "-" or word.startswith("--root") for word in words)
    return words if words[:1] == ["find"] and not elsewhere else []


def _actions_of_program(words: list[str], command: SimpleCommand, folder: str) -> list[Action]:
    program = os.path.basename(words[0]).lower().removesuffix(".exe")
    flags = [word for word in words[1:] if word.startswith("-")]
    operands = [word for word in words[1:] if not word.startswith("-")]
    ours = _our_arguments(words)
    if ours:
        shows_bodies = ours[0] == "gs" and any(flag.startswith("--symbol") for flag in flags)
        return [Action(QUERY), *_on_files(READ, ours[1:] if shows_bodies else [], folder)]
    if program in _WRITERS or (program in ("sed", "perl") and any(map(_is_in_place, flags))):
        return _on_files(EDIT, operands, folder)
    if program in _READERS:
        return _on_files(READ, operands, folder)
    if program in _SEARCHERS or words[:2] == ["git", "grep"]:
        aimed = command.piped or (operands and os.path.isfile(os.path.join(folder, operands[-1])))
        return [] if aimed else [Action(SEARCH)]
    if program in _SHELLS and operands and any(flag.endswith("c") for flag in flags):
        return actions_of(operands[0], folder)
    if program.startswith(_INTERPRETERS):
        inline = operands[0] if operands and ("-c" in flags or "-e" in flags) else ""
        return _actions_of_script(inline or command.document, folder)
    return []


def _actions_of_script(script: str, folder: str) -> list[Action]:
    """An inline script names its files as string literals."""
    kind = EDIT if any(call in script for call in _WRITING_CALLS) else READ
    literals = [piece for line in script.split("\n") for piece in line.replace("'", '"').split('"')[1::2]]
    return _on_files(kind, [literal for literal in literals if "." in literal], folder)


def _on_files(kind: str, paths: list[str], folder: str) -> list[Action]:
    return [Action(kind, os.path.join(folder, path)) for path in paths if 0 < len(path) <= _LONGEST_PATH]


def _is_in_place(flag: str) -> bool:
    return flag.startswith("--in-place") or flag[1:].lstrip("Ernpsz0").startswith("i")


def _without_prefixes(words: list[str]) -> list[str]:
    for at, word in enumerate(words):
        if word not in _PREFIXES and not ("=" in word and word.partition("=")[0].isidentifier()):
            return words[at:]
    return []


def _our_arguments(words: list[str]) -> list[str]:
    """What follows the program, if that is coldstart in any of its forms."""
    at = 1 if words and os.path.basename(words[0]).startswith("py") else 0
    program = words[at] if len(words) > at else ""
    named = os.path.basename(program).partition(".")[0] == "coldstart"
    return words[at + 1 :] if named or program.endswith("coldstart/__main__.py") else []
