"""Starting what the wiring names, to see that it answers.

Settings come with the repository, which is untrusted. So no command line of theirs is run: only the
coldstart on PATH, or the very script that is running now, and with arguments of our own.
"""

from __future__ import annotations

import json
import os
import subprocess

from coldstart.agents import invocation
from coldstart.agents.activity.event import json_in, list_at
from coldstart.agents.invocation import HOOK_PROGRAM
from coldstart.system import interrupts, portable
from coldstart.text.display import clip, one_line

OK, NOTICE, FAULT = "ok", "notice", "fault"
Verdict = tuple[str, str, str]  # its status, what was seen, and the way forward

_SECONDS = 10
_REWIRE = "Install coldstart, or run `coldstart init` again to wire this copy."
_REQUESTS = (
    {"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25", "capabilities": {}}},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
)


class _Stopped(Exception):
    """Its arguments are a Verdict."""


def hook_starts(root: str, program: str) -> Verdict:
    """``program`` is as ``command_lines.program_of_hook`` gives it."""
    try:
        if program == HOOK_PROGRAM:
            _command(root, program)
        version = _run(root, "coldstart" if program == HOOK_PROGRAM else program, ["--version"]).strip()
    except _Stopped as verdict:
        return verdict.args
    return OK, f"`{program}` starts, version {clip(version, 20)}", ""


def server_answers(root: str, program: str, first_word: str) -> Verdict:
    messages = "".join(json.dumps({"jsonrpc": "2.0", **request}) + "\n" for request in _REQUESTS)
    try:
        if program and not os.path.isabs(first_word):
            _on_path(first_word)
        printed = _run(root, program, ["mcp", "--no-daemon", "--root", root], messages)
    except _Stopped as verdict:
        return verdict.args
    tools = [tool for line in printed.splitlines() for tool in list_at(json_in(line), "result", "tools")]
    if not tools:
        return FAULT, f"`{program}` starts, but lists no tools", _REWIRE
    return OK, f"`{program}` answers with {len(tools)} tools", ""


def _run(root: str, program: str, arguments: list[str], stdin: str = "") -> str:
    try:
        done = interrupts.run([*_command(root, program), *arguments], root, stdin.encode(), seconds=_SECONDS)
    except subprocess.TimeoutExpired:
        raise _Stopped(FAULT, f"`{program}` gave no answer in {_SECONDS} s", _REWIRE) from None
    except OSError as error:
        raise _Stopped(FAULT, f"`{program}` cannot be started: {error.strerror}", _REWIRE) from None
    if done.returncode:
        said = clip(one_line(done.stderr.decode(errors="replace").strip().rpartition("\n")[2]), 200)
        raise _Stopped(FAULT, f"`{program}` ends with status {done.returncode}: {said}", _REWIRE)
    return done.stdout.decode(errors="replace")


def _command(root: str, program: str) -> list[str]:
    if not program:
        raise _Stopped(NOTICE, "the command is your own, and was not run", "Run it yourself to check it.")
    if program in ("coldstart", HOOK_PROGRAM):
        found = _on_path(program)
        if invocation.is_node_tool(found):
            raise _Stopped(
                FAULT, f"{found} is the Node tool", "Uninstall that, or put this one before it on PATH."
            )
        return [found]
    script = os.path.join(root, program)
    if not os.path.isfile(script):
        raise _Stopped(FAULT, f"{program} does not exist", _REWIRE)
    if not os.path.samefile(script, invocation.own_script()):
        raise _Stopped(NOTICE, f"{program} is another copy, and was not run", "Run `doctor` with that copy.")
    python = portable.python_command()
    return [portable.find_program(python) or python, script]


def _on_path(name: str) -> str:
    found = None if os.path.dirname(name) else portable.find_program(name)
    if not found:
        raise _Stopped(FAULT, f"`{name}` is not on PATH", _REWIRE)
    return found
