"""The command lines that clients run. They hold no version, since Codex's approval is of the exact text."""

from __future__ import annotations

import os
import re
import shlex

from coldstart.agents.invocation import VENDORED, Invocation
from coldstart.agents.wiring.clients import Client
from coldstart.system import portable

_OUR_HOOK = re.compile(
    r"\S*sh -c '.* hook (claude|codex|cursor) \|\| true' coldstart"
    r"|(\S*python\S* )?(\"[^\"]*coldstart[^\"]*\"|\S*coldstart\S*) hook (claude|codex|cursor)"
)
_VALUED_FLAGS = ("--include", "--exclude", "--cache-dir")
_NODE_HOOK = re.compile(r"(find-preguard|find-nudge|kb-recall|kb-elicit)\.mjs")


def is_our_hook(command: object) -> bool:
    """Ours, or the Node tool's, which we take over."""
    return isinstance(command, str) and bool(_OUR_HOOK.fullmatch(command) or names_node_hook(command))


def names_node_hook(text: str) -> bool:
    return _NODE_HOOK.search(text) is not None


def hook(invocation: Invocation, client: Client) -> str:
    """One simple command, since Cursor may append a here-document to it.

    Exit status 2 blocks the user's prompt. Python gives it for a deleted script, and the Node tool, which
    a teammate may have under our name, for `hook`. So a shell swallows the status. The last word is that
    shell's $0, and marks the command as ours.
    """
    line = f"{invocation.typed()} hook {client.name}"
    shell = _posix_shell()
    if not shell:
        return line
    if invocation.kind == VENDORED:
        line = _go_to_root(client.hooks_file, client.project_variable) + line
    return f"{shell} -c {shlex.quote(line + ' || true')} coldstart"


def server(invocation: Invocation, marker: str, root_variable: str, earlier: list[str]) -> list[str]:
    """The words that start the MCP server, with the flags that a user gave it among the ``earlier`` ones.

    ``root_variable`` is one that the client expands in them.
    """
    shell, flags = _posix_shell(), _server_flags(earlier)
    if invocation.kind == VENDORED and shell:
        line = " ".join([invocation.typed(), *map(shlex.quote, flags)])
        return [shell, "-c", f"{_go_to_root(marker, root_variable)}exec {line}"]
    return invocation.words + (["--root", f"${{{root_variable}}}"] if root_variable else []) + flags


def _server_flags(words: list[str]) -> list[str]:
    if words[:1] == ["-c"]:
        try:
            words = shlex.split("".join(words[1:2]))
        except ValueError:
            return []
    return [
        word
        for before, word in zip(["", *words], words)
        if before in _VALUED_FLAGS or word.partition("=")[0] in (*_VALUED_FLAGS, "--no-daemon", "--quiet")
    ]


def _go_to_root(marker: str, variable: str) -> str:
    """Clients start us in subfolders too. The root is where the settings file that names us lies."""
    start = f'cd "${{{variable}}}"; ' if variable else ""
    return f"{start}until [ -f {marker} ] || [ . -ef .. ]; do cd .. || exit 0; done; "


def _posix_shell() -> str:
    return "sh" if portable.find_program("sh") else "/bin/sh" if os.path.exists("/bin/sh") else ""
