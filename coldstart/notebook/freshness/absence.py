"""Re-running the search behind an absence lesson. Only files that changed since the last run are read."""

from __future__ import annotations

from coldstart.notebook.freshness.claims import Absence
from coldstart.notebook.store import cache, limits
from coldstart.repo import fingerprint
from coldstart.repo.read import Unreadable, is_binary, read_bytes, read_text, to_text
from coldstart.system import state
from coldstart.text.globs import PathFilter
from coldstart.text.marks import BLOCK_END, BLOCK_START
from coldstart.text.terms import squash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.note import Note

# What `init` writes is about this tool, not about the project, and is full of common words.
_WIRING = ("coldstart.md", ".mcp.json", ".claude", ".codex", ".cursor", ".agents")
_SHARED_WITH_WIRING = ("AGENTS.md", "AGENTS.override.md")


def check(root: str, notes: list[Note], paths: list[str]) -> dict[str, Absence]:
    """Id -> result. ``paths`` are the repository's files; each is read once for all the lessons."""
    marks = dict(zip(paths, fingerprint.take(root, paths)))
    searches = [_Search(root, note, marks) for note in notes]
    terms = sorted({term for search in searches if search.unread for term in search.terms})
    unread = {path for search in searches for path in search.unread}
    found = {path: _terms_in(root, path, terms) for path in sorted(unread)}
    return {note.id: search.finish(found) for note, search in zip(notes, searches)}


def _terms_in(root: str, path: str, terms: list[str]) -> set[str] | None:
    """None if the file may hold text that cannot be read."""
    try:
        content = read_bytes(root, path)
    except Unreadable as reason:
        if str(reason) in ("gone", "a link", "not a regular file") or is_binary(root, path):
            return set()
        try:
            content = read_bytes(root, path, limits.SEARCHED_FILE_BYTES)
        except Unreadable:
            return None
    text = to_text(path, content) or ""
    if path in _SHARED_WITH_WIRING:
        before, _, rest = text.partition(BLOCK_START)
        text = before + rest.split(BLOCK_END, 1)[-1]
    text = squash(text)
    return {term for term in terms if squash(term) in text}


class _Search:
    def __init__(self, root: str, note: Note, marks: dict[str, int]) -> None:
        self._root, self._marks = root, marks
        self.terms = [term for term in note.scope.get("terms", []) if squash(term).strip()]
        self._name = f"absence.{state.key_for(note.id)}.json"
        self._paths = _in_scope(note, marks) if self.terms else []
        saved = cache.recall(root, self._name)
        # A fingerprint holds the inode, so it stands for the file as well as for its version.
        self._clean = set(saved["clean"]) if saved.get("terms") == self.terms else set()
        self.unread = [path for path in self._paths if marks[path] not in self._clean]

    def finish(self, found: dict[str, set[str] | None]) -> Absence:
        holding = {path for path in self.unread if (found[path] or set()).intersection(self.terms)}
        unsearched = [path for path in self.unread if found[path] is None]
        doubted = holding.union(unsearched)
        clean = {self._marks[path] for path in self._paths if path not in doubted} - {fingerprint.UNTRUSTED}
        if clean != self._clean:
            cache.remember(self._root, self._name, {"terms": self.terms, "clean": sorted(clean)})
        squashed = [squash(term) for term in self.terms]
        matches = [p for p in self._paths if p in holding or any(term in squash(p) for term in squashed)]
        return Absence(
            [path for path in matches if not self._is_own_spec(path)], len(self._paths), unsearched
        )

    def _is_own_spec(self, path: str) -> bool:
        """The file from which the lesson was written often still lies about, and names every term."""
        text = (read_text(self._root, path) or "") if path.endswith(".json") else ""
        return '"absence"' in text and '"terms"' in text


def _in_scope(note: Note, marks: dict[str, int]) -> list[str]:
    globs = note.scope.get("globs", [])
    named = {name for glob in globs if not glob.startswith("!") for name in glob.split("/")}
    present = [
        path
        for path, mark in marks.items()
        if mark != fingerprint.ABSENT
        and (path.partition("/")[0] not in _WIRING or named.intersection(path.split("/")))
    ]
    if not globs:
        return present
    # As in .gitignore, a pattern with a slash in it starts at the root.
    rooted = ["/" * ("/" in glob.rstrip("/") and glob[0] not in "!/.") + glob for glob in globs if glob]
    return list(filter(PathFilter(rooted).admits, present))
