"""The command lines that clients run. They hold no version, since Codex's approval is of the exact text."""

from __future__ import annotations

import os
import re
import shlex

from coldstart.agents.hosts.host import Host, ServerFile
from coldstart.agents.invocation import VENDORED, Invocation
from coldstart.system import portable

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_PROGRAM = rf"(?:coldstart|(?:\S*python\S*|{_QUOTED}) (?:{_QUOTED}|\S+))"
_GO_TO_ROOT = r'(?:cd "\S+"; )?until \[ -f \S+ \] \|\| \[ \. -ef \.\. \]; do cd \.\. \|\| exit 0; done; '
_OUR_HOOK = re.compile(rf"\S*sh -c '(?:{_GO_TO_ROOT})?{_PROGRAM} hook \w+ \|\| true' coldstart")
_BARE_HOOK = re.compile(rf"(?=.*coldstart){_PROGRAM} hook \w+")
_VALUED_FLAGS = ("--include", "--exclude", "--cache-dir", "--allow-root")
_NODE_HOOK = re.compile(r"(find-preguard|find-nudge|kb-recall|kb-elicit)\.mjs")


def is_marked_hook(command: str) -> bool:
    """Ours as ``hook`` marks it, or the Node tool's, which we take over."""
    return bool(_OUR_HOOK.fullmatch(command)) or names_node_hook(command)


def is_bare_hook(command: str) -> bool:
    """Ours as it is written where there is no shell, and as a person would write it."""
    return bool(_BARE_HOOK.fullmatch(command))


def runs_our_hook(command: str, host: Host) -> bool:
    return "coldstart" in command and f" hook {host.name}" in command


def is_our_server(words: list[str]) -> bool:
    """Whether ``server`` could have given these words, but for the flags."""
    if words[1:2] == ["-c"]:
        return bool(re.match(f"{_GO_TO_ROOT}exec ", "".join(words[2:3])))
    return words[0] == "coldstart" or ("python" in os.path.basename(words[0]) and words[1:2] != ["-m"])


def is_node_server(words: list[str]) -> bool:
    return any(
        "@cstart/coldstart" in word or word.replace("\\", "/").endswith("dist/index.js") for word in words
    )


def names_node_hook(text: str) -> bool:
    return _NODE_HOOK.search(text) is not None


def hook(invocation: Invocation, host: Host) -> str:
    """One simple command, since Cursor may append a here-document to it.

    Exit status 2 blocks the user's prompt. Python gives it for a deleted script, and the Node tool, which
    a teammate may have under our name, for `hook`. So a shell swallows the status. The last word is that
    shell's $0, and marks the command as ours.
    """
    line = f"{invocation.typed()} hook {host.name}"
    shell = _posix_shell()
    if not shell:
        return line
    if invocation.kind == VENDORED:
        line = _go_to_root(host.hooks_file, host.project_variable) + line
    return f"{shell} -c {shlex.quote(line + ' || true')} coldstart"


def server(invocation: Invocation, file: ServerFile, earlier: list[str]) -> list[str]:
    """The words that start the MCP server, with the flags that a user gave it among the ``earlier`` ones."""
    shell, flags = _posix_shell(), _server_flags(earlier)
    if invocation.kind == VENDORED and shell:
        line = " ".join([invocation.typed(), *map(shlex.quote, flags)])
        return [shell, "-c", f"{_go_to_root(file.path, file.root_variable)}exec {line}"]
    return invocation.words + (["--root", f"${{{file.root_variable}}}"] if file.root_variable else []) + flags


def _server_flags(words: list[str]) -> list[str]:
    if words[1:2] == ["-c"]:
        try:
            words = shlex.split("".join(words[2:3]))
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
