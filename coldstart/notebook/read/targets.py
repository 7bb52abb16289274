"""What a user's word names: a file that has notes, a note, or some claims of one."""

from __future__ import annotations

import os

from coldstart.languages.engine.spelling import dotted
from coldstart.notebook.freshness.claims import listed
from coldstart.notebook.freshness.versions import same_symbol
from coldstart.notebook.store.note import INVARIANT
from coldstart.repo.root import relative_path
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note


def find_path(notebook: Notebook, given: str, symbol: str = "") -> str:
    """A path from the working folder or the root; else the end of a noted path, if need be one with the symbol."""
    root = notebook.root
    spellings = [given, given.replace("\\", "/")]
    paths = [relative_path(root, text, start) for start in (os.getcwd(), root) for text in spellings]
    inside = [path for path in paths if path]
    for path in inside:
        if notebook.notes_on(path) or os.path.isfile(os.path.join(root, path)):
            return path
    ending = "/" + spellings[1].removeprefix("./")
    fitting = sorted(path for path in notebook.noted_paths() if path.endswith(ending))
    if len(fitting) > 1 and symbol:
        fitting = [
            p for p in fitting if any(concerns(c.symbols, symbol) for c in notebook.claims_on(p))
        ] or fitting
    if len(fitting) > 1:
        raise Refusal(f"several noted files end in {given}: {listed(fitting, 10)}. Give one of them.", 2)
    return fitting[0] if fitting else inside[-1] if inside else given


def find_note(notebook: Notebook, given: str) -> Note:
    """An active note, by its id, the path of its page, or the path of its file."""
    if not given:
        raise Refusal(
            "name a note by its id, or a file note by its file. `coldstart kb status` lists stale ones."
        )
    note = notebook.note(given.rpartition("/notes/")[2].removesuffix(".md"))
    if note is None:
        path = find_path(notebook, given)
        note = notebook.file_note(path) or next(
            (c.note for c in notebook.claims_on(path) if c.type == "file" and c.verdict.homes), None
        )
    if note is None:
        raise Refusal(f"there is no note {given}. `coldstart kb search` shows each note's id in its path.", 2)
    if not note.is_active:
        successor = f" by {note.superseded_by}" if note.status == "superseded" else ""
        raise Refusal(f"{note.id} was {note.status}{successor}.", 2)
    return note


def find_claims(notebook: Notebook, note: Note, given: str) -> list[Claim]:
    """All of a note's claims, or those named by a symbol, a path, a step's number or ``summary``."""
    claims = notebook.claims_of(note)
    if not given:
        return claims
    for fits in (
        lambda claim: given in (claim.name, claim.path, claim.kind) or claim.name == f"step {given}",
        lambda claim: claim.kind != INVARIANT and any(same_symbol(name, given) for name in claim.names),
    ):
        chosen = list(filter(fits, claims))
        if chosen:
            return chosen
    names = [name for claim in claims for name in claim.symbols or [claim.path]]
    raise Refusal(f"{note.id} says nothing of {given}. It has: {listed(names, 12) or 'no anchor'}.", 2)


def concerns(symbols: list[str], wanted: str) -> bool:
    """Whether any symbol is the wanted one, a member of it, or the type that it is a member of."""
    name = f".{dotted(wanted)}."
    return any(name in f".{dotted(symbol)}." or f".{dotted(symbol)}." in name for symbol in symbols)
