"""Symbols that are still there but can be seen from less far, and the lines that are now too far."""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import CALLABLE_KINDS, Symbol
from coldstart.languages.registry import family_of, language_of
from coldstart.navigate.graph.holders import lines_holding, offsets_of
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.impact.file_change import FileChange, opening_of
from coldstart.navigate.impact.losses.loss import DOUBTFUL, NARROWED, SURE, Left, Loss
from coldstart.navigate.impact.losses.ties import bodies_of
from coldstart.navigate.uses.accounts import sorted_lines, word_of
from coldstart.navigate.uses.occurrence import CALL, DEFINITION, RESOLVED
from coldstart.navigate.uses.sorter import Sorter

# How far a definition can be seen.
_FILE, _PACKAGE, _HEIRS, _PROJECT, _ALL = range(5)
_MODIFIERS = {
    "private": _FILE,
    "fileprivate": _FILE,
    "protected": _HEIRS,
    "internal": _PROJECT,
    "public": _ALL,
}
_MODIFIER = re.compile(r"\bpub\b(\s*\()?|\b(private|fileprivate|protected|internal|public)\b(?!\s*[(\[])")
_WITHOUT_MODIFIER = {"java": _PACKAGE, "rust": _FILE, "swift": _PROJECT, "csharp": _PROJECT}
_LETS_TESTS_IN = {"csharp": "InternalsVisibleTo", "swift": "testable"}
_PROJECT_FILES = ("Cargo.toml", "build.gradle", "build.gradle.kts", "pom.xml", "Package.swift")


def narrowed(relations: Relations, sorter: Sorter, file: FileChange) -> list[Loss]:
    losses = []
    for old, new in file.edited if relations.is_indexed(file.path) else ():
        owners = relations.named(file.path, new.name.rpartition(".")[0])
        is_implied = any(owner.kind in ("interface", "trait") for owner in owners)  # its members are public
        reach = _reach(file.path, new, file.new_lines, is_implied)
        if reach < _reach(file.path, old, file.old_lines, is_implied):
            left = _Sight(relations, file.path, new, reach).left(sorter)
            losses.append(Loss(new.name, word_of(new), file.path, old.start, NARROWED, left, new))
    return losses


def was_private(file: FileChange, member: Symbol) -> bool:
    # Without a modifier, an interface's method is public, and so is an enum's member.
    is_implied = member.kind not in CALLABLE_KINDS or member.name.rpartition(".")[0] in file.former_interfaces
    return _reach(file.path, member, file.old_lines, is_implied) == _FILE


def _reach(path: str, symbol: Symbol, lines: list[str], is_implied: bool) -> int:
    """By the modifiers before its name. Its line may also hold its type's, or another member's."""
    opening = re.sub(r'"[^"\n]*"', "", opening_of(symbol, lines))
    head = opening[: next(offsets_of(opening, symbol.short_name), len(opening))]
    found = _MODIFIER.search(re.split("[{};,]" if path.endswith(".rs") else "[{};]", head)[-1])
    if found and found[2]:
        return _MODIFIERS[found[2]]
    if found:
        return _PROJECT if found[1] else _ALL
    usual = _ALL if symbol.exported else _FILE
    if language_of(path) == "csharp" and "." in symbol.name and not is_implied:
        return _FILE
    return usual if is_implied else _WITHOUT_MODIFIER.get(language_of(path), usual)


class _Sight:
    def __init__(self, relations: Relations, path: str, symbol: Symbol, reach: int) -> None:
        self._relations, self._path, self._symbol, self._reach = relations, path, symbol, reach
        self._language = language_of(path)
        self._heirs = {place for place, _ in relations.descendants(path, symbol.name.rpartition(".")[0])}

    def left(self, sorter: Sorter) -> list[Left]:
        relations, path, word = self._relations, self._path, word_of(self._symbol)
        importers = relations.importers(path)
        has_overloads = len(relations.named(path, self._symbol.name)) > 1
        holders = lines_holding(relations, word, self._is_too_far)
        # C's linker needs no import, so a function that is now static is lost to every other file.
        is_global = path.endswith(".c") and bodies_of(relations, self._symbol) == [path]
        left = {}
        for (place, line), occurrences in sorted_lines(sorter, relations, word, holders).items():
            imports_it = place in importers and any(
                entry.name == word for entry in relations.facts(place).imports
            )
            for found in occurrences:
                # The linker may refuse what is not exported, and then reads it as a name that is gone.
                certainty = (
                    sorter.means(found, path, self._symbol, is_gone=True) if found.role != DEFINITION else ""
                )
                is_cut_off = (
                    is_global and found.role == CALL and not found.is_member and place not in importers
                )
                is_meant = certainty and (certainty == RESOLVED or imports_it) and not has_overloads
                if is_cut_off or is_meant:
                    left[place, line] = Left(place, line, SURE, found.role)
                elif certainty and place in importers:
                    left.setdefault((place, line), Left(place, line, DOUBTFUL, found.role))
        return list(left.values())

    def _is_too_far(self, other: str) -> bool:
        return family_of(language_of(other)) == family_of(self._language) and not self._can_see(other)

    def _can_see(self, other: str) -> bool:
        relations, path, reach = self._relations, self._path, self._reach
        folder = path[: path.rfind("/") + 1]
        if reach == _PROJECT:
            sign = _LETS_TESTS_IN.get(self._language)
            is_friend = bool(sign and relations.is_test(other) and relations.mentioning(sign))
            return is_friend or self._project(other) == self._project(path)
        if self._language == "rust":  # a module's own modules see all of it
            is_root = path.endswith(("/mod.rs", "/lib.rs", "/main.rs"))
            return other == path or other.startswith(folder if is_root else path.removesuffix(".rs") + "/")
        if self._language == "csharp" and other.startswith(path.partition(".")[0] + "."):
            return True  # another part of a partial class
        if self._language == "java" and reach >= _PACKAGE:
            is_beside = relations.facts(other).namespaces == relations.facts(path).namespaces
            return is_beside or (reach == _HEIRS and other in self._heirs)
        return other == path or (reach == _HEIRS and other in self._heirs)

    def _project(self, path: str) -> str:
        folder = path
        while folder:
            folder = folder[: folder.rfind("/", 0, -1) + 1]
            own = (*_PROJECT_FILES, folder[:-1].rpartition("/")[2] + ".csproj")
            if any(self._relations.is_indexed(folder + name) for name in own):
                break
        return folder
