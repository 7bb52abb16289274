"""What differs between a revision and the working tree, file by file and symbol by symbol."""

from __future__ import annotations

import os

from coldstart.index.store.roles import is_test
from coldstart.languages.engine.facts import Facts, Symbol
from coldstart.languages.registry import CODE, category_of, extract, language_of
from coldstart.navigate.graph.locate import locate, readings
from coldstart.navigate.graph.relations import Relations
from coldstart.repo import git
from coldstart.repo.read import MAX_FILE_BYTES, to_text
from coldstart.system.errors import Refusal
from coldstart.text.display import one_line
from coldstart.text.terms import tokens

ADDED, MODIFIED, DELETED, NAMED = (
    "added",
    "modified",
    "deleted",
    "named",
)  # of a file; NAMED: given, but unchanged
CHANGED, REMOVED = "changed", "removed"  # of a symbol, beside ADDED and NAMED
MOST_COMPARED = 400  # files whose symbols are compared; past that it is no longer one change
_RENAME_LIKENESS = 0.6  # share of their lines that a deleted and an added file must have in common
_MOST_PAIRS = 2500  # of a deleted and an added file; past that, only equal texts are renames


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
    commit = _base_commit(root, base)
    statuses = _differences(relations, commit)
    if statuses is None and not given:
        raise Refusal(
            "impact needs git to see what changed. Without it, name the files: `coldstart impact a.py`."
        )
    statuses = statuses or {}
    if given:
        statuses = {
            path: status for text in given for path, status in _selected(relations, text, statuses).items()
        }
    order = sorted(statuses, key=lambda path: (category_of(language_of(path)) != CODE, is_test(path), path))
    found = [FileChange(path, statuses[path]) for path in order]
    compared = found[:MOST_COMPARED]
    old_texts = _texts_at(root, commit, [c.path for c in compared if c.status in (MODIFIED, DELETED)])
    origins = _renames(relations, compared, old_texts)
    for change in compared:
        if change.status in (ADDED, NAMED) and not change.renamed_from:
            change.symbols = [(symbol, change.status) for symbol in relations.symbols(change.path)]
        elif not change.renamed_to:
            origin = origins.get(change.path, change)
            _compare(relations, origin, change, old_texts.get(origin.path, ""))
    return commit, found


def _base_commit(root: str, base: str) -> str:
    if not base:
        return git.head(root)
    commit = (
        git.output(root, "rev-parse", "--verify", "--quiet", "--end-of-options", base + "^{commit}") or b""
    )
    if not commit.strip().isalnum():
        raise Refusal(
            f"--base {one_line(base)} is no commit that git knows here. Give a branch, a tag or an id."
        )
    return (git.output(root, "merge-base", commit.decode().strip(), "HEAD") or commit).decode().strip()


def _differences(relations: Relations, commit: str) -> dict[str, str] | None:
    snapshot = relations.snapshot
    listed = git.fields(
        snapshot.root, "ls-files", "-z", "--others", "--exclude-standard", *["--cached"] * (not commit)
    )
    if listed is None:
        return None
    statuses = {path: ADDED for path in listed if snapshot.id_of(path) is not None}
    if commit:
        options = (
            "-z",
            "--name-status",
            "--no-renames",
            "--relative",
            "--no-ext-diff",
            "--ignore-submodules",
        )
        fields = git.fields(snapshot.root, "diff", *options, commit, "--") or []
        for letter, path in zip(fields[::2], fields[1::2]):
            if snapshot.id_of(path) is not None:
                statuses[path] = ADDED if letter == "A" else MODIFIED
            elif letter == "D" and not path.startswith(".coldstart/"):
                statuses[path] = DELETED
    return statuses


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


def _texts_at(root: str, commit: str, paths: list[str]) -> dict[str, str]:
    paths = [path for path in paths if "\n" not in path]
    request = os.fsencode("".join(f"{commit}:./{path}\n" for path in paths))
    printed = (git.output(root, "cat-file", "--batch", stdin=request) if paths else None) or b""
    texts, at = {}, 0
    for path in paths if printed else ():
        end = printed.index(b"\n", at)
        size, at = printed[at:end].rpartition(b" ")[2], end + 1
        if size.isdigit():
            content, at = printed[at : at + int(size)], at + int(size) + 1
            texts[path] = (to_text(path, content) or "") if len(content) <= MAX_FILE_BYTES else ""
    return texts


def _renames(
    relations: Relations, files: list[FileChange], old_texts: dict[str, str]
) -> dict[str, FileChange]:
    """Marks the pairs, and gives the old side by the new path. git sees only renames that are staged."""
    deleted = [file for file in files if file.status == DELETED and old_texts.get(file.path, "").strip()]
    added = [file for file in files if file.status == ADDED and deleted]
    lines = {file.path: frozenset(old_texts[file.path].split("\n")) - {""} for file in deleted}
    lines |= {file.path: frozenset(relations.source(file.path)) - {""} for file in added}
    least = _RENAME_LIKENESS if len(deleted) * len(added) <= _MOST_PAIRS else 1
    pairs = []
    for old in deleted:
        for new in added:
            before, after = lines[old.path], lines[new.path]
            likeness = len(before & after) / len(before | after) if least < 1 else before == after
            if likeness >= least:
                keeps_name = old.path.rpartition("/")[2] == new.path.rpartition("/")[2]
                pairs.append((likeness, keeps_name, old, new))
    origins = {}
    for _, _, old, new in sorted(pairs, key=lambda pair: pair[:2], reverse=True):
        if not old.renamed_to and not new.renamed_from:
            old.renamed_to, new.renamed_from, origins[new.path] = new.path, old.path, old
    return origins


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
