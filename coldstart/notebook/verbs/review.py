"""``kb review``: the stale claims, likeliest false first, each with all that it takes to mend it."""

from __future__ import annotations

import shlex
from functools import cached_property
from typing import TYPE_CHECKING

from coldstart.notebook.freshness.base import Base
from coldstart.notebook.freshness.changes import Change, change_under, read_ahead
from coldstart.notebook.freshness.claims import label_of, once_each
from coldstart.notebook.freshness.verdicts import CHANGED, GONE, MISSING, STALE
from coldstart.notebook.read.page_lines import flat
from coldstart.notebook.store import log
from coldstart.notebook.store.note import ANCHOR, FACET, INVARIANT, STEP, STEPS_SLOT
from coldstart.notebook.store.tallies import search_words
from coldstart.notebook.verbs.diff import LINE_WIDTH
from coldstart.system.command import Answer
from coldstart.text.budget import Section, fit, more
from coldstart.text.display import one_line, plural

if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

# How likely a claim is to be false, by what changed. Up to _SAID_WORDS is added when changed lines have its words.
_CERTAIN, _OWN_CODE, _USED_CODE, _WHOLE_FILE, _SAID_WORDS = 9.0, 2.0, 1.0, 0.5, 3.0
_DIFF_LINES = 16  # of one claim
_TEXT_WIDTH = 600


class Item:
    """A stale claim; or with none, a note that is stale as a whole."""

    def __init__(self, notebook: Notebook, note: Note, claim: Claim | None) -> None:
        self._notebook, self.note, self.claim = notebook, note, claim
        self.stale = [c for c in claim.grounds if c.file_state in STALE] if claim else []
        self.text = claim.text if claim else note.text
        self.label = label_of(self.stale) if claim else notebook.label_of(note)

    @cached_property
    def change(self) -> Change:
        changes = [change_under(self._notebook, claim) for claim in self.stale]
        remarks = dict.fromkeys(change.remark for change in changes if change.remark)
        return Change(" ".join(remarks), [line for change in changes for line in change.lines])

    @property
    def is_gone(self) -> bool:
        return any(c.file_state == MISSING or set(c.symbol_states.values()) == {GONE} for c in self.stale)

    @property
    def doubt(self) -> float:
        if not self.claim or self.claim.rivals or self.is_gone:
            return _CERTAIN
        states = {state for claim in self.stale for state in claim.symbol_states.values()}
        causes = [name for claim in self.stale for name in claim.verdict.causes]
        is_direct = states & {CHANGED, GONE} or any(name.isupper() for name in causes)
        removed, added = (
            {*search_words("\n".join(x for x in self.change.lines if x[0] == sign))} for sign in "-+"
        )
        said = set(search_words(self.text))
        touched = 2 * len(said & (removed - added)) + len(
            said & (added - removed).union(search_words(" ".join(causes)))
        )
        return (_OWN_CODE if is_direct else _USED_CODE if causes else _WHOLE_FILE) + _SAID_WORDS * touched / (
            touched + 2
        )

    @property
    def part(self) -> list[str]:
        """What names the claim to ``kb verify`` and ``kb diff``."""
        claim = self.claim
        if (
            claim is None
            or claim.kind == ANCHOR
            or (claim.kind not in (FACET, STEP, INVARIANT) and len(self.stale) > 1)
        ):
            return []
        if claim.kind != INVARIANT and self.stale and self.stale != [claim]:
            return [self.stale[0].path]  # a summary that is stale by another of its files
        return [str(claim.statement.number) if claim.kind == STEP else claim.name]

    @property
    def diff_command(self) -> str:
        return shlex.join(["coldstart", "kb", "diff", self.note.id, *self.part])

    @property
    def command(self) -> tuple[str, str]:
        """When to run it, and the command."""
        claim, note = self.claim, self.note
        if note.rivals and (claim is None or claim.rivals):
            return "to keep this text", _write(note, self._restated())
        if claim is None or claim.rivals or self.is_gone:
            keys = {FACET: claim.name, INVARIANT: claim.text} if claim else {}
            target = (
                {"kind": claim.kind, "key": keys[claim.kind]}
                if claim and claim.kind in keys
                else {"kind": "note"}
            )
            return "unless you write it anew", _write(note, {"op": "retract", "target": target})
        return "if it holds", shlex.join(["coldstart", "kb", "verify", note.id, *self.part])

    def _restated(self) -> dict[str, object]:
        claim, note = self.claim, self.note
        if claim and claim.kind == FACET:
            return {"facets": [{"symbol": claim.name, "detail": claim.text}]}
        steps = {"steps": note.steps} if STEPS_SLOT in note.rivals else {}
        text = claim.text if claim and claim.kind != STEP else note.text
        return {**steps, **({"body" if note.type == "lesson" else "summary": text} if text else {})}

    def lines(self) -> list[str]:
        remark, changes = self.change
        if len(changes) > _DIFF_LINES:
            changes = [line for line in changes if line[0] != " "]
        name = self.claim.name if self.claim and self.claim.kind != ANCHOR else flat(self.note.title, 80)
        lines = [f"{self.note.id} {name} {self.label}", "  " + flat(self.text, _TEXT_WIDTH)]
        lines += ["  " + line[:LINE_WIDTH] for line in filter(None, [remark, *changes[:_DIFF_LINES]])]
        lines += more(len(changes) - _DIFF_LINES, self.diff_command)
        return list(map(one_line, [*lines, "  {}: {}".format(*self.command)]))

    def as_json(self) -> dict[str, object]:
        own = (
            self.claim.as_json()
            if self.claim
            else {"text": self.text, "state": self._notebook.state_of(self.note)}
        )
        mending = {
            "remark": self.change.remark,
            "diff": "\n".join(self.change.lines),
            "command": self.command[1],
        }
        return {"id": self.note.id, **own, "label": self.label, **mending}


def stale_items(notebook: Notebook, base: Base | None = None) -> list[Item]:
    """Likeliest false first."""
    notes = [note for note in notebook.notes() if note.is_active]
    notebook.check_absences(notes)
    items = [item for note in notes for item in _items(notebook, note, base)]
    read_ahead(notebook, [claim for item in items for claim in item.stale])
    return sorted(items, key=lambda item: -item.doubt)


def review(notebook: Notebook, revision: str, most: int) -> Answer:
    base = Base(notebook.root, revision) if revision else None
    items = stale_items(notebook, base)
    since = f" that became so since {one_line(revision)}" if base else ""
    if not items:
        return Answer(f"No stale claim{since}.", {"claims": []}, warnings=notebook.damage_notice())

    def rest(shown: int) -> list[str]:
        return more(len(items) - shown, f"run this again after mending these, or --max {len(items)}", "")

    title = (
        f"{plural(len(items), 'stale claim')}{since}, likeliest false first. Reword a false one with "
        "`coldstart kb write`, giving its id. `kb verify` takes several ids."
    )
    lines = fit([Section(title, len(items), lambda number: items[number].lines(), rest=rest)], most)
    return Answer(
        "\n".join(lines), {"claims": [item.as_json() for item in items]}, 0, notebook.damage_notice()
    )


def _items(notebook: Notebook, note: Note, base: Base | None) -> list[Item]:
    claims, absence = notebook.claims_of(note), notebook.absence(note)
    items, covered = [], set()
    for claim in once_each(claims):
        # A flow's text rests on its steps, which speak for themselves.
        if claim not in covered and (claim.file_state in STALE or not (note.steps and claim.kind == ANCHOR)):
            item = Item(notebook, note, claim)
            covered.update(claim.grounds)
            if item.stale and not (base and all(map(base.had_as_stale, item.stale))):
                items.append(item)
    matches = absence.matches if absence else []
    if base and not set(matches) <= set(base.commit.changed_since):
        matches = []
    return items + ([Item(notebook, note, None)] if matches or (note.rivals and not claims) else [])


def _write(note: Note, fields: dict[str, object]) -> str:
    return shlex.join(["coldstart", "kb", "write", log.encode({"id": note.id, **fields}).decode()])
