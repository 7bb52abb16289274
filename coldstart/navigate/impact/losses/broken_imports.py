"""The imports that resolved before a change and no longer do."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coldstart.index.store.roles import is_test
from coldstart.languages.engine.facts import Import
from coldstart.languages.registry import family_of, language_of
from coldstart.link.surface import Binding
from coldstart.link.values import IN_A_FILE, MODULE, NOT_CALLED, PACKAGE, Value, address_of, is_external
from coldstart.link.world import TooDeep
from coldstart.navigate.graph.holders import lines_holding
from coldstart.navigate.graph.linking import View
from coldstart.navigate.impact.file_change import REMOVED, FileChange
from coldstart.navigate.impact.losses.prior_links import Comparison

_PLAIN_SCRIPTS = ("javascript", "typescript")  # a component is its own default export
_EXPORTS_DEFAULT = re.compile(r"(?m)^export default\b")
_MAY_HAVE_DEFAULT = re.compile(r"\bexport\s+(?:default\b|=|\{[^{}]*\bdefault\b)|\bas default\b|\bexports\b")
_MOCK = re.compile(r"""\b(?:vi|jest)\.\w*(?:[mM]ock\w*|Actual)(?:<.*?>)?\(\s*["']([^"']+)""")


class BrokenImport:
    __slots__ = ("path", "entry", "of", "name")

    def __init__(self, path: str, entry: Import, of: str, name: str) -> None:
        self.path = path
        self.entry = entry
        self.of = of  # the file that it led to
        self.name = name  # what that file has lost; "" when it is the file that is not found


def broken_imports(comparison: Comparison, files: list[FileChange]) -> list[BrokenImport]:
    removed = {(file.path, symbol.name) for file in files for symbol, how in file.symbols if how == REMOVED}
    origins = {file.path: file.renamed_from for file in files if file.renamed_from}
    found = []
    for path in sorted(set(origins).union(*map(comparison.affected, comparison.former))):
        for entry in comparison.relations.facts(path).imports:
            try:
                loss = _loss(comparison, path, entry, removed)
                if not loss and path in origins and entry.module.startswith("."):
                    loss = _left_behind(comparison, origins[path], path, entry)
            except TooDeep:
                continue
            if loss:
                found.append(BrokenImport(path, entry, *loss))
    scripts = [file for file in files if family_of(language_of(file.path)) == "javascript"]
    known = {(it.path, it.entry.line) for it in found}
    unlinked = [it for file in scripts for lost in (_of_default, _of_mocks) for it in lost(comparison, file)]
    return found + [it for it in unlinked if (it.path, it.entry.line) not in known]


def _of_default(comparison: Comparison, file: FileChange) -> Iterator[BrokenImport]:
    """A default export may be any expression, and so no symbol."""
    relations = comparison.relations
    is_lost = _EXPORTS_DEFAULT.search(file.old_text) and not _MAY_HAVE_DEFAULT.search(file.new_text)
    if is_lost and relations.is_indexed(file.path) and relations.language(file.path) in _PLAIN_SCRIPTS:
        for path in relations.importers(file.path):
            for entry in relations.facts(path).imports:
                if entry.name == "default" and _module(comparison.now, path, entry).place == file.path:
                    yield BrokenImport(path, entry, file.path, entry.name)


def _of_mocks(comparison: Comparison, file: FileChange) -> Iterator[BrokenImport]:
    """A test that mocks a module does not import it, but its path must resolve all the same."""
    if file.path not in comparison.gone:
        return
    relations = comparison.relations
    stem = file.path.rpartition(".")[0].removesuffix("/index").rpartition("/")[2]
    for path, numbers in lines_holding(relations, stem).items():
        for number in numbers if relations.is_indexed(path) and is_test(path) else ():
            if mock := _MOCK.search(relations.line(path, number)):
                entry = Import(mock[1], "", "", number)
                was_it = _module(comparison.then, path, entry).place == file.path
                if was_it and not _exists(comparison.now, _module(comparison.now, path, entry)):
                    yield BrokenImport(path, entry, file.path, "")


def _module(view: View, path: str, entry: Import) -> Value:
    return view.resolver(path).module(path, entry.module, entry.kind)


def _loss(
    comparison: Comparison, path: str, entry: Import, removed: set[tuple[str, str]]
) -> tuple[str, str] | None:
    """The file and the name, as in ``BrokenImport``."""
    then, now = comparison.then, comparison.now
    old_module, old_value = _resolve(then, path, entry)
    module, value = _resolve(now, path, entry)
    if entry.name and _exists(now, value):
        return None
    for old, new in ((old_module, module), (old_value, value)):
        if old.kind == MODULE and old.place in comparison.gone and not _exists(now, new):
            return old.place, ""
    # A module that now takes the name from a library still offers it.
    is_offered = _exists(now, value) or (is_external(value) and module.kind in IN_A_FILE)
    if old_value.kind in IN_A_FILE and not is_offered:
        if address_of(old_value) in removed:
            return address_of(old_value)
        if module.kind == MODULE and _stopped_passing_on(comparison, module.place, entry.name):
            return module.place, entry.name
        if step := _lost_step(comparison, path, entry):
            return step
    if _exists(now, value) or _targets(now, path, entry, module):
        return None
    gone = comparison.gone.intersection(_targets(then, path, entry, old_module))
    return (min(gone), "") if gone else None


def _lost_step(comparison: Comparison, path: str, entry: Import) -> tuple[str, str] | None:
    """A module on the way that no longer offers the next, as when Rust's ``mod x;`` is gone."""
    steps, resolver = entry.module.split("."), comparison.now.resolver(path)
    for number, name in enumerate(steps):
        outer = resolver.module(path, ".".join(steps[:number]), entry.kind) if number else Value(MODULE, path)
        if outer.kind == MODULE and name and _stopped_passing_on(comparison, outer.place, name):
            inner = comparison.then.resolver(path).module(path, ".".join(steps[: number + 1]), entry.kind)
            return None if is_part_of(path, inner.place) else (outer.place, name)
    return None


def is_part_of(path: str, module: str) -> bool:
    """Whether the file is that module's own or one of its children's."""
    return path == module or path.startswith(module.rpartition(".")[0].removesuffix("/mod") + "/")


def _left_behind(comparison: Comparison, origin: str, path: str, entry: Import) -> tuple[str, str] | None:
    """A relative import of a file that has moved to another folder."""
    for old, new in zip(_resolve(comparison.then, origin, entry), _resolve(comparison.now, path, entry)):
        if old.kind == MODULE and not _exists(comparison.now, new):
            return old.place, ""
    return None


def _resolve(view: View, path: str, entry: Import) -> tuple[Value, Value]:
    """The module of an import, and what it takes from there."""
    binding = Binding(entry.module, entry.name, entry.kind)
    return _module(view, path, entry), view.resolver(path).imported(path, binding, NOT_CALLED)


def _targets(view: View, path: str, entry: Import, module: Value) -> list[str]:
    resolver = view.resolver(path)
    targets = list(resolver.import_targets(path, Binding(entry.module, entry.name, entry.kind)))
    is_whole_package = module.kind == PACKAGE and entry.name in ("", "*")
    return targets + list(resolver.package_files(module) if is_whole_package else ())


def _exists(view: View, value: Value) -> bool:
    """A resolver may give a PACKAGE for a folder without looking whether it is there."""
    return value.kind in IN_A_FILE or (value.kind == PACKAGE and bool(view.world.in_folder(value.place)))


def _stopped_passing_on(comparison: Comparison, path: str, name: str) -> bool:
    """Whether the fault is this module's, and not that of an import which it still has."""
    if path not in comparison.former or comparison.now.world.bindings(path, name):
        return False
    before, after = comparison.then.world, comparison.now.world
    return bool(
        before.bindings(path, name)
        or before.entry(path, "exports", name) != after.entry(path, "exports", name)
        or set(before.unnamed_imports(path)) - set(after.unnamed_imports(path))
    )
