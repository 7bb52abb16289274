"""The command lines that clients run. They hold no version, since Codex's approval is of the exact text."""

from __future__ import annotations

import os
import re
import shlex

from coldstart.agents.hosts.host import Host, ServerFile
from coldstart.agents.invocation import HOOK_PROGRAM, ON_PATH, PYTHONS, VENDORED, Invocation, quote
from coldstart.system import portable

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_SCRIPT = rf"(?P<script>{_QUOTED}|\S+)"
_PROGRAM = rf"(?:coldstart|(?:\S*python\S*|py|{_QUOTED}) {_SCRIPT})"
_GO_TO_ROOT = r'(?:cd "\S+"; )?until \[ -f \S+ \] \|\| \[ \. -ef \.\. \]; do cd \.\. \|\| exit 0; done; '
_EACH_PYTHON = f"for python in {' '.join(quote(' '.join(words)) for words in PYTHONS)}; do "
# To PowerShell the first is a whole string and the second a comment. To sh, all from one to the other is a string.
_POWERSHELL_ONLY = ('echo "\\" | Out-Null; ', ' #" >/dev/null; ')
_SWALLOW = " ; exit 0"  # the same in sh and PowerShell, and to cmd mere words
_IN_SHELL = (
    rf"(?:{re.escape(_POWERSHELL_ONLY[0])}[^\"]*{re.escape(_POWERSHELL_ONLY[1])})?\S*sh -c '(?:{_GO_TO_ROOT})?"
    rf"(?:{_EACH_PYTHON})?{_PROGRAM} hook \w+(?: && break; done)? \|\| true' coldstart"
)
_MARKED_HOOKS = [
    re.compile(form)
    for form in (_IN_SHELL, rf"(?=.*coldstart){_PROGRAM} hook \w+{_SWALLOW}", rf"{HOOK_PROGRAM} \w+")
]
_BARE_HOOK = re.compile(rf"(?=.*coldstart){_PROGRAM} hook \w+")
_VALUED_FLAGS = ("--include", "--exclude", "--cache-dir", "--allow-root")
_NODE_HOOK = re.compile(r"(find-preguard|find-nudge|kb-recall|kb-elicit)\.mjs")


def is_marked_hook(command: str) -> bool:
    """Ours as ``hook`` marks it, or the Node tool's, which we take over."""
    return any(form.fullmatch(command) for form in _MARKED_HOOKS) or names_node_hook(command)


def is_bare_hook(command: str) -> bool:
    """Ours as it is written where there is no shell, and as a person would write it."""
    return bool(_BARE_HOOK.fullmatch(command))


def runs_our_hook(command: str, host: Host) -> bool:
    return "coldstart" in command and f" hook {host.name}" in command


def program_of_hook(command: str) -> str:
    """What one of our hooks starts: a name on PATH, or the path of a script. "" for any other command."""
    found = next(filter(None, (form.fullmatch(command) for form in (*_MARKED_HOOKS, _BARE_HOOK))), None)
    if found is None or "script" not in found.groupdict():
        return HOOK_PROGRAM if found else ""
    return _unquoted(found["script"] or "coldstart")


def program_of_server(words: list[str]) -> str:
    """The same for the words of a server's entry."""
    if not is_our_server(words):
        return ""
    if words[1:2] != ["-c"]:
        return words[0] if words[0] == "coldstart" else "".join(words[1:2])
    found = re.match(f"{_GO_TO_ROOT}exec {_PROGRAM}", words[2])
    return _unquoted(found["script"] or "coldstart") if found else ""


def is_our_server(words: list[str]) -> bool:
    """Whether ``server`` could have given these words, but for the flags."""
    if words[1:2] == ["-c"]:
        return bool(re.match(f"{_GO_TO_ROOT}exec ", "".join(words[2:3])))
    is_python = words[0] == "py" or "python" in os.path.basename(words[0])
    return words[0] == "coldstart" or (is_python and words[1:2] != ["-m"])


def is_node_server(words: list[str]) -> bool:
    return any(
        "@cstart/coldstart" in word or word.replace("\\", "/").endswith("dist/index.js") for word in words
    )


def names_node_hook(text: str) -> bool:
    return _NODE_HOOK.search(text) is not None


def hook(invocation: Invocation, host: Host) -> tuple[str, str]:
    """The command, and the one for Windows if the client takes a second.

    Exit status 2 blocks the user's prompt. Python gives it for a deleted script, and the Node tool, which
    a teammate may have under our name, for `hook`. So the status is swallowed, in a way that marks the
    command as ours.
    """
    bare = f"{invocation.typed()} hook {host.name}"
    if host.wraps_hook_command:
        if not is_for_one_system(invocation):
            return f"{HOOK_PROGRAM} {host.name}", ""
        return _in_shell(invocation, host) if portable.posix_shell() else bare, ""
    on_windows = _vendored_in_powershell(invocation, host) if invocation.kind == VENDORED else bare + _SWALLOW
    if host.windows_command_key:
        return _in_shell(invocation, host), on_windows
    if invocation.kind != VENDORED:
        return on_windows, ""
    fits = not set(on_windows) & set('"$`\\')  # into a string of sh's
    return (on_windows.join(_POWERSHELL_ONLY) if fits else "") + _in_shell(invocation, host), ""


def is_for_one_system(invocation: Invocation) -> bool:
    """Whether no simple command starts the hook safely in both sh and PowerShell."""
    return invocation.kind != ON_PATH or not portable.find_program(HOOK_PROGRAM)


def _in_shell(invocation: Invocation, host: Host) -> str:
    """One simple command. Its last word is the shell's $0. Git Bash, too, may have only a stub for python3."""
    line = f"{invocation.typed()} hook {host.name}"
    if invocation.kind == VENDORED:
        attempts = f"{_EACH_PYTHON}$python {quote(invocation.words[1])} hook {host.name} && break; done"
        line = _go_to_root(host.hooks_file, host.project_variable) + attempts
    return f"{portable.posix_shell() or 'sh'} -c {shlex.quote(line + ' || true')} coldstart"


def _vendored_in_powershell(invocation: Invocation, host: Host) -> str:
    script = re.sub("['‘’‚‛]", r"\g<0>\g<0>", invocation.words[1])  # it ends a string at any of these
    call = f"'{script}' hook {host.name}"
    go_to_root = f"while (-not (Test-Path {host.hooks_file}) -and (Split-Path (Get-Location))) {{ cd .. }}"
    return f"{go_to_root}; try {{ py -3 {call} }} catch {{ python {call} }}; exit 0"


def server(invocation: Invocation, file: ServerFile, earlier: list[str]) -> list[str]:
    """The words that start the MCP server, with the flags that a user gave it among the ``earlier`` ones."""
    shell, flags = portable.posix_shell(), _server_flags(earlier)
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


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word.startswith('"') else word
