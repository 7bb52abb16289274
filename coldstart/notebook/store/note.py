"""A note as its log leaves it, and the statements in it that each rest on one file."""

from __future__ import annotations

from zlib import crc32

from coldstart.notebook.store import layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    Entry = dict[str, Any]  # an anchor, facet, step or the like, keyed as in the log

    class Basis(TypedDict):
        """What a symbol rested on."""

        own: str  # the digest of its code
        uses: dict[str, str]  # constant or function -> the digest of its code
        files: dict[str, str]  # the other files that those are in, or are reached through -> their hashes

    class Stamp(TypedDict, total=False):
        """A file when a statement was verified. docs/notebook-format.md specifies the keys."""

        hash: str
        ts: str
        head: str
        lf: str
        by: str
        was: str
        code: str
        basis: dict[str, Basis]
        spans: dict[str, str]

    class Rival(TypedDict):
        text: str
        paths: list[str]  # the files on which only this text rests


ACTIVE, RETRACTED, SUPERSEDED = "active", "retracted", "superseded"
SUMMARY, FACET, BEHAVIOR, STEP, ANCHOR, INVARIANT = (
    "summary",
    "facet",
    "behavior",
    "step",
    "anchor",
    "invariant",
)
# With those of facets, the places in which one wording replaces another.
TEXT_SLOT, STEPS_SLOT = "text", "steps"
ABSENCE = "absence"
LESSON_KINDS = ("trap", "rule", "bug-cause", "rationale", ABSENCE)

# The newest aliases are kept: always the first number, and no more than the others allow.
_FEWEST_ALIASES, _MOST_ALIASES, _MOST_ALIAS_WORDS = 4, 12, 40


def facet_slot(symbol: str) -> str:
    return "facet " + symbol


class Statement:
    """A summary, facet, step or invariant; or an anchor, where a note rests on a file without saying more of it."""

    __slots__ = ("kind", "path", "symbols", "text", "number")

    def __init__(self, kind: str, path: str, symbols: list[str], text: str, number: int = 0) -> None:
        self.kind = kind
        self.path = path
        self.symbols = symbols
        self.text = text
        self.number = number  # of a step or an invariant, from 1

    @property
    def slot(self) -> str:
        """That of a summary or facet, or ""."""
        return (
            facet_slot(self.symbols[0]) if self.kind == FACET else TEXT_SLOT if self.kind == SUMMARY else ""
        )

    @property
    def key(self) -> str:
        """Names the statement within its file by its wording, so that a stamp never vouches for other words."""
        named = self.symbols if self.kind in (FACET, STEP) else []
        wording = "\n".join([self.kind, *named, "" if self.kind == ANCHOR else self.text])
        return f"{crc32(wording.encode(errors='surrogatepass')):08x}"


class Note:
    __slots__ = (
        "id", "type", "status", "updated", "edits", "head", "superseded_by", "title", "summary", "body",
        "character", "kind", "scope", "all_aliases", "incident_aliases", "aliases_verified_at", "anchors",
        "facets", "behaviors", "features", "steps", "invariants", "extra", "stamps", "declared", "outdated",
        "carried", "arrivals", "rivals", "withdrawn", "successors",
    )  # fmt: skip

    def __init__(self, note_id: str, note_type: str) -> None:
        self.id = note_id
        self.type = note_type
        self.status = ACTIVE
        self.updated = self.head = self.superseded_by = ""
        self.edits = self.aliases_verified_at = 0
        self.title = self.summary = self.body = self.character = self.kind = ""
        self.scope: dict[str, list[str]] = {}
        self.all_aliases: list[str] = []  # oldest first; `aliases` are those that count
        self.incident_aliases: list[str] = []
        self.anchors: list[Entry] = []
        self.facets: list[Entry] = []
        self.behaviors: list[Entry] = []
        self.features: list[Entry] = []
        self.steps: list[Entry] = []
        self.invariants: list[str] = []
        self.extra: dict[str, Any] = {}
        self.stamps: dict[str, dict[str, Stamp]] = {}  # path -> statement's key -> stamp
        self.declared: list[str] = []  # names that a file note's file defined, for search
        self.outdated: list[str] = []  # fields last written in an older form
        self.carried: list[str] | None = None  # if superseded for a rename: the keys that its successor took
        self.arrivals: dict[str, list[Stamp]] = {}  # path -> the stamps brought to it from former names
        self.rivals: dict[str, list[Rival]] = {}  # slot -> what writers who did not see its text put there
        self.withdrawn: list[str] = []  # keys of wordings retracted by one who had not seen a rename recorded
        self.successors: list[str] = []  # the notes that took its wordings over a rename

    def row(self) -> list[Any]:
        return [getattr(self, name) for name in self.__slots__]

    @classmethod
    def from_row(cls, row: list[Any]) -> Note:
        note = cls.__new__(cls)
        for name, value in zip(cls.__slots__, row):
            setattr(note, name, value)
        return note

    @property
    def is_active(self) -> bool:
        return self.status == ACTIVE

    @property
    def is_absence(self) -> bool:
        return self.type == "lesson" and self.kind == ABSENCE

    @property
    def text(self) -> str:
        """The summary or the body, whichever this type of note has."""
        return (self.body or self.summary) if self.type == "lesson" else (self.summary or self.body)

    @property
    def gist(self) -> str:
        """The first line of what the note says."""
        said = self.text.strip() or next((s.text.strip() for s in self.statements()), "")
        return said.partition("\n")[0]

    @property
    def aliases(self) -> list[str]:
        kept: list[str] = []
        words = 0
        for alias in reversed(self.all_aliases):
            words += len(alias.split())
            if len(kept) >= _FEWEST_ALIASES and (len(kept) == _MOST_ALIASES or words > _MOST_ALIAS_WORDS):
                break
            kept.append(alias)
        return kept[::-1]

    @property
    def own_anchor(self) -> Entry | None:
        """The anchor at the file that a file note is about."""
        if self.type != "file" or not self.anchors:
            return None
        if len(self.anchors) == 1:
            return self.anchors[0]
        return next((a for a in self.anchors if layout.file_note_id(a["path"]) == self.id), self.anchors[0])

    @property
    def paths(self) -> list[str]:
        """The files that the note rests on."""
        return list(dict.fromkeys(entry["path"] for entry in self.steps + self.anchors))

    def statements(self) -> list[Statement]:
        found = self._file_statements()
        for number, step in enumerate(self.steps, 1):
            found.append(Statement(STEP, step["path"], step.get("symbols", []), step["role"], number))
        covered = {statement.path for statement in found}
        for anchor in self.anchors:
            if anchor["path"] not in covered:
                own = (r["text"] for r in self.rivals.get(TEXT_SLOT, []) if anchor["path"] in r["paths"])
                found.append(
                    Statement(ANCHOR, anchor["path"], anchor.get("symbols", []), next(own, self.text))
                )
        grounds = self.grounds().items() if self.invariants else ()
        for number, text in enumerate(self.invariants, 1):
            found += [Statement(INVARIANT, path, symbols, text, number) for path, symbols in grounds]
        return found

    def grounds(self) -> dict[str, list[str]]:
        """What the note as a whole rests on: path -> symbols, or none for all of the file."""
        stepped = {step["path"] for step in self.steps}
        found: dict[str, list[list[str]]] = {}
        for entry in self.steps + [anchor for anchor in self.anchors if anchor["path"] not in stepped]:
            found.setdefault(entry["path"], []).append(
                [] if self.character == "hub" else entry.get("symbols", [])
            )
        return {
            path: list(dict.fromkeys(name for names in lists for name in names)) if all(lists) else []
            for path, lists in found.items()
        }

    def rivals_of(self, statement: Statement) -> list[str]:
        if not self.rivals or statement.kind in (BEHAVIOR, INVARIANT):
            return []
        slots = [TEXT_SLOT, STEPS_SLOT] if statement.kind == STEP else [statement.slot or TEXT_SLOT]
        texts = [rival["text"] for slot in slots for rival in self.rivals.get(slot, [])]
        return [self.text if text == statement.text else text for text in texts]

    def wordings(self) -> list[Statement]:
        """What a file note says in words of its own: its summary, facets, behaviors and invariants."""
        return self._file_statements() + [Statement(INVARIANT, "", [], text) for text in self.invariants]

    def stamp_of(self, statement: Statement) -> Stamp | None:
        return self.stamps.get(statement.path, {}).get(statement.key)

    def keep_only(self, wordings: list[Statement]) -> None:
        """Drop a file note's other wordings. Further anchors go with the summary, which rests on them."""
        facets = {kept.symbols[0] for kept in wordings if kept.kind == FACET}
        texts = {(kept.kind, kept.text) for kept in wordings}
        if (SUMMARY, self.text) not in texts:
            self.summary = self.body = ""
            self.incident_aliases = []
            self.anchors = [self.own_anchor] if self.own_anchor else []
        self.facets = [facet for facet in self.facets if facet["symbol"] in facets]
        self.behaviors = [behavior for behavior in self.behaviors if (BEHAVIOR, behavior["detail"]) in texts]
        self.invariants = [text for text in self.invariants if (INVARIANT, text) in texts]
        slots = [*map(facet_slot, facets), TEXT_SLOT if self.text else ""]
        self.rivals = {slot: self.rivals[slot] for slot in slots if slot in self.rivals}

    def _file_statements(self) -> list[Statement]:
        anchor = self.own_anchor
        if anchor is None:
            return []
        path = anchor["path"]
        # A hub's anchor lists the symbols of its facets, past ones too; its summary is not about those.
        symbols = [] if self.character == "hub" else anchor.get("symbols", [])
        found = [Statement(SUMMARY, path, symbols, self.text)] if self.text.strip() else []
        found += [Statement(FACET, path, [facet["symbol"]], facet["detail"]) for facet in self.facets]
        return found + [Statement(BEHAVIOR, path, b.get("symbols", []), b["detail"]) for b in self.behaviors]

    def as_json(self) -> dict[str, Any]:
        """The note in the shape that the format defines."""
        always = {
            "id": self.id, "type": self.type, "title": self.title, "status": self.status,
            "updated": self.updated, "edits": self.edits, "identityAliases": self.aliases,
            "incidentAliases": self.incident_aliases, "anchors": self.anchors, "facets": self.facets,
            "behaviors": self.behaviors, "features": self.features, "steps": self.steps,
            "invariants": self.invariants, "extra": self.extra,
        }  # fmt: skip
        once_set = {
            "summary": self.summary, "body": self.body, "character": self.character, "kind": self.kind,
            "scope": self.scope, "head": self.head, "supersededBy": self.superseded_by,
            "aliasesVerifiedAtEdit": self.aliases_verified_at,
            "conflicts": {slot: [rival["text"] for rival in rivals] for slot, rivals in self.rivals.items()},
        }  # fmt: skip
        return {**always, **{key: value for key, value in once_set.items() if value}}
