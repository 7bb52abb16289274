"""Who wrote the notebook's lines in the root's ``.gitattributes`` and ``.gitignore``, which carry no mark."""

from __future__ import annotations

from coldstart.agents.hosts import registry
from coldstart.agents.wiring import hook_entries, personal_files
from coldstart.agents.wiring.draft import Draft
from coldstart.notebook.store import setup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.setup import Plan

_MERGE_RULE, _IGNORE_RULE = f"{setup.ATTRIBUTES} merge=union", f"{setup.IGNORES} .coldstart/"
PARTS = (_MERGE_RULE, _IGNORE_RULE)


def note_authors(draft: Draft, init_plan: Plan) -> None:
    draft.wrote[_MERGE_RULE] = setup.ATTRIBUTES in init_plan or _wrote_merge_rule(draft)
    if setup.IGNORES in init_plan:
        draft.wrote[_IGNORE_RULE] = True


def spare_handwritten(draft: Draft, purge_plan: Plan) -> Plan:
    """Every ``init`` adds the merge rule, but few add the ignore rule, so only a receipt vouches for that."""
    ours = {setup.ATTRIBUTES: _wrote_merge_rule(draft), setup.IGNORES: draft.wrote.get(_IGNORE_RULE, False)}
    return {path: content for path, content in purge_plan.items() if ours.get(path, True)}


def _wrote_merge_rule(draft: Draft) -> bool:
    if _MERGE_RULE in draft.wrote:
        return draft.wrote[_MERGE_RULE]
    hosts = [host for host in registry.everyone() if host.hooks_file]
    return personal_files.were_added(draft) or any(hook_entries.is_wired(draft.root, host) for host in hosts)
