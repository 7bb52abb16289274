"""Recording where the symbols of some claims have moved, and what they are called now."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coldstart.notebook.store.note import ANCHOR, FACET, STEP, SUMMARY, Statement
from coldstart.notebook.write.draft import Draft, open_file_draft

if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.store.note import Entry
    from coldstart.notebook.write.session import Session


class Relocation:
    """Changes ``draft``. ``read`` then has the path and key of each claim as it now stands there."""

    def __init__(self, session: Session, draft: Draft, claims: list[Claim]) -> None:
        self._session, self._draft = session, draft
        self._others: dict[str, Draft] = {}  # the notes of the files that take a facet or a summary
        self.read = {(path, claim.statement.key) for claim in claims for path in claim.places}
        moved = [claim for claim in claims if claim.verdict.homes]
        self._move_steps({claim.statement.number: claim for claim in moved if claim.kind == STEP})
        for claim in moved:
            if claim.kind == FACET:
                self._move_facet(claim)
            elif claim.kind in (SUMMARY, ANCHOR):
                self._move_anchor(claim)

    def save(self) -> None:
        """The other notes first: a writer that is killed between the two then leaves a claim twice, not never."""
        for draft in [*self._others.values(), self._draft]:
            if draft.note.type == "file" and not draft.note.wordings():
                draft.retract("note")
            else:
                draft.put({}, lambda statement: (statement.path, statement.key) in self.read)
            draft.save()

    def _move_steps(self, moved: dict[int, Claim]) -> None:
        """A step whose symbols have parted becomes one for each file."""
        steps: list[Entry] = []
        for number, step in enumerate(self._draft.note.steps if moved else (), 1):
            homes = _homes(moved[number]) if number in moved else {}
            steps += [{**step, "path": path, "symbols": names} for path, names in homes.items()] or [step]
            self.read.update(
                (path, Statement(STEP, path, names, step["role"]).key) for path, names in homes.items()
            )
        if steps:
            self._draft.restate({"steps": steps})
            for path in sorted({claim.path for claim in moved.values()} - {step["path"] for step in steps}):
                self._draft.retract("anchor", path)

    def _move_facet(self, claim: Claim) -> None:
        [(path, [name])] = _homes(claim).items()
        facet = next(facet for facet in self._draft.note.facets if facet["symbol"] == claim.name)
        target = self._draft if path == claim.path else self._note_of(path)
        facets = [{key: value for key, value in facet.items() if key != "head"} | {"symbol": name}]
        target.add({"character": "hub", "facets": facets, "anchors": [{"path": path}], "overwrites": []})
        self._draft.retract("facet", claim.name)
        self.read.add((path, Statement(FACET, path, [name], claim.text).key))

    def _move_anchor(self, claim: Claim) -> None:
        homes, note = _homes(claim), self._draft.note
        anchors = [{"path": path, "symbols": names} for path, names in homes.items()]
        if claim.kind == SUMMARY and claim.path not in homes:  # it is about what has left, so it goes along
            others = [anchor for anchor in note.anchors if anchor["path"] != claim.path]
            aliases = {"identityAliases": note.aliases, "incidentAliases": note.incident_aliases}
            anchors += [{"path": anchor["path"], "symbols": anchor.get("symbols", [])} for anchor in others]
            target = self._note_of(next(iter(homes)))
            character = target.note.character or "single"
            target.add(
                {
                    "summary": claim.text,
                    "character": character,
                    **aliases,
                    "anchors": anchors,
                    "overwrites": [],
                }
            )
            self._draft.add({"summary": ""})
        else:
            self._draft.retract("anchor", claim.path)
            self._draft.add({"anchors": anchors})
        self.read.update((path, Statement(ANCHOR, path, [], "").key) for path in homes)

    def _note_of(self, path: str) -> Draft:
        if path not in self._others:
            self._others[path] = draft = open_file_draft(self._session, path)
            if not draft.note.is_active:
                draft.start_afresh()
        return self._others[path]


def _homes(claim: Claim) -> dict[str, list[str]]:
    homes: dict[str, list[str]] = {}
    for symbol in claim.symbols:
        path, name = claim.verdict.homes.get(symbol, [claim.path, symbol])
        homes.setdefault(path, []).append(name)
    return homes
