"""Taking what ``init`` wrote, or the Node tool's did, out of every client's files."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial

from coldstart.agents.hooks.observe import memory
from coldstart.agents.hosts import registry
from coldstart.agents.wiring import (
    git_rules,
    guidance,
    handwritten,
    hook_entries,
    personal_files,
    report,
    server_entry,
)
from coldstart.agents.wiring.draft import Draft, Unsuitable
from coldstart.agents.wiring.receipt import Receipt
from coldstart.keeper import control
from coldstart.notebook.store import backup, layout, setup
from coldstart.pages.output import GRAPH_PAGE
from coldstart.system import files, state
from coldstart.system.command import Answer
from coldstart.system.errors import Refusal


def unwire(root: str, purge: bool, dry_run: bool) -> Answer:
    """A file that cannot be edited is reported, and does not keep the others wired."""
    receipt = Receipt(root)
    draft = Draft(root, receipt.wrote)
    problems = remove_wiring(draft, purge)
    receipt.restore(draft)
    lasting = () if purge else git_rules.PARTS  # they stay with the notebook
    if not problems:
        handwritten.write(draft, set(handwritten.read(root)).intersection(lasting))
    notebook_plan = git_rules.spare_handwritten(draft, setup.plan_purge(root)) if purge else {}
    if purge and layout.is_direct(root, GRAPH_PAGE) and os.path.isfile(os.path.join(root, GRAPH_PAGE)):
        notebook_plan[GRAPH_PAGE] = None
    outcomes = report.outcomes(draft, notebook_plan)
    lines = report.lines(outcomes, dry_run)
    if not lines and not problems:
        lines.append("Nothing of coldstart's is wired here.")
    if purge:
        lines += filter(None, [backup.keep_before_purge(root, dry_run)])
    if not dry_run:
        if control.stop(root):
            lines.append("Stopped the keeper.")
        draft.save()
        setup.apply(root, notebook_plan)
        receipt.prune_folders([change.path for change in draft.changes() if change.after is None])
        if purge:
            _delete_caches(root)
        if not problems:
            receipt.discard(but_for=lasting)
    if not purge and layout.exists(root):
        lines.append(f"The notebook stays in {layout.NOTEBOOK}. `coldstart unwire --purge` deletes it too.")
    return Answer("\n".join(lines), {"files": outcomes, "problems": problems}, 1 if problems else 0, problems)


def remove_wiring(draft: Draft, purge: bool) -> list[str]:
    """Returns what stood in the way."""
    problems = []
    for removal in _removals(draft, purge):
        try:
            removal()
        except Unsuitable:
            pass
        except Refusal as refusal:
            problems.append(str(refusal))
    return list(dict.fromkeys(problems))  # hosts share files


def _removals(draft: Draft, purge: bool) -> Iterator[Callable[[], None]]:
    for host in registry.everyone():
        for rules in host.rules_files:
            yield partial(guidance.remove_from_rules, draft, host, rules)
        for file in host.server_files:
            yield partial(server_entry.remove, draft, file)
        if host.hooks_file:
            yield partial(hook_entries.remove, draft, host)
        for path in filter(None, [host.guidance_file, *guidance.command_files(host).values()]):
            yield partial(guidance.remove_own_file, draft, path)
    if purge:
        yield partial(personal_files.remove, draft)


def _delete_caches(root: str) -> None:
    """All that the state folder has of this tree's text: its indexes, notes, sessions and keeper's log."""
    for folder in state.readable(state.tree_name(root), root):
        if os.path.isdir(folder):
            shutil.rmtree(folder)
    memory.forget_sessions(root)
    files.remove(control.log_file(root))
