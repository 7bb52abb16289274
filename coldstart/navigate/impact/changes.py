"""What differs between a revision and the working tree, file by file and symbol by symbol."""

from __future__ import annotations

from coldstart.index.store.roles import is_test
from coldstart.languages.engine.facts import Facts, Symbol
from coldstart.languages.registry import CODE, category_of, extract, language_of
from coldstart.navigate.graph.locate import locate, readings
from coldstart.navigate.graph.relations import Relations
from coldstart.repo import git
from coldstart.repo.differences import ADDED, DELETED, Differences
from coldstart.repo.read import MAX_FILE_BYTES, to_text
from coldstart.repo.renames import pair_renames
from coldstart.system.errors import Refusal
from coldstart.text.display import one_line
from coldstart.text.terms import tokens

NAMED = "named"  # of a file, beside those of `differences`: given, but unchanged
CHANGED, REMOVED = "changed", "removed"  # of a symbol, beside ADDED and NAMED
MOST_COMPARED = 400  # files whose symbols are compared; past that it is no longer one change


class FileChange:
    """A rename is two of these: the DELETED one has the removed symbols, and the ADDED one the others."""

    __slots__ = (
        "path", "status", "symbols", "former_signatures", "tokens", "former", "renamed_from", "renamed_to", "moved",
    )  # fmt: skip

    def __init__(self, path: str, status: str) -> None:
        self.path = path
        self.status = status
        self.symbols: list[tuple[Symbol, str]] = []  # a removed one has its old lines
        self.former_signatures: list[Symbol] = []  # of changed symbols that now take other arguments
        self.tokens: set[bytes] = set()  # on the lines that were added or removed
        self.former: Facts | None = None  # its old facts, if it is gone or has lost a name
        self.renamed_from = self.renamed_to = ""
        self.moved: list[Symbol] = []  # the top-level symbols that went along to ``renamed_to``

    def outermost_removed(self) -> list[Symbol]:
        """The removed symbols, but for those that went with their owner."""
        removed = [symbol for symbol, change in self.symbols if change == REMOVED]
        names = {symbol.name for symbol in removed}
        return [symbol for symbol in removed if symbol.name.rpartition(".")[0] not in names]


def changes(relations: Relations, given: list[str], base: str) -> tuple[str, list[FileChange]]:
    """The commit that is compared with ("" if there is none), and the changes: code, its tests, then the rest."""
    root = relations.snapshot.root
    if not git.is_usable(root) and (base or not given):
        raise Refusal(
            "impact needs git to see what changed. Without it, name the files: `coldstart impact a.py`."
        )
    commit = _base_commit(root, base) if git.is_usable(root) else ""
    differences = Differences(root, commit) if git.is_usable(root) else None
    statuses = {
        path: difference.status
        for path, difference in (differences.files.items() if differences else ())
        if relations.snapshot.id_of(path) is not None
        or (difference.status == DELETED and not path.startswith(".coldstart/"))
    }
    if given:
        statuses = {
            path: status for text in given for path, status in _selected(relations, text, statuses).items()
        }
    order = sorted(statuses, key=lambda path: (category_of(language_of(path)) != CODE, is_test(path), path))
    found = [FileChange(path, statuses[path]) for path in order]
    compared = found[:MOST_COMPARED]
    contents = differences.old_contents([c.path for c in compared]) if differences else {}
    old_texts = {
        p: to_text(p, content) or "" for p, content in contents.items() if len(content) <= MAX_FILE_BYTES
    }
    origins = _renames(relations, compared, old_texts)
    for change in compared:
        if change.status in (ADDED, NAMED) and not change.renamed_from:
            change.symbols = [(symbol, change.status) for symbol in relations.symbols(change.path)]
        elif not change.renamed_to:
            origin = origins.get(change.path, change)
            _compare(relations, origin, change, old_texts.get(origin.path, ""))
    return commit, found


def _base_commit(root: str, base: str) -> str:
    commit = git.commit_of(root, base or "HEAD")
    if not base:
        return commit
    if not commit:
        raise Refusal(
            f"--base {one_line(base)} is no commit that git knows here. Give a branch, a tag or an id."
        )
    return (git.ask(root, "merge-base", commit, "HEAD") or commit.encode()).decode().strip()


def _selected(relations: Relations, text: str, statuses: dict[str, str]) -> dict[str, str]:
    for reading in readings(relations.snapshot.root, text):
        below = {
            p: status for p, status in statuses.items() if not reading or (p + "/").startswith(reading + "/")
        }
        if below:
            return below
    target = locate(relations, text)
    if target.is_folder:
        prefix = target.path + "/" if target.path else ""
        below = {path: status for path, status in statuses.items() if path.startswith(prefix)}
        indexed = map(relations.paths.__getitem__, relations.snapshot.files())
        return below or {path: NAMED for path in indexed if prefix and path.startswith(prefix)}
    return {target.path: statuses.get(target.path, NAMED)}


def _renames(
    relations: Relations, files: list[FileChange], old_texts: dict[str, str]
) -> dict[str, FileChange]:
    """Marks the pairs, and gives the old side by the new path."""
    by_path = {file.path: file for file in files}
    gone = {f.path: old_texts.get(f.path, "").split("\n") for f in files if f.status == DELETED}
    new = {f.path: relations.source(f.path) for f in files if f.status == ADDED and gone}
    pairs = pair_renames(gone, new)
    for old, path in pairs.items():
        by_path[old].renamed_to, by_path[path].renamed_from = path, old
    return {path: by_path[old] for old, path in pairs.items()}


def _compare(relations: Relations, origin: FileChange, change: FileChange, old_text: str) -> None:
    """``origin`` is ``change`` itself, unless the file was renamed."""
    path = change.path
    now = relations.facts(path) if change.status != DELETED else Facts()
    before = extract(origin.path, old_text)
    old_lines, new_lines = (
        ["", *old_text.split("\n")],
        relations.source(path) if change.status != DELETED else [],
    )
    old_bodies, new_bodies = _bodies(before.symbols, old_lines), _bodies(now.symbols, new_lines)
    old_names = {name for name, _ in old_bodies}
    unchanged = set(old_bodies)
    for symbol, body in zip(now.symbols, new_bodies):
        if body not in unchanged:
            change.symbols.append((symbol, CHANGED if symbol.name in old_names else ADDED))
    changed = {symbol.name for symbol, _ in change.symbols}
    signatures = {(symbol.name, symbol.min_args, symbol.max_args) for symbol in now.symbols}
    for symbol in before.symbols:
        if (symbol.name, symbol.min_args, symbol.max_args) not in signatures:
            if symbol.name in changed:
                change.former_signatures.append(symbol)
            else:
                origin.symbols.append((symbol, REMOVED))
    if origin is not change:
        names = {symbol.name for symbol in now.symbols}
        origin.moved = [
            symbol for symbol in before.symbols if symbol.name in names and "." not in symbol.name
        ]
    if origin.status == DELETED or origin.outermost_removed() or _passed_on(before) - _passed_on(now):
        origin.former = before
    change.tokens = set(tokens("\n".join(set(old_lines).symmetric_difference(new_lines))))


def _passed_on(facts: Facts) -> set[str]:
    """The names that other files may take from this one although it does not define them."""
    exports = facts.config.get("exports")
    return {entry.alias or entry.module for entry in facts.imports}.union(
        exports if isinstance(exports, dict) else ()
    )


def _bodies(symbols: list[Symbol], lines: list[str]) -> list[tuple[str, str]]:
    """(name, its own text): a type has not changed just because one of its methods has."""
    owners = [-1] * len(lines)
    for number, symbol in enumerate(symbols):
        end = min(symbol.end + 1, len(lines))
        owners[symbol.start : end] = [number] * (end - symbol.start)
    found = []
    for number, symbol in enumerate(symbols):
        is_container = symbol.kind not in ("function", "method", "constructor")
        own = [
            lines[line].strip()
            for line in range(symbol.start, min(symbol.end + 1, len(lines)))
            if not is_container or owners[line] == number or line == symbol.start
        ]
        kept = [
            text for text in own if text and not (is_container and text.startswith(("//", "/*", "*", "# ")))
        ]
        found.append((symbol.name, "\n".join(kept)))
    return found
