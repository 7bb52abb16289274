"""Claims: statements, each judged against its file as that was when the statement was verified."""

from __future__ import annotations

from coldstart.notebook.store.note import ANCHOR, STEP, SUMMARY
from coldstart.text.display import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note, Statement

FRESH, MOVED, UNVERIFIED, CHANGED, MISSING = "fresh", "moved", "unverified", "changed", "missing"
STALE = (CHANGED, MISSING)
_WORDING = {
    FRESH: "fresh", MOVED: "moved", UNVERIFIED: "never verified", CHANGED: "evidence changed",
    MISSING: "anchor missing",
}  # fmt: skip
_FROM_BEST_TO_WORST = list(_WORDING)
_NAMES_SHOWN = 4


class Claim:
    """Files are read when ``state`` or ``label`` is first asked for, and Markdown is written for ``page``."""

    def __init__(self, notebook: Notebook, note: Note, statement: Statement) -> None:
        self._notebook = notebook
        self._file_state = ""
        self._symbol_states: dict[str, str] | None = None
        self._grounds: list[Claim] | None = None
        self.note = note
        self.statement = statement
        self.stamp = note.stamp_of(statement)
        self.id = note.id
        self.type = note.type  # file, flow or lesson
        self.title = note.title
        self.kind = statement.kind  # summary, facet, behavior, step or anchor
        self.symbols = statement.symbols
        self.text = statement.text  # may have several lines
        self.path = notebook.current_path(statement.path)

    @property
    def moved_from(self) -> str:
        return self.statement.path if self.statement.path != self.path else ""

    @property
    def page(self) -> str:
        return self._notebook.page_of(self.note)

    @property
    def name(self) -> str:
        """What to call the claim among those of its note."""
        if self.kind == "facet":
            return self.symbols[0]
        return f"step {self.statement.step}" if self.kind == "step" else self.kind

    @property
    def file_state(self) -> str:
        """The state as far as the claim's own file goes."""
        if not self._file_state:
            now = self._notebook.evidence(self.path)
            if now is None:
                self._file_state = MISSING
            elif self.stamp is None:
                self._file_state = UNVERIFIED
            elif not now.matches(self.stamp):
                self._file_state = CHANGED
            else:
                self._file_state = MOVED if self.moved_from else FRESH
        return self._file_state

    @property
    def grounds(self) -> list[Claim]:
        """The claims whose files this one's text rests on: for a note's own text, those on every anchor."""
        if self.kind not in (SUMMARY, ANCHOR) or len(self.note.paths) == 1:
            return [self]
        if self._grounds is None:
            self._grounds = [
                c for c in self._notebook.claims_of(self.note) if c.kind in (SUMMARY, ANCHOR, STEP)
            ]
        return self._grounds

    @property
    def state(self) -> str:
        """The worst among its grounds. An absence lesson is also as stale as its search."""
        return state_of(self.grounds, self._notebook.absence(self.note))

    @property
    def is_stale(self) -> bool:
        return self.state in STALE

    @property
    def symbol_states(self) -> dict[str, str]:
        """In a changed file of a parsed language: symbol -> unchanged, changed, gone or unknown."""
        if self._symbol_states is None:
            self._symbol_states = {}
            now = self._notebook.evidence(self.path)
            if self.file_state == CHANGED and self.symbols and self.stamp and now:
                from coldstart.notebook.freshness.symbol_drift import symbol_states

                self._symbol_states = symbol_states(self._notebook.root, self.statement, self.stamp, now)
        return self._symbol_states

    @property
    def label(self) -> str:
        return label_of(self.grounds, self._notebook.absence(self.note))

    @property
    def mark(self) -> str:
        """The label without its paths, for a line below a heading that has them."""
        if self.kind == SUMMARY and any(c.file_state != FRESH for c in self.grounds if c.path != self.path):
            return self.label
        verdicts = set(self.symbol_states.values())
        remarks = _symbol_remarks([self]) if len(verdicts) > 1 else [f"symbol {one}" for one in verdicts]
        return f"[{_WORDING[self.file_state]}] {'; '.join(remarks)}".rstrip()

    def as_json(self, under_note: bool = False) -> dict[str, Any]:
        """``under_note``: the note's own verdict is shown too, so an anchor speaks for its file alone."""
        grounds = [self] if under_note and self.kind == ANCHOR else self.grounds
        absence = self._notebook.absence(self.note)
        always = {"kind": self.kind, "path": self.path, "symbols": self.symbols, "text": self.text}
        verdict = {"state": state_of(grounds, absence), "label": label_of(grounds, absence)}
        stamp = self.stamp or {}
        if_any = {
            "step": self.statement.step, "symbolStates": self.symbol_states, "movedFrom": self.moved_from,
            "verifiedAt": stamp.get("ts"), "head": stamp.get("head"),
            "fileState": self.file_state if self.file_state != verdict["state"] else "",
        }  # fmt: skip
        return {**always, **verdict, **{key: value for key, value in if_any.items() if value}}


class Absence:
    """The result of an absence lesson's search."""

    __slots__ = ("matches", "searched", "unsearched")

    def __init__(self, matches: list[str], searched: int, unsearched: list[str]) -> None:
        self.matches = matches
        self.searched = searched  # files
        self.unsearched = unsearched  # files in scope that may be text, but are too large or unreadable

    @property
    def state(self) -> str:
        return CHANGED if self.matches else FRESH if self.searched and not self.unsearched else UNVERIFIED

    @property
    def label(self) -> str:
        if self.matches:
            return f"[absence STALE: now in {listed(self.matches, 3)}]"
        if self.unsearched:
            return f"[absence not re-verified: could not search {listed(self.unsearched, 3)}]"
        return "[absence holds]" if self.searched else "[absence not re-verified: its scope covers no file]"


def worst(states: list[str]) -> str:
    return max(states, key=_FROM_BEST_TO_WORST.index, default=UNVERIFIED)


def state_of(claims: list[Claim], absence: Absence | None) -> str:
    return worst([claim.file_state for claim in claims] + ([absence.state] if absence else []))


def grounds_of(claims: list[Claim]) -> list[Claim]:
    """Some claims of a note, with all that they rest on."""
    shared = next((claim.grounds for claim in claims if claim.kind in (SUMMARY, ANCHOR)), [])
    return list({(claim.statement.path, claim.statement.key): claim for claim in claims + shared}.values())


def label_of(claims: list[Claim], absence: Absence | None = None, with_symbols: bool = True) -> str:
    """One label for some claims of a note. It is ``[fresh]`` only if they all are."""
    by_state: dict[str, list[Claim]] = {}
    for claim in claims:
        by_state.setdefault(claim.file_state, []).append(claim)
    labels = [
        _label(state, by_state[state], with_symbols)
        for state in _FROM_BEST_TO_WORST[:0:-1]
        if state in by_state
    ]
    if absence:
        return " ".join([absence.label, *labels])
    return " ".join(labels) or ("[fresh]" if claims else "[never verified: no anchor]")


def listed(names: list[str], most: int = _NAMES_SHOWN) -> str:
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return one_line(", ".join(names[:most])) + more


def _label(state: str, claims: list[Claim], with_symbols: bool) -> str:
    paths = listed([claim.path for claim in claims])
    if state == MOVED:
        return f"[moved → {paths}] content unchanged"
    former = [claim.moved_from for claim in claims if claim.moved_from]
    remarks = [f"moved from {listed(former)}"] * bool(former) + (
        _symbol_remarks(claims) if with_symbols else []
    )
    return f"[{_WORDING[state]}: {paths}] {'; '.join(remarks)}".rstrip()


def _symbol_remarks(claims: list[Claim]) -> list[str]:
    names: dict[str, list[str]] = {}
    for claim in claims:
        for symbol, verdict in claim.symbol_states.items():
            names.setdefault(verdict, []).append(symbol)
    if list(names) == ["unchanged"] and all(claim.symbol_states for claim in claims):
        return [
            "its symbol is unchanged" if len(set(names["unchanged"])) == 1 else "its symbols are unchanged"
        ]
    verdicts = [verdict for verdict in ("changed", "gone", "unknown", "unchanged") if verdict in names]
    return [f"symbol {verdict}: {listed(names[verdict])}" for verdict in verdicts]
