"""What is wired for each client, and whether it has been seen to work."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from coldstart.agents.activity.event import AFTER_TOOL, PROMPT, START, STOP, json_in, text_at, value_at
from coldstart.agents.doctor import probes
from coldstart.agents.doctor.probes import FAULT, NOTICE, OK
from coldstart.agents.hooks.entry import ERROR_LOG
from coldstart.agents.hosts.host import Host
from coldstart.agents.wiring import command_lines, guidance, hook_entries, server_entry
from coldstart.agents.wiring.draft import Draft
from coldstart.repo import tally
from coldstart.repo.read import read_text
from coldstart.system import state
from coldstart.system.errors import Refusal
from coldstart.text.marks import BLOCK_START

_ERRORS_SHOWN = 3
_EVERY_SESSION = (START, PROMPT, AFTER_TOOL, STOP)
_UNITS = (("d", 86_400), ("h", 3600), ("min", 60))
_hook_starts, _server_answers = cache(probes.hook_starts), cache(probes.server_answers)  # clients share them


class Finding(NamedTuple):
    subject: str
    status: str
    detail: str
    remedy: str = ""


class Client(NamedTuple):
    host: Host
    findings: list[Finding]  # none if it is not wired
    last_fired: dict[str, float]  # by wired event; 0 for never


def of_client(root: str, host: Host) -> Client:
    draft, again = Draft(root), f"Run `coldstart init --client {host.name}` again."
    try:
        programs = hook_entries.programs(draft, host) if host.hooks_file else {}
    except (ValueError, Refusal) as error:
        if "coldstart" not in (read_text(root, host.hooks_file) or ""):
            return Client(host, [], {})
        return Client(host, [Finding("hooks", FAULT, f"{host.hooks_file}, {error}", "Mend the file.")], {})
    if programs and command_lines.names_node_hook(draft.as_found(host.hooks_file)):
        return Client(host, [Finding("hooks", FAULT, f"{host.hooks_file} has the Node tool's", again)], {})
    is_guided = bool(host.command_file) and guidance.was_wired(draft, host)
    fired = {event: tally.read(root, tally.of_hook(host.name, event))[1] for event in programs}
    findings = [
        Finding("command", *_hook_starts(root, program)) for program in dict.fromkeys(programs.values())
    ]
    missing = [event for event in host.events if event not in programs]
    if is_guided and missing:  # `kb init` wires fewer, and no guidance
        findings.append(Finding("hooks", FAULT, f"{host.hooks_file} lacks {', '.join(missing)}", again))
    findings += _firing(host, fired)
    findings += _servers(draft, host, again)
    if is_guided or (programs and not missing):
        findings.insert(0, _guidance(draft, host, again))
    return Client(host, findings, fired)


def hook_errors(root: str) -> list[Finding]:
    """The last in this tree. One is a fault until that hook has worked again."""
    found = []
    for folder in state.readable("logs"):
        for line in (read_text(folder, ERROR_LOG) or "").split("\n"):
            cause, _, tail = line.rpartition("\t")
            place = json_in(tail)
            when = value_at(place, "time")
            if isinstance(when, float) and state.is_inside(os.path.realpath(text_at(place, "folder")), root):
                found.append((when, text_at(place, "client"), text_at(place, "event"), cause, folder))
    findings = []
    for when, client, event, cause, folder in sorted(found)[-_ERRORS_SHOWN:]:
        is_open = event and tally.read(root, tally.of_hook(client, event))[1] < when
        remedy = (
            f"Mend that cause. With COLDSTART_DEBUG=1, {os.path.join(folder, ERROR_LOG)} gets the traceback."
        )
        status = (FAULT, remedy) if is_open else (NOTICE, "")
        findings.append(Finding("error", status[0], f"{client} {event or 'hook'}, {cause}", status[1]))
    return findings


def _guidance(draft: Draft, host: Host, again: str) -> Finding:
    marks = {rules.path: "@" + host.guidance_file if rules.imports else BLOCK_START for rules in host.rules_files
             if rules.heading or draft.exists(rules.path)}  # fmt: skip
    marks |= {host.guidance_file: guidance.STAMP} if host.guidance_file else {}
    lacking = [path for path, mark in marks.items() if mark not in draft.as_found(path)]
    if lacking:
        return Finding("guidance", FAULT, f"it is missing from {', '.join(lacking)}", again)
    return Finding("guidance", OK, ", ".join(marks))


def _firing(host: Host, fired: dict[str, float]) -> Iterator[Finding]:
    """A hook that never fired is no fault: the client may not have been used here yet."""
    if fired and not any(fired.values()):
        yield Finding("hooks", NOTICE, "none has fired yet", host.left_to_user)
    elif fired:
        is_silent = any(not when and host.events[event] in _EVERY_SESSION for event, when in fired.items())
        times = ", ".join(f"{event} {_ago(when)}" for event, when in fired.items())
        yield Finding("hooks", NOTICE if is_silent else OK, times, host.left_to_user if is_silent else "")


def _servers(draft: Draft, host: Host, again: str) -> Iterator[Finding]:
    for file in host.server_files:
        words = server_entry.words_in(draft.as_found(file.path), file)
        if words:
            status, detail, remedy = _server_answers(
                draft.root, command_lines.program_of_server(words), words[0]
            )
            yield Finding("server", status, f"{file.path}: {detail}", remedy)
        elif guidance.was_wired_for_mcp(draft, host):
            yield Finding("server", FAULT, f"{file.path} has no coldstart server, or does not parse", again)


def _ago(when: float) -> str:
    age = time.time() - when
    spans = (f"{age // size:.0f} {unit} ago" for unit, size in _UNITS if age >= size)
    return next(spans, "just now") if when else "never"
