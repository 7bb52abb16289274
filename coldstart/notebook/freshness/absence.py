"""Re-running the search behind an absence lesson. Only files that changed since the last run are read."""

from __future__ import annotations

from coldstart.notebook.freshness.verdicts import CHANGED, FRESH, UNVERIFIED
from coldstart.notebook.store import cache, limits
from coldstart.repo import encodings, fingerprint
from coldstart.repo.read import GONE, IRREGULAR, LINK, Unreadable, is_binary, read_bytes, read_text
from coldstart.repo.unread import UNDECODABLE, Unread, caveat
from coldstart.system import state
from coldstart.text.budget import joined
from coldstart.text.decode import decode, is_whole
from coldstart.text.display import one_line
from coldstart.text.globs import PathFilter
from coldstart.text.secrets.files import withhold
from coldstart.text.terms import squash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.note import Note


class Absence:
    """The result of an absence lesson's search."""

    __slots__ = ("matches", "searched", "unread")

    def __init__(self, matches: list[str], searched: int, unread: Unread) -> None:
        self.matches = matches
        self.searched = searched  # files
        self.unread = unread  # in its scope

    @property
    def state(self) -> str:
        return CHANGED if self.matches else FRESH if self.searched and not self.unread else UNVERIFIED

    @property
    def label(self) -> str:
        if self.matches:
            return f"[absence STALE: now in {one_line(joined(self.matches, 3))}]"
        if self.unread:
            return f"[absence not re-verified] {caveat(self.unread)[0]}"
        return "[absence holds]" if self.searched else "[absence not re-verified: its scope covers no file]"


class _Reading:
    __slots__ = ("terms", "gap")

    def __init__(self, terms: set[str], gap: str = "") -> None:
        self.terms = terms  # those that the file has
        self.gap = gap  # why it may have others


def check(root: str, notes: list[Note], paths: list[str], unlisted: Unread) -> dict[str, Absence]:
    """Id -> result. ``paths`` are the repository's files; each is read once for all the lessons."""
    marks = dict(zip(paths, fingerprint.take(root, paths)))
    declared = encodings.declared(root, paths)
    searches = [_Search(root, note, marks, declared) for note in notes]
    terms = sorted({term for search in searches if search.unread for term in search.terms})
    unread = {path for search in searches for path in search.unread}
    found = {path: _read(root, path, declared.get(path, ""), terms) for path in sorted(unread)}
    return {note.id: search.finish(found, unlisted) for note, search in zip(notes, searches)}


def _read(root: str, path: str, encoding: str, terms: list[str]) -> _Reading:
    try:
        is_text = not is_binary(root, path, encoding)
        content = read_bytes(root, path, limits.SEARCHED_FILE_BYTES) if is_text else b""
    except Unreadable as reason:
        return _Reading(set(), "" if reason.kind in (GONE, LINK, IRREGULAR) else str(reason))
    text = decode(content, encoding) or ""
    gap = "" if is_whole(content, text) else UNDECODABLE
    text = squash(_users_part(path, withhold(path, text)))
    return _Reading({term for term in terms if squash(term) in text}, gap)


def _users_part(path: str, text: str) -> str:
    """What `init` writes is about this tool, not about the project, and is full of common words."""
    if "coldstart" not in text:
        return text
    from coldstart.text.own_files import without_wiring

    return without_wiring(path, text)


class _Search:
    def __init__(self, root: str, note: Note, marks: dict[str, int], declared: dict[str, str]) -> None:
        self._root, self._marks = root, marks
        self._globs = note.scope.get("globs", [])
        self.terms = [term for term in note.scope.get("terms", []) if squash(term).strip()]
        self._name = f"absence.{state.key_for(note.id)}.json"
        self._paths = _in_scope(note, marks) if self.terms else []
        saved = cache.recall(root, self._name)
        # A fingerprint holds the inode, so it stands for the file as well as for its version.
        self._clean = set(saved["clean"]) if saved.get("terms") == self.terms else set()
        self.unread = [path for path in self._paths if marks[path] not in self._clean or path in declared]

    def finish(self, found: dict[str, _Reading], unlisted: Unread) -> Absence:
        holding = {path for path in self.unread if found[path].terms.intersection(self.terms)}
        harmless = ("", UNDECODABLE) if "".join(self.terms).isascii() else ("",)  # ASCII survives decoding
        gaps = {path: found[path].gap for path in self.unread if found[path].gap not in harmless}
        doubted = holding.union(gaps)
        gaps.update({place: why for place, why in unlisted.items() if _may_reach(self._globs, place)})
        clean = {self._marks[path] for path in self._paths if path not in doubted} - {fingerprint.UNTRUSTED}
        if clean != self._clean:
            cache.remember(self._root, self._name, {"terms": self.terms, "clean": sorted(clean)})
        squashed = [squash(term) for term in self.terms]
        matches = [p for p in self._paths if p in holding or any(term in squash(p) for term in squashed)]
        return Absence([path for path in matches if not self._is_ours(path)], len(self._paths), gaps)

    def _is_ours(self, path: str) -> bool:
        """All wiring, or the file from which the lesson was written, which often still lies about."""
        text = read_text(self._root, path) or ""
        is_spec = path.endswith(".json") and '"absence"' in text and '"terms"' in text
        return is_spec or (bool(text.strip()) and not _users_part(path, text).strip())


def _in_scope(note: Note, marks: dict[str, int]) -> list[str]:
    globs = note.scope.get("globs", [])
    present = [path for path, mark in marks.items() if mark != fingerprint.ABSENT]
    return list(filter(_filter_of(globs).admits, present)) if globs else present


def _filter_of(globs: list[str]) -> PathFilter:
    return PathFilter(
        ["/" + glob if _is_rooted(glob) and glob[0] not in "!/." else glob for glob in globs if glob]
    )


def _is_rooted(glob: str) -> bool:
    """As in .gitignore, a pattern with a slash in it starts at the root."""
    return "/" in glob.rstrip("/")


def _may_reach(globs: list[str], place: str) -> bool:
    """Whether the scope could hold this file, or any file in this folder."""
    if globs and _filter_of(globs).excludes(place):
        return False
    wanted = [glob for glob in globs if not glob.startswith("!")]
    for glob in wanted:
        literal = glob.removeprefix("./").lstrip("/") if _is_rooted(glob) else ""
        for sign in "*?[{":
            literal = literal.partition(sign)[0]
        if literal.startswith(place + "/") or f"{place}/".startswith(literal):
            return True
    return not wanted or place == "."
