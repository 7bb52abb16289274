"""Saying, once, which claims an edit has made stale. One that was stale before is not this agent's doing."""

from __future__ import annotations

from coldstart.agents.activity.event import EDIT, Event
from coldstart.agents.hooks.observe.memory import Memory
from coldstart.notebook.freshness.claims import label_of
from coldstart.notebook.freshness.verdicts import CHANGED, STALE
from coldstart.notebook.read.notebook import Notebook
from coldstart.notebook.read.opening import open_notebook
from coldstart.repo import git
from coldstart.repo.root import relative_path
from coldstart.text.budget import more
from coldstart.text.display import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.agents.activity.event import Action
    from coldstart.notebook.freshness.claims import Claim

_MOST_NAMED = 5
_LINE_CHARS = 260


def notice(root: str, edited: list[str], event: Event, memory: Memory) -> str:
    notebook = open_notebook(root)
    actions = {relative_path(root, action.subject): action for action in event.actions if action.kind == EDIT}
    by_note: dict[str, list[Claim]] = {}
    for path in edited:
        for claim in blame(notebook, path, memory, actions.get(path)) if notebook else ():
            by_note.setdefault(claim.id, []).append(claim)
    if not by_note:
        return ""
    from coldstart.agents import invocation, wording

    lines = [clip(one_line(f"- {note} {label_of(claims)}"), _LINE_CHARS) for note, claims in by_note.items()]
    lines[_MOST_NAMED:] = more(len(lines) - _MOST_NAMED, "kb review", "- ")
    return wording.load(
        "stale.md", NOTES="\n".join(lines), CLI=invocation.for_folder(root, event.folder).typed()
    )


def made_stale(notebook: Notebook, path: str, memory: Memory) -> list[Claim]:
    """The claims that this session's edits to the file left stale."""
    blame(notebook, path, memory, None)  # for an edit that only the transcript told of
    return [claim for claim in _stale_through(notebook, path) if memory.stale_claims.get(_key(claim))]


def blame(notebook: Notebook, path: str, memory: Memory, edit: Action | None) -> list[Claim]:
    """Settle whose doing each claim is that was not seen stale before, and return those of this edit."""
    unseen = [claim for claim in _stale_through(notebook, path) if _key(claim) not in memory.stale_claims]
    earlier = _stale_before(notebook, path, unseen, edit) if unseen else []
    memory.stale_claims.update({_key(claim): claim not in earlier for claim in unseen})
    return [claim for claim in unseen if claim not in earlier]


def _stale_through(notebook: Notebook, path: str) -> list[Claim]:
    claims = notebook.claims_resting_on(path)
    return [claim for claim in claims if claim.verdict.state == CHANGED]


def _stale_before(notebook: Notebook, path: str, claims: list[Claim], edit: Action | None) -> list[Claim]:
    """Going by the file with the edit undone, or where the client does not say what that was, by HEAD."""
    from coldstart.notebook.freshness.base import Base, Rewound
    from coldstart.notebook.freshness.judge import Judge

    now = notebook.evidence(path)
    text = edit.undone(now.text) if edit and now and now.is_legible else None
    if text is not None:
        judge = Judge(Rewound(notebook, path, text))
        return [c for c in claims if c.stamp and judge.verdict(c.statement, c.stamp, c.path).state in STALE]
    elsewhere = [claim for claim in claims if path not in claim.changed_files]
    try:
        has_head = git.is_usable(notebook.root) and git.commit_of(notebook.root)
        return elsewhere + (
            list(filter(Base(notebook.root, "HEAD").had_as_stale, claims)) if has_head else []
        )
    except git.GitError:
        return elsewhere


def _key(claim: Claim) -> str:
    """Once written or verified anew, a claim can go stale anew."""
    return f"{claim.id} {claim.statement.key} {(claim.stamp or {}).get('ts')} {claim.statement.path}"
