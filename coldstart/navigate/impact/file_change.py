"""What differs between two versions of a file, symbol by symbol."""

from __future__ import annotations

from functools import cached_property

from coldstart.languages.engine.facts import Facts, Symbol
from coldstart.languages.registry import extract, language_of
from coldstart.navigate.graph.relations import Relations
from coldstart.repo.differences import ADDED, DELETED
from coldstart.system import portable

NAMED = "named"  # of a file, beside those of `differences`: given, but unchanged
CHANGED, REMOVED = "changed", "removed"  # of a symbol, beside ADDED and NAMED
FUNCTION_KINDS = ("function", "method", "constructor")
_INDENTED = ("python", "yaml")  # where indentation is meaning
_OPENING_LINES = 60
_PARSE_SECONDS = 20


class FileChange:
    """A rename is two of these: the DELETED one has the removed symbols, and the ADDED one the others."""

    def __init__(self, path: str, status: str) -> None:
        self.path = path
        self.status = status
        self.old_text = self.new_text = ""  # both are empty if either is no text
        self.renamed_from = self.renamed_to = ""
        self.symbols: list[tuple[Symbol, str]] = []  # a removed one has its old lines
        self.edited: list[tuple[Symbol, Symbol]] = []  # the changed ones, as they were and as they are
        self.before: Facts | None = None  # its old facts, if they were compared
        self.former: Facts | None = None  # its old facts, if it is gone or has lost a name
        self.moved: list[Symbol] = []  # the top-level symbols that went along to ``renamed_to``

    @cached_property
    def old_lines(self) -> list[str]:
        return self.old_text.split("\n")

    @cached_property
    def new_lines(self) -> list[str]:
        return self.new_text.split("\n")

    @cached_property
    def bare_old_lines(self) -> set[str]:
        return {line.strip() for line in self.old_lines}

    @cached_property
    def former_heirs(self) -> set[str]:
        """The last names of its types that had a base."""
        return {it.short_name for it in self.former.symbols if it.bases} if self.former else set()

    @cached_property
    def former_interfaces(self) -> set[str]:
        symbols = self.before.symbols if self.before else ()
        return {it.name for it in symbols if it.kind in ("interface", "trait")}

    def outermost_removed(self) -> list[Symbol]:
        """The removed symbols, but for those that went with their owner."""
        removed = [symbol for symbol, change in self.symbols if change == REMOVED]
        names = {symbol.name for symbol in removed}
        return [symbol for symbol in removed if symbol.name.rpartition(".")[0] not in names]


def compare(relations: Relations, origin: FileChange, change: FileChange) -> str:
    """Fills both in. ``origin`` is ``change`` itself, unless the file was renamed. Returns any gap's cause."""
    path, old_text, new_text = change.path, origin.old_text, change.new_text
    before = _parsed(origin.path, old_text)
    origin.before = before if old_text else None
    now = relations.facts(path) if new_text and relations.is_indexed(path) else _parsed(path, new_text)
    if not old_text:
        change.symbols = [(symbol, NAMED if change.status == NAMED else ADDED) for symbol in now.symbols]
        return ""
    problem = before.problem or now.problem or relations.snapshot.catalog.problems.get(path, "")
    old_lines, new_lines = ["", *old_text.split("\n")], ["", *new_text.split("\n")]
    keeps_indent = language_of(path, new_text) in _INDENTED
    old_bodies = _bodies(before.symbols, old_lines, keeps_indent)
    new_bodies = _bodies(now.symbols, new_lines, keeps_indent)
    old_forms = [(*body, symbol.exported) for symbol, body in zip(before.symbols, old_bodies)]
    new_forms = [(*body, symbol.exported) for symbol, body in zip(now.symbols, new_bodies)]
    unchanged, old_names = set(old_forms).intersection(new_forms), {symbol.name for symbol in before.symbols}
    changed: dict[str, list[Symbol]] = {}
    for symbol, form in zip(now.symbols, new_forms):
        if form not in unchanged:
            change.symbols.append((symbol, CHANGED if symbol.name in old_names else ADDED))
            changed.setdefault(symbol.name, []).append(symbol)
    signatures = {(symbol.name, symbol.min_args, symbol.max_args) for symbol in now.symbols}
    kept_lines = set(new_lines) if problem else set()  # what a broken file still says is not known to be gone
    for symbol in [symbol for symbol, form in zip(before.symbols, old_forms) if form not in unchanged]:
        if successors := changed.get(symbol.name):
            fitting = (other for other in successors if other.max_args == symbol.max_args)
            change.edited.append((symbol, next(fitting, successors[0])))
        elif (symbol.name, symbol.min_args, symbol.max_args) not in signatures and kept_lines.isdisjoint(
            old_lines[symbol.start : symbol.start + 1]
        ):
            origin.symbols.append((symbol, REMOVED))
    if origin is not change:
        names = {symbol.name for symbol in now.symbols}
        origin.moved = [s for s in before.symbols if s.name in names and "." not in s.name]
    if origin.status == DELETED or origin.outermost_removed() or _passed_on(before) - _passed_on(now):
        origin.former = before
    return problem if problem.startswith("no symbols") else ""


def opening_of(symbol: Symbol, lines: list[str]) -> str:
    """The first lines of a symbol in a version of its file: enough for its modifiers and parameters."""
    return "\n".join(lines[symbol.start - 1 : min(symbol.end, symbol.start + _OPENING_LINES)])


def _parsed(path: str, text: str) -> Facts:
    facts = Facts()
    try:
        facts = portable.within(_PARSE_SECONDS, lambda: extract(path, text)) if text else facts
    except portable.OutOfTime:
        facts.problem = f"no symbols: parsing it took over {_PARSE_SECONDS} s"
    return facts


def _passed_on(facts: Facts) -> set[str]:
    """The names that other files may take from this one although it does not define them."""
    exports = facts.config.get("exports")
    return {entry.alias or entry.module for entry in facts.imports}.union(
        exports if isinstance(exports, dict) else ()
    )


def _unaligned(line: str) -> str:
    """A formatter lines up the columns of fields and constants anew when a neighbour changes."""
    before, quote, rest = line.lstrip().partition('"')
    return line[: len(line) - len(line.lstrip())] + " ".join(before.split()) + quote + rest


def _bodies(symbols: list[Symbol], lines: list[str], keeps_indent: bool) -> list[tuple[str, str]]:
    """(name, its own text): a type has not changed just because one of its methods has."""
    owners = [-1] * len(lines)
    for number, symbol in enumerate(symbols):
        end = min(symbol.end + 1, len(lines))
        owners[symbol.start : end] = [number] * (end - symbol.start)
    found = []
    for number, symbol in enumerate(symbols):
        own = [
            lines[line].rstrip()
            for line in range(symbol.start, min(symbol.end + 1, len(lines)))
            if lines[line].strip()
            and (symbol.kind in FUNCTION_KINDS or owners[line] == number or line == symbol.start)
        ]
        if symbol.kind not in FUNCTION_KINDS:
            own = [_unaligned(text) for text in own if not text.lstrip().startswith(("//", "/*", "*", "# "))]
        # By its place among the indentations, so that tabs for spaces are no change.
        widths = [len(text) - len(text.lstrip()) if keeps_indent else 0 for text in own]
        levels = {width: level for level, width in enumerate(sorted(set(widths)))}
        found.append((symbol.name, "\n".join(f"{levels[w]} {text.lstrip()}" for w, text in zip(widths, own))))
    return found
