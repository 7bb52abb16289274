"""Wiring one client into a repository, and setting its notebook up."""

from __future__ import annotations

import json
from typing import NamedTuple

from coldstart.agents import invocation
from coldstart.agents.ignored import ignored_by_git
from coldstart.agents.invocation import Invocation
from coldstart.agents.wiring import (
    command_lines,
    guidance,
    hook_entries,
    personal_files,
    report,
    server_entry,
)
from coldstart.agents.wiring.clients import GUIDANCE_FILE, Client
from coldstart.agents.wiring.draft import Draft
from coldstart.agents.wiring.receipt import Receipt
from coldstart.agents.wiring.unwire import remove_wiring
from coldstart.keeper import control
from coldstart.notebook.store import setup
from coldstart.system.command import Answer
from coldstart.text.display import one_line


class Request(NamedTuple):
    root: str
    private: bool | None  # whether to keep the notebook out of git; None keeps the choice made
    dry_run: bool


def wire_client(request: Request, client: Client | None, with_mcp: bool) -> Answer:
    """``client`` is None for one that we do not know."""
    draft, program = Draft(request.root), invocation.choose(request.root)
    guidance.add(draft, client, guidance.text_for(with_mcp, program))
    if client is None:
        left = _instructions_for_other(request.root, program, with_mcp)
    else:
        left = _add_hooks(draft, client, program, client.other_events)
        if with_mcp or server_entry.starts_node_tool(draft, client):
            server_entry.add(draft, client, program)
            left.append(client.left_for_mcp)
        elif server_entry.arguments_of(draft, client) is not None:
            left.append(f"The coldstart server in {client.mcp_file} stays. Delete it to use the shell alone.")
        skipped = guidance.add_commands(draft, client, program)
        left += [f"{path} is your own, so that command was not written." for path in skipped]
    answer = _carry_out(request, draft, program, left)
    if not request.dry_run and control.ensure_running(request.root):
        answer.text += "\n\nThe index is being built in the background."
    return answer


def wire_notebook(request: Request, clients: list[Client]) -> Answer:
    draft, program = Draft(request.root), invocation.choose(request.root)
    left = [step for client in clients for step in _add_hooks(draft, client, program, {})]
    return _carry_out(request, draft, program, left)


def _add_hooks(draft: Draft, client: Client, program: Invocation, more_events: dict[str, str]) -> list[str]:
    """The notebook's hooks and these others. Returns what is left to the user."""
    replaces_node_tool = command_lines.names_node_hook(draft.read(client.hooks_file) or "")
    events = {**more_events, **dict.fromkeys(client.notebook_events, "")}
    hook_entries.add(draft, client, command_lines.hook(program, client), events)
    takeover = "The Node tool's hooks were replaced. Run its own `coldstart stop`, or its keeper goes on writing notes."
    return [client.left_to_user] + [takeover] * replaces_node_tool


def _instructions_for_other(root: str, program: Invocation, with_mcp: bool) -> list[str]:
    left = [f"Add {GUIDANCE_FILE} to your client's rules, by reference or by pasting it."]
    if with_mcp:
        command, *arguments = invocation.for_folder(root, "").words
        entry = {"coldstart": {"command": command, "args": [*arguments, "--root", root]}}
        left.append(f"Add this to its MCP servers: {json.dumps(entry, ensure_ascii=False)}")
    return left


def _carry_out(request: Request, draft: Draft, program: Invocation, left: list[str]) -> Answer:
    notebook_plan = setup.plan_init(request.root, request.private)
    shared = [change.path for change in draft.changes()]
    personal_files.add(draft)
    outcomes = report.outcomes(draft, notebook_plan)
    if not request.dry_run:
        _keep_receipt(draft)
        draft.save()
        setup.apply(request.root, notebook_plan)
    left = [*left, *_caveats(request, program), *_unshared(request, shared)]
    lines = report.lines(outcomes, request.dry_run) or ["Already wired; nothing changed."]
    lines += ["", "Left to you:", *(f"- {step}" for step in left)]
    return Answer("\n".join(lines), {"files": outcomes, "leftToYou": left, "invocation": program.kind})


def _keep_receipt(draft: Draft) -> None:
    """Try unwiring, before and after, to see what it would get wrong."""
    before, after, receipt = Draft(draft.root), draft.copy(), Receipt(draft.root)
    remove_wiring(before, purge=True)
    remove_wiring(after, purge=True)
    already_wired = {change.path for change in before.changes()}
    for change in draft.changes():
        if change.path not in already_wired:
            receipt.note(change, after.read(change.path))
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
    ignored = ignored_by_git(request.root, wiring + notebook)
    names = dict.fromkeys("".join(path.partition("/")[:2]) for path in ignored)
    if not names:
        return []
    return [
        f"git ignores what was written to {one_line(', '.join(names))}. To share that, change your ignore rules."
    ]
