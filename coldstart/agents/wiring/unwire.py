"""Taking our wiring, and the Node tool's, out of every client's files."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from coldstart.agents.wiring import guidance, hook_entries, personal_files, report, server_entry
from coldstart.agents.wiring.clients import CLIENTS, GUIDANCE_FILE, SLASH_COMMANDS
from coldstart.agents.wiring.draft import Draft, Unsuitable
from coldstart.agents.wiring.receipt import Receipt
from coldstart.keeper import control
from coldstart.notebook.store import layout, setup
from coldstart.system.command import Answer
from coldstart.system.errors import Refusal


def unwire(root: str, purge: bool, dry_run: bool) -> Answer:
    """A file that cannot be edited is reported, and does not keep the others wired."""
    draft, receipt = Draft(root), Receipt(root)
    problems = remove_wiring(draft, purge)
    receipt.restore(draft)
    notebook_plan = setup.plan_purge(root) if purge else {}
    outcomes = report.outcomes(draft, notebook_plan)
    lines = report.lines(outcomes, dry_run) or ["Nothing of coldstart's is wired here."] * (not problems)
    if not dry_run:
        if control.stop(root):
            lines.append("Stopped the keeper.")
        draft.save()
        setup.apply(root, notebook_plan)
        receipt.prune_folders([change.path for change in draft.changes() if change.after is None])
        if not problems:
            receipt.discard()
    if not purge and layout.exists(root):
        lines.append(f"The notebook stays in {layout.NOTEBOOK}. `coldstart unwire --purge` deletes it too.")
    return Answer("\n".join(lines), {"files": outcomes, "problems": problems}, int(bool(problems)), problems)


def remove_wiring(draft: Draft, purge: bool) -> list[str]:
    """Returns what stood in the way."""
    problems = []
    for removal in _removals() + [personal_files.remove] * purge:
        try:
            removal(draft)
        except Unsuitable:
            pass
        except Refusal as refusal:
            problems.append(str(refusal))
    return problems


def _removals() -> list[Callable[[Draft], None]]:
    own_files = [GUIDANCE_FILE, guidance.CURSOR_RULES]
    removals: list[Callable[[Draft], None]] = [guidance.remove_import]
    for client in CLIENTS.values():
        own_files += [client.command_file.format(name) for name in SLASH_COMMANDS]
        removals += [partial(hook_entries.remove, client=client), partial(server_entry.remove, client=client)]
    removals += [
        partial(guidance.remove_block, path=p) for p in (guidance.AGENTS_RULES, guidance.AGENTS_OVERRIDE)
    ]
    return removals + [partial(guidance.remove_own_file, path=path) for path in own_files]
