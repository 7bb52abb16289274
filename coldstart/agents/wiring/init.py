"""Wiring clients into a repository, and setting its notebook up."""

from __future__ import annotations

import json
from typing import NamedTuple

from coldstart.agents import invocation
from coldstart.agents.activity.event import PROMPT, STOP, SUBAGENT_STOP
from coldstart.agents.hosts.host import Host
from coldstart.agents.ignored import ignored_by_git
from coldstart.agents.invocation import Invocation
from coldstart.agents.wiring import (
    command_lines,
    git_rules,
    guidance,
    handwritten,
    hook_entries,
    personal_files,
    report,
    server_entry,
)
from coldstart.agents.wiring.draft import Draft
from coldstart.agents.wiring.receipt import Receipt
from coldstart.agents.wiring.unwire import remove_wiring
from coldstart.keeper import control
from coldstart.notebook.store import setup
from coldstart.repo.git import GitError
from coldstart.system.command import Answer
from coldstart.text.display import one_line

_NOTEBOOK_EVENTS = (PROMPT, STOP, SUBAGENT_STOP)  # enough for recall and capture
_ONE_SYSTEM = "{} will start only on this kind of system. For any system, install with pipx and init again."


class Request(NamedTuple):
    root: str
    private: bool | None  # whether to keep the notebook out of git; None keeps the choice made
    dry_run: bool


def wire_clients(request: Request, hosts: list[Host], with_mcp: bool) -> Answer:
    draft, program = Draft(request.root, Receipt(request.root).wrote), invocation.choose(request.root)
    left = [step for host in hosts for step in _wire(draft, host, program, with_mcp)]
    answer = _carry_out(request, draft, program, left)
    if not request.dry_run and control.ensure_running(request.root):
        answer.text += "\n\nThe index is being built in the background."
    return answer


def _wire(draft: Draft, host: Host, program: Invocation, with_mcp: bool) -> list[str]:
    """Returns what is left to the user."""
    guidance.add(draft, host, guidance.text_for(with_mcp, program))
    left = _add_hooks(draft, host, program, list(host.events)) if host.hooks_file else [host.left_to_user]
    left += [server_entry.update(draft, host, file, program, with_mcp) for file in host.server_files]
    if with_mcp and not host.server_files:
        entry = host.server_entry([*invocation.for_folder(draft.root, "").words, "--root", draft.root])
        left.append(
            f"Add this to its MCP servers: {json.dumps({server_entry.NAME: entry}, ensure_ascii=False)}"
        )
    if host.wraps_hook_command and command_lines.is_for_one_system(program):
        left.append(_ONE_SYSTEM.format(f"The hooks of {host.title}"))
    if with_mcp and host.server_files and program.kind == invocation.VENDORED:
        left.append(_ONE_SYSTEM.format("The MCP server"))
    skipped = guidance.add_commands(draft, host, program)
    return left + [f"{path} is your own, so that command was not written." for path in skipped]


def wire_notebook(request: Request, hosts: list[Host]) -> Answer:
    draft, program = Draft(request.root, Receipt(request.root).wrote), invocation.choose(request.root)
    left = []
    for host in hosts:
        events = [event for event, kind in host.events.items() if kind in _NOTEBOOK_EVENTS]
        left += _add_hooks(draft, host, program, events)
    return _carry_out(request, draft, program, left)


def _add_hooks(draft: Draft, host: Host, program: Invocation, events: list[str]) -> list[str]:
    """Returns what is left to the user."""
    hook_entries.add(draft, host, program, events)
    if not command_lines.names_node_hook(draft.as_found(host.hooks_file)):
        return [host.left_to_user]
    takeover = "The Node tool's hooks were replaced. Run its own `coldstart stop`, or its keeper goes on writing notes."
    return [host.left_to_user, takeover]


def _carry_out(request: Request, draft: Draft, program: Invocation, left: list[str]) -> Answer:
    notebook_plan = setup.plan_init(request.root, request.private)
    git_rules.note_authors(draft, notebook_plan)
    handwritten.write(draft, (part for part, is_ours in draft.wrote.items() if not is_ours))
    shared = [change.path for change in draft.changes()]
    personal_files.add(draft)
    outcomes = report.outcomes(draft, notebook_plan)
    if not request.dry_run:
        _keep_receipt(draft)
        draft.save()
        setup.apply(request.root, notebook_plan)
    left = [*dict.fromkeys(filter(None, left)), *_caveats(request, program), *_unshared(request, shared)]
    left.append("After a first session, `coldstart doctor` shows whether it all works.")
    lines = report.lines(outcomes, request.dry_run) or ["Already wired; nothing changed."]
    lines += ["", "Left to you:", *(f"- {step}" for step in left)]
    return Answer("\n".join(lines), {"files": outcomes, "leftToYou": left, "invocation": program.kind})


def _keep_receipt(draft: Draft) -> None:
    """Try unwiring, before and after, to see what it would get wrong."""
    receipt = Receipt(draft.root)
    before, after = Draft(draft.root, receipt.wrote), draft.copy()
    remove_wiring(before, purge=True)
    remove_wiring(after, purge=True)
    already_wired = {change.path for change in before.changes()}
    for change in draft.changes():
        if change.path not in (*already_wired, handwritten.FILE):
            receipt.note(change, after.read(change.path))
    receipt.wrote = draft.wrote
    receipt.save()


def _caveats(request: Request, program: Invocation) -> list[str]:
    private = setup.is_private(request.root) if request.private is None else request.private
    caveats = [
        setup.privacy_notice(request.root)
        if private
        else "Commit these files to share the wiring, and the notes with `coldstart kb commit`."
    ]
    if program.kind == invocation.ABSOLUTE:
        caveats.append(
            f"This coldstart is not on PATH, so the wiring uses an absolute path ({program.words[-1]}) and works on "
            "this machine only. For teammates, install it or put `coldstart bundle` in the repository, and init again."
        )
    return caveats


def _unshared(request: Request, wiring: list[str]) -> list[str]:
    """Many projects ignore CLAUDE.md or every hidden folder, and `git status` then hides what was written."""
    notebook = [] if setup.is_private(request.root) else [setup.VERSION_FILE]
    try:
        ignored = ignored_by_git(request.root, wiring + notebook)
    except GitError as error:
        return [f"See that git does not ignore these files. It could not be asked: {error.cause}"]
    names = dict.fromkeys("".join(path.partition("/")[:2]) for path in ignored)
    if not names:
        return []
    return [
        f"git ignores what was written to {one_line(', '.join(names))}. To share that, change your ignore rules."
    ]
