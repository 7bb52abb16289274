"""The lines that still use a symbol after it was removed, or moved out of their reach.

Every line with its name is weighed. The linker is certain of some; for the rest it counts whether the name is a
telling one, whether anything else still has it, and whether the file has to do with the one that lost it.
"""

from __future__ import annotations

import re

from coldstart.index.store import roles
from coldstart.languages.engine.facts import CALLABLE_KINDS, FIELD, Symbol
from coldstart.languages.registry import LANGUAGES, family_of, language_of
from coldstart.navigate.graph.holders import lines_holding, numbers_of
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.impact.file_change import FileChange
from coldstart.navigate.impact.losses.broken_imports import BrokenImport
from coldstart.navigate.impact.losses.loss import (
    DOUBTFUL,
    GONE,
    IN_DATA,
    IN_PROSE,
    IN_STRING,
    IN_TEMPLATE,
    STRANDED,
    SURE,
    TALK,
    Left,
    Loss,
    is_history,
    is_telling,
    setting_of,
)  # fmt: skip
from coldstart.navigate.uses.accounts import is_data, sorted_lines, word_of
from coldstart.navigate.uses.occurrence import (
    DEFINITION,
    IMPORT,
    LIBRARY,
    LOCAL,
    MENTION,
    POSSIBLE,
    RESOLVED,
    USE,
    Occurrence,
)  # fmt: skip
from coldstart.navigate.uses.sorter import Sorter, is_setting
from coldstart.navigate.uses.styles import other_styles
from coldstart.system.memo import Memo
from coldstart.text.terms import squash

_INHERITED = re.compile(r"(?i)\b(override|super)\b")
_QUALIFIER = re.compile(r"(\w+)(?:\.|::?|#|->|@)$")
_OWN_MODULES = (".", "@/", "~", "#", "crate", "super", "self")
_NOT_MENDED = (roles.BORROWED, roles.PROSE)
_FOLDER_STEMS = ("index", "__init__", "mod")  # such a file is imported by its folder's name


class NameTracer:
    def __init__(self, relations: Relations, sorter: Sorter, broken: list[BrokenImport]) -> None:
        self.relations = relations
        self.sorter = sorter
        self.broken: dict[str, list[BrokenImport]] = {}
        for found in broken:
            self.broken.setdefault(found.path, []).append(found)
        self.lines: Memo[str, dict[tuple[str, int], list[Occurrence]]] = Memo(
            lambda word: sorted_lines(sorter, relations, word, lines_holding(relations, word))
        )

    def losses(self, file: FileChange) -> list[Loss]:
        # Where every use rests on an import, mending the imports mends a move.
        is_moved = file.moved and file.path.rpartition("/")[0] != file.renamed_to.rpartition("/")[0]
        moved = file.moved if is_moved and not LANGUAGES[language_of(file.path)].imports_all else []
        return [
            Loss(
                symbol.name,
                word_of(symbol),
                file.path,
                symbol.start,
                how,
                _Name(self, file, symbol, how).left(),
                symbol,
            )
            for how, symbols in ((GONE, file.outermost_removed()), (STRANDED, moved))
            for symbol in symbols
            if not is_data(file.path) and symbol.kind not in ("constructor", "extension")
        ]


class _Name:
    def __init__(self, tracer: NameTracer, file: FileChange, symbol: Symbol, how: str) -> None:
        self._tracer, self._relations = tracer, tracer.relations
        self._file, self._symbol, self._how = file, symbol, how
        self._home = file.renamed_to or file.path
        self._word, self._owner = word_of(symbol), symbol.name.rpartition(".")[0].rpartition(".")[2]
        self._language = LANGUAGES[language_of(file.path, file.old_text)]
        self._lines = tracer.lines[self._word]
        self._is_telling = is_telling(self._word)
        namesakes = {it.path for found in self._lines.values() for it in found if it.role == DEFINITION}
        namesakes = {path for path in namesakes if not is_data(path)}
        self._is_alone = not namesakes  # nothing else has the name
        self._has_kin = any(family_of(language_of(path)) == self._language.family for path in namesakes)
        self._is_near = Memo(self._has_to_do_with_it)

    def left(self) -> list[Left]:
        least = SURE if self._is_surely_gone() else DOUBTFUL
        found = []
        for (path, line), occurrences in self._lines.items():
            verdicts = [(level, it.role) for it in occurrences if (level := self._weigh(it)) is not None]
            if verdicts:
                level, role = min(verdicts)
                is_generated = self._relations.role(path) == roles.BORROWED  # nobody mends it by hand
                if not is_generated or (self._is_alone and self._is_telling):
                    found.append(Left(path, line, max(level, DOUBTFUL if is_generated else least), role))
        return found + self._under_aliases(least) + self._in_other_styles()

    def _in_other_styles(self) -> list[Left]:
        """A field crosses the wire, and all that a schema declares does, under each language's own spelling."""
        relations = self._relations
        crosses = self._symbol.kind == FIELD or self._language.extractor.startswith("formats.")
        if not (crosses and self._symbol.exported and self._how == GONE) or self._has_kin:
            return []
        styles = other_styles(relations, self._word, [self._file.path])
        return [
            Left(path, line, DOUBTFUL if relations.role(path) not in _NOT_MENDED else TALK, MENTION)
            for path, line in sorted({site for sites in styles.values() for site in sites})
            if not relations.line(path, line).lstrip().startswith(("//", "# ", "*", "/*"))
            and not is_history(path)
        ]

    def _is_surely_gone(self) -> bool:
        """Not if a base class may have it too, or a new line may define it in a way that is not parsed."""
        file, symbol = self._file, self._symbol
        old_lines = file.old_text.split("\n")
        if symbol.kind == "method" or (symbol.kind in CALLABLE_KINDS and self._owner):
            owners = [s for s in file.former.symbols if s.short_name == self._owner] if file.former else []
            has_bases = any(owner.bases for owner in owners) or self._language.name == "rust"
            body = "\n".join(old_lines[symbol.start - 1 : symbol.end])
            if self._word.startswith("__") or _INHERITED.search(body) or (has_bases and not self._is_telling):
                return False
        before = {line.strip() for line in old_lines}
        return (
            not any(
                path == self._home
                and self._relations.line(path, line).strip() not in before
                and any(it.standing != LOCAL and not it.is_member and not self._is_talk(it) for it in found)
                for (path, line), found in self._lines.items()
            )
            or self._how == STRANDED
        )

    def _weigh(self, found: Occurrence) -> int | None:
        if found.role == MENTION or self._is_a_key(found):
            return self._weigh_mention(found) if self._how == GONE else None
        if found.standing in (RESOLVED, LOCAL):
            return None
        if family_of(self._relations.language(found.path)) != self._language.family:
            return DOUBTFUL if self._is_alone and self._is_telling and self._how == GONE else None
        if found.access == IMPORT and any(it.entry.line == found.line for it in self._broken_in(found.path)):
            return None  # it is among the broken imports
        if not found.is_member:
            return self._weigh_bare(found)
        certainty = self._tracer.sorter.means(found, self._file.path, self._symbol, is_gone=True)
        if certainty == RESOLVED or (self._home, "") in found.owners:
            return SURE
        if not self._owner:
            return self._weigh_qualified(found)
        if certainty != POSSIBLE or (found.owners and self._has_kin):
            return DOUBTFUL if self._is_alone and self._is_telling else None
        if self._has_kin:  # the key of some literal, or a named argument, is then too far-fetched
            is_selected = self._relations.line(found.path, found.line)[: found.column].endswith(
                (".", ">", ":")
            )
            return DOUBTFUL if is_selected and self._is_near[found.path] else None
        if self._is_near[found.path]:
            return SURE if self._is_telling or not found.owners else DOUBTFUL
        return SURE if self._is_telling and self._symbol.exported and not found.owners else DOUBTFUL

    def _weigh_bare(self, found: Occurrence) -> int | None:
        """A name that nothing in its scope defines any more."""
        path = found.path
        imports = self._tracer.sorter.facts(path, self._relations.texts[path]).imports
        broken = [it.entry for it in self._broken_in(path)]
        if any(entry.alias in (self._word, "") for entry in broken):
            return SURE if self._how == GONE else None
        modules = [entry.module for entry in imports if self._word in (entry.alias, entry.name)]
        if modules:  # a library's, unless it comes through a file of ours that has lost it
            is_ours = found.standing != LIBRARY or any(module.startswith(_OWN_MODULES) for module in modules)
            return DOUBTFUL if self._is_alone and is_ours and self._how == GONE else None
        is_reachable = not self._owner or not self._language.imports_all or self._language.family == "c"
        if self._tracer.sorter.means(found, self._file.path, self._symbol, is_gone=True) == RESOLVED:
            return SURE
        if path == self._home and is_reachable:
            return SURE
        is_beside = not self._language.imports_all and _folder(path) == _folder(self._file.path)
        if not self._owner and (
            is_beside or (self._is_near[path] and not self._has_kin and self._is_telling)
        ):
            return SURE
        if self._has_kin or self._how == STRANDED:
            return None
        return DOUBTFUL if self._is_telling or self._is_near[path] else None

    def _weigh_qualified(self, found: Occurrence) -> int | None:
        """``module.name``, where the module may be gone or may only have passed the name on."""
        qualifier = self._qualifier(found)
        if any(it.entry.alias == qualifier for it in self._broken_in(found.path)):
            return SURE if self._how == GONE else None
        if is_setting(self._file.path, self._symbol) and qualifier in self._file.path:
            return SURE if self._is_alone and self._how == GONE and self._is_telling else DOUBTFUL
        is_from_ours = any(not name for _, name in found.owners)
        if is_from_ours and (self._is_alone or any(self._is_near[path] for path, _ in found.owners)):
            return SURE if not self._has_kin else DOUBTFUL
        return DOUBTFUL if self._is_alone and self._is_telling and found.standing != LIBRARY else None

    def _weigh_mention(self, found: Occurrence) -> int | None:
        path = found.path
        setting = setting_of(self._relations, path, found.line, found.column)
        qualifier = squash(self._qualifier(found))
        is_qualified = qualifier == squash(self._owner or _module(self._file.path)) and bool(qualifier)
        is_its_own = self._is_alone and self._is_telling
        if setting == IN_PROSE:
            return TALK if is_its_own or (is_qualified and self._is_alone) else None
        is_companion = path != self._home and _stem(path) == _stem(self._home) and setting == IN_TEMPLATE
        if is_qualified and (self._is_alone or not self._is_still_offered()):
            return SURE
        if setting in (IN_STRING, IN_DATA):
            return DOUBTFUL if self._is_alone or (self._is_near[path] and not self._has_kin) else None
        if (is_its_own and self._symbol.exported) or (is_companion and self._is_bound(found)):
            return SURE
        return DOUBTFUL if self._is_alone or is_companion else None

    def _is_still_offered(self) -> bool:
        """Whether its file still has the name, as by an import, or a namesake has an owner of the same name."""
        for found in (
            it for occurrences in self._lines.values() for it in occurrences if it.standing == RESOLVED
        ):
            path, name = found.meanings[0]
            same_owner = (
                name.split(".")[-2:-1] == [self._owner]
                if self._owner
                else _module(path) == _module(self._home)
            )
            if same_owner or (found.path == self._home and bool(self._owner) == ("." in name)):
                return True
        return False

    def _is_bound(self, found: Occurrence) -> bool:
        """Whether a template has it in an expression, and not as a word of its text or as a member."""
        before = self._relations.line(found.path, found.line)[: found.column]
        return (
            bool(re.search(r"""(\{\{|\{Binding |[\])]="|\*\w+="|@\w* ?\(?)[^"}]*$""", before))
            and before[-1:] != "."
        )

    def _under_aliases(self, least: int) -> list[Left]:
        """``from a import gone as other``: the lines of the other name."""
        return [
            Left(path, line, least, USE)
            for path, broken in self._tracer.broken.items()
            for it in broken
            if it.of == self._file.path and it.entry.name == self._word != it.entry.alias != "" and it.name
            for line in numbers_of(self._relations.texts[path], it.entry.alias)
            if line != it.entry.line and (path, line) not in self._lines
        ]

    def _has_to_do_with_it(self, path: str) -> bool:
        relations = self._relations
        if (
            path == self._home
            or self._broken_in(path)
            or (self._owner and self._owner in relations.texts[path])
        ):
            return True
        if _folder(path) == _folder(self._home) and not self._language.imports_all:
            return True
        return relations.is_indexed(path) and self._home in relations.imports(path)

    def _broken_in(self, path: str) -> list[BrokenImport]:
        return [
            it
            for it in self._tracer.broken.get(path, ())
            if it.of == self._file.path or it.name == self._word
        ]

    def _qualifier(self, found: Occurrence) -> str:
        before = self._relations.line(found.path, found.line)[max(found.column - 100, 0) : found.column]
        qualified = _QUALIFIER.search(before)
        return qualified[1] if qualified else ""

    def _is_a_key(self, found: Occurrence) -> bool:
        return found.role == DEFINITION and is_data(found.path)

    def _is_talk(self, found: Occurrence) -> bool:
        return (
            found.role == MENTION
            and setting_of(self._relations, found.path, found.line, found.column) == IN_PROSE
        )


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _stem(path: str) -> str:
    """``cart.component`` for both its class and its template, and ``Cart`` for ``Cart.razor.cs`` too."""
    return _folder(path) + "/" + path.rpartition("/")[2].partition(".")[0]


def _module(path: str) -> str:
    *folders, name = _stem(path).split("/")
    return folders[-1] if name in _FOLDER_STEMS else name
