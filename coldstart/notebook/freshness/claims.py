"""Claims: statements, each judged against what it rested on when it was verified."""

from __future__ import annotations

from coldstart.notebook.freshness.verdicts import (
    CHANGED,
    CONFLICT,
    FRESH,
    GONE,
    MISSING,
    MOVED,
    STALE,
    UNCHANGED,
    UNKNOWN,
    UNVERIFIED,
    USABLE,
    Verdict,
)
from coldstart.notebook.store.markdown import page_of
from coldstart.notebook.store.note import ANCHOR, FACET, INVARIANT, STEP, SUMMARY
from coldstart.text.budget import joined
from coldstart.text.display import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.absence import Absence
    from coldstart.notebook.freshness.worktree import Worktree
    from coldstart.notebook.store.note import Note, Stamp, Statement

_WORDING = {
    FRESH: "fresh", USABLE: "usable", MOVED: "moved", UNVERIFIED: "never verified", CHANGED: "evidence changed",
    MISSING: "anchor missing", CONFLICT: "in conflict",
}  # fmt: skip
_FROM_BEST_TO_WORST = list(_WORDING)
_NAMES_SHOWN = 4
_RIVAL_WIDTH = 200


class Claim:
    """Files are read when a state or a label is first asked for, and Markdown is written for ``page``."""

    def __init__(self, tree: Worktree, note: Note, statement: Statement, siblings: list[Claim]) -> None:
        self._tree = tree
        self._siblings = siblings  # all the claims of its note
        self._verdict: Verdict | None = None
        self.note = note
        self.statement = statement
        self.stamp = note.stamp_of(statement)
        self.id = note.id
        self.type = note.type  # file, flow or lesson
        self.title = note.title
        self.kind = statement.kind  # summary, facet, behavior, step, invariant or anchor
        self.symbols = statement.symbols
        self.text = statement.text  # may have several lines
        self.path = tree.current_path(statement.path)

    @property
    def moved_from(self) -> str:
        return self.statement.path if self.statement.path != self.path else ""

    @property
    def page(self) -> str:
        return page_of(self._tree.root, self.note)

    @property
    def name(self) -> str:
        """What to call the claim among those of its note."""
        if self.kind == FACET:
            return self.symbols[0]
        return f"{self.kind} {self.statement.number}" if self.statement.number else self.kind

    @property
    def verdict(self) -> Verdict:
        """On its own file and on what its symbols there use."""
        if self._verdict is None:
            is_there = self._tree.evidence(self.path) is not None
            if not is_there and self._tree.is_left_out(self.path):
                self._verdict = Verdict(UNVERIFIED)
            elif self.stamp is None or not (is_there or self.symbols):
                self._verdict = Verdict(UNVERIFIED if is_there else MISSING)
            else:
                self._verdict = self._tree.verdict(self.statement, self.stamp)
        return self._verdict

    @property
    def rivals(self) -> list[str]:
        """What another writer put in this claim's place, without having seen it."""
        return self.note.rivals_of(self.statement) + self._tree.clashes(self.note, self.statement)

    @property
    def file_state(self) -> str:
        """The state as far as the claim's own file goes."""
        if self.rivals:
            return CONFLICT
        return MOVED if self.verdict.state == FRESH and self.moved_from else self.verdict.state

    @property
    def has_lost_a_symbol(self) -> bool:
        """A quick test, for which nothing is compared."""
        now = self._tree.evidence(self.path)
        if now is None or self.stamp is None or now.matches(self.stamp):
            return now is None
        return not all(map(now.definitions_of, self.symbols))

    @property
    def names(self) -> list[str]:
        """Its symbols, and what those that were renamed are called now."""
        return self.symbols + [name for _, name in self.verdict.homes.values()]

    @property
    def places(self) -> list[str]:
        """Its file's names, and the files to which its symbols have moved."""
        return [self.path, self.statement.path, *(path for path, _ in self.verdict.homes.values())]

    @property
    def grounds(self) -> list[Claim]:
        """The claims whose files this one's text rests on: for a note's own text, those on every anchor."""
        if self.kind == INVARIANT:
            return [c for c in self._siblings if c.kind == INVARIANT and c.text == self.text]
        if self.kind not in (SUMMARY, ANCHOR) or len(self.note.paths) == 1:
            return [self]
        return [c for c in self._siblings if c.kind in (SUMMARY, ANCHOR, STEP)]

    @property
    def state(self) -> str:
        """The worst among its grounds. An absence lesson is also as stale as its search."""
        return state_of(self.grounds, self._tree.absence(self.note))

    @property
    def is_stale(self) -> bool:
        return self.state in STALE

    @property
    def symbol_states(self) -> dict[str, str]:
        """Unless the claim is fresh, in a parsed language: symbol -> unchanged, moved, changed, gone or unknown."""
        return self.verdict.symbols

    @property
    def changed_files(self) -> list[str]:
        """Those that make it stale: of its own symbols, and of what they use."""
        verdict = self.verdict
        own = [
            verdict.homes.get(s, [self.path])[0] for s, state in verdict.symbols.items() if state != UNCHANGED
        ]
        used = [[path] if path else self._edited_files() for path in verdict.causes.values()]
        return [*own, *(path for paths in used for path in paths)] or [self.path]

    def _edited_files(self) -> list[str]:
        """Of its own and those that it reached, the ones that differ: a name that is gone was in one of them."""
        stamps: dict[str, Stamp] = {self.path: self.stamp} if self.stamp else {}
        for basis in (self.stamp or {}).get("basis", {}).values():
            stamps.update({path: {"hash": digest} for path, digest in basis["files"].items()})
        versions = ((path, self._tree.evidence(path)) for path in stamps)
        return [path for path, now in versions if now is None or not now.matches(stamps[path])]

    @property
    def reached_files(self) -> list[str]:
        """The other files that its symbols used when it was stamped."""
        return [path for basis in (self.stamp or {}).get("basis", {}).values() for path in basis["files"]]

    @property
    def label(self) -> str:
        grounds = (
            [self, *(claim for claim in self.grounds if claim is not self)] if self.rivals else self.grounds
        )
        return label_of(grounds, self._tree.absence(self.note))

    @property
    def mark(self) -> str:
        """The label without its paths and rivals, for a line below a heading that has them."""
        if any(c.file_state != FRESH for c in self.grounds if c.path != self.path and self.kind != ANCHOR):
            return label_of(self.grounds, with_rivals=False)
        remarks = _remarks([self]) if self.file_state != USABLE else []
        return f"[{_WORDING[self.file_state]}] {'; '.join(remarks)}".rstrip()

    def as_json(self, under_note: bool = False) -> dict[str, object]:
        """``under_note``: the note's own verdict is shown too, so an anchor speaks for its file alone."""
        grounds = [self] if under_note and self.kind == ANCHOR else self.grounds
        absence = self._tree.absence(self.note)
        always = {"kind": self.kind, "path": self.path, "symbols": self.symbols, "text": self.text}
        verdict = {"state": state_of(grounds, absence), "label": label_of(grounds, absence)}
        stamp = self.stamp or {}
        if_any = {
            "step" if self.kind == STEP else "number": self.statement.number, "symbolStates": self.symbol_states,
            "movedFrom": self.moved_from, "verifiedAt": stamp.get("ts"), "head": stamp.get("head"),
            "fileState": self.file_state if self.file_state != verdict["state"] else "",
            "changedUses": [{"name": name, "path": path} for name, path in self.verdict.causes.items()],
            "movedSymbols": {s: {"path": path, "name": name} for s, (path, name) in self.verdict.homes.items()},
            "rivals": self.rivals,
        }  # fmt: skip
        return {**always, **verdict, **{key: value for key, value in if_any.items() if value}}


def claims_of(tree: Worktree, note: Note) -> list[Claim]:
    claims: list[Claim] = []
    claims += [Claim(tree, note, statement, claims) for statement in note.statements()]
    return claims


def once_each(claims: list[Claim]) -> list[Claim]:
    """An invariant is a claim on every file of its note; a list of what the note says has it once."""
    distinct: dict[object, Claim] = {}
    for claim in claims:
        distinct.setdefault((claim.id, claim.text) if claim.kind == INVARIANT else claim, claim)
    return list(distinct.values())


def worst(states: list[str]) -> str:
    return max(states, key=_FROM_BEST_TO_WORST.index, default=UNVERIFIED)


def state_of(claims: list[Claim], absence: Absence | None) -> str:
    return worst([claim.file_state for claim in claims] + ([absence.state] if absence else []))


def grounds_of(claims: list[Claim]) -> list[Claim]:
    """Some claims of a note, with all that they rest on."""
    return list(dict.fromkeys(claims + [ground for claim in claims for ground in claim.grounds]))


def label_of(
    claims: list[Claim], absence: Absence | None = None, with_symbols: bool = True, with_rivals: bool = True
) -> str:
    """One label for some claims of a note. It is ``[fresh]`` only if they all are."""
    by_state: dict[str, list[Claim]] = {}
    for claim in claims:
        by_state.setdefault(claim.file_state, []).append(claim)
    if not by_state.keys().isdisjoint(STALE):
        by_state.pop(USABLE, None)  # it would read as leave to use the whole
    labels = [
        _label(state, by_state[state], with_rivals if state == CONFLICT else with_symbols)
        for state in _FROM_BEST_TO_WORST[:0:-1]
        if state in by_state
    ]
    if absence:
        return " ".join([absence.label, *labels])
    return " ".join(labels) or ("[fresh]" if claims else "[never verified: no anchor]")


def conflict_label(rivals: list[str]) -> str:
    texts = [f'"{clip(" ".join(text.split()), _RIVAL_WIDTH)}"' for text in rivals]
    return f"[{_WORDING[CONFLICT]}]" + (f" with {listed(texts)}" if texts else "")


def listed(names: list[str], most: int = _NAMES_SHOWN) -> str:
    return one_line(joined(list(dict.fromkeys(names)), most))


def _label(state: str, claims: list[Claim], in_detail: bool) -> str:
    if state == CONFLICT:
        return conflict_label(
            [text for c in claims for text in c.rivals if text != claims[0].text and in_detail]
        )
    former = [claim.moved_from for claim in claims if claim.moved_from]
    homes = [path for claim in claims for path, _ in claim.verdict.homes.values()]
    if state == MOVED:
        remarks = _remarks(claims) if homes else ["content unchanged"]
        return f"[moved → {listed(homes or [claim.path for claim in claims])}] {'; '.join(remarks)}"
    remarks = [f"moved from {listed(former)}"] if former else []
    paths = listed([path for claim in claims for path in claim.changed_files])
    if state == USABLE:
        return f"[usable: {paths} changed, but not what this rests on] {''.join(remarks)}".rstrip()
    remarks += _remarks(claims) if in_detail else []
    return f"[{_WORDING[state]}: {paths}] {'; '.join(remarks)}".rstrip()


def _remarks(claims: list[Claim]) -> list[str]:
    names: dict[str, list[str]] = {}
    for claim in claims:
        for symbol, state in claim.symbol_states.items():
            names.setdefault(state, []).append(symbol)
    remarks = [
        f"symbol {state}: {listed(names[state])}" for state in (CHANGED, GONE, UNKNOWN) if state in names
    ]
    causes = [
        name + ("" if path == claim.path else f" ({path or 'gone'})")
        for claim in claims
        for name, path in claim.verdict.causes.items()
    ]
    remarks += [f"uses changed: {listed(causes)}"] if causes else []
    moves = [
        f"{symbol} is now {name if name != symbol else ''}{'' if path == claim.path else ' in ' + path}".replace(
            "  ", " "
        )
        for claim in claims
        for symbol, (path, name) in claim.verdict.homes.items()
    ]
    remarks += [listed(moves)] if moves else []
    if not remarks and names and all(claim.symbol_states for claim in claims):
        return ["its symbol is unchanged" if len(set(names[UNCHANGED])) == 1 else "its symbols are unchanged"]
    return remarks
