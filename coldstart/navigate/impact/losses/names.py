"""The lines that still use a symbol after it was removed, or moved out of their reach.

Every line with its name is weighed. The linker is certain of some; for the rest it counts whether the name is a
telling one, whether anything else still has it, and whether the file has to do with the one that lost it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from coldstart.index.store import roles
from coldstart.languages.engine.facts import CALLABLE_KINDS, Symbol
from coldstart.languages.registry import LANGUAGES, family_of, language_of
from coldstart.navigate.graph.holders import lines_holding, numbers_of
from coldstart.navigate.graph.linking import View
from coldstart.navigate.graph.relations import Address, Relations, Site
from coldstart.navigate.impact.file_change import FileChange
from coldstart.navigate.impact.losses import ties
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
    is_telling,
    setting_of,
)  # fmt: skip
from coldstart.navigate.impact.losses.visibility import was_private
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
from coldstart.navigate.uses.sorter import Sorter
from coldstart.system.memo import Memo
from coldstart.text.terms import squash

Lines = dict[Site, list[Occurrence]]

_QUALIFIER = re.compile(r"(\w+)(?:\.|::?|#|->|@)$")
# A call's first argument, before the strings that follow it: `patch.object(orders, "`.
_FIRST_ARGUMENT = re.compile(r"""\(\s*["']?[\w./]*?(\w+)["']?,\s*[(\[]?\s*(?:["']\w+["'],\s*)*["']\Z""")
_POLYFILL = re.compile(r"unless defined\?|! ?(?:function_exists|class_exists|defined)\(")
_SETTINGS = ("settings", "config", "conf")
_OWN_MODULES = (".", "@/", "~", "#", "crate", "super", "self")
_MOST_NAMESAKES = 20
_CALL_LINES = 12  # above a string, in which its call may open
_FOLDER_STEMS = ("index", "__init__", "mod")  # such a file is imported by its folder's name


class _Word:
    """The lines with one name, however many of the removed symbols had it."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.traced = 0  # symbols
        self.homes: set[str] = set()  # of those
        self.sites_in: dict[str, list[Site]] = {}
        self.sought_in: dict[str, list[Site]] = {}  # by the type or module in which the name was looked up
        self.resolved: set[tuple[str, Address]] = set()
        self.definers: set[str] = set()
        for site, occurrences in lines.items():
            self.sites_in.setdefault(site[0], []).append(site)
            for found in occurrences:
                for path, name in found.owners:
                    self.sought_in.setdefault(name.rpartition(".")[2] or path, []).append(site)
                if found.standing == RESOLVED:
                    self.resolved.add((found.path, found.meanings[0]))
                if found.role == DEFINITION and not is_data(found.path):
                    self.definers.add(found.path)
        self.families = {family_of(language_of(path)) for path in self.definers}
        self.is_redefined: dict[str, bool] = {}  # by file


class NameTracer:
    def __init__(self, relations: Relations, sorter: Sorter, then: View, broken: list[BrokenImport]) -> None:
        self.relations = relations
        self.sorter = sorter
        # By the importing file and what it misses: a file, or a name. Each has its line and its alias.
        self.broken: dict[tuple[str, str], set[int | str]] = {}
        self.aliased: dict[tuple[str, str], list[BrokenImport]] = {}  # by the file and the name
        self.losers: dict[str, set[str]] = {}  # the files with broken imports of each
        for found in broken:
            for missed in (found.of, found.name):
                self.broken.setdefault((found.path, missed), set()).update(
                    [found.entry.line, found.entry.alias]
                )
            self.losers.setdefault(found.of, set()).add(found.path)
            if found.name and found.entry.alias not in ("", found.entry.name):
                self.aliased.setdefault((found.of, found.entry.name), []).append(found)
        self.words: Memo[str, _Word] = Memo(
            lambda word: _Word(sorted_lines(sorter, relations, word, lines_holding(relations, word)))
        )
        former = Sorter(relations, then)
        # By a file and a name, then by line and column: what it would mean if nothing had been removed.
        self.meant: Memo[tuple[str, str], dict[tuple[int, int], Sequence[Address]]] = Memo(
            lambda key: {
                (it.line, it.column): it.meanings
                for it in former.sort(key[0], relations.texts[key[0]], key[1])
                if it.standing == RESOLVED
            }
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
        self._known = known = tracer.words[self._word]
        self._is_telling = is_telling(self._word)
        self._is_alone = not known.definers  # nothing else has the name
        self._has_kin = self._language.family in known.families
        self._is_near = Memo(self._has_to_do_with_it)

    def left(self) -> list[Left]:
        least = SURE if self._is_surely_gone() else DOUBTFUL
        found = []
        for path, line in self._sites():
            occurrences = self._known.lines[path, line]
            verdicts = [(level, it.role) for it in occurrences if (level := self._weigh(it)) is not None]
            if verdicts:
                level, role = min(verdicts)
                is_generated = self._relations.role(path) == roles.BORROWED  # nobody mends it by hand
                if not is_generated or (self._is_alone and self._is_telling):
                    found.append(Left(path, line, max(level, DOUBTFUL if is_generated else least), role))
        if self._how == GONE and not self._has_kin and self._known.traced <= _MOST_NAMESAKES:
            found += ties.in_other_styles(self._relations, self._file, self._symbol)
        return found + self._under_aliases(least)

    def _sites(self) -> list[Site]:
        """After many namesakes every line has been weighed as anyone's, so only this one's own are left."""
        known, relations = self._known, self._relations
        is_first_here = self._home not in known.homes
        known.homes.add(self._home)
        known.traced += 1
        if known.traced <= _MOST_NAMESAKES:
            return list(known.lines)
        importers = relations.importers(self._home) if relations.is_indexed(self._home) else ()
        near = (
            {self._home, *importers, *self._tracer.losers.get(self._file.path, ())} if is_first_here else ()
        )
        own = {site for path in near for site in known.sites_in.get(path, ())}
        return sorted(own.union(known.sought_in.get(self._owner or self._home, ())))

    def _is_surely_gone(self) -> bool:
        """Not if a base or the platform may have it too, or a new line may define it in an unparsed way."""
        file, symbol = self._file, self._symbol
        if symbol.kind == "method" or (symbol.kind in CALLABLE_KINDS and self._owner):
            has_bases = self._owner in file.former_heirs or self._language.name == "rust"
            if ties.is_inherited(file, symbol) or (has_bases and not self._is_telling):
                return False
        if _POLYFILL.search("\n".join(file.old_lines[max(symbol.start - 2, 0) : symbol.start])):
            return False
        known = self._known
        if self._home not in known.is_redefined:
            known.is_redefined[self._home] = any(
                self._relations.line(*site).strip() not in file.bare_old_lines
                and any(
                    it.standing != LOCAL and not it.is_member and not self._is_talk(it)
                    for it in known.lines[site]
                )
                for site in known.sites_in.get(self._home, ())
            )
        return not known.is_redefined[self._home] or self._how == STRANDED

    def _weigh(self, found: Occurrence) -> int | None:
        if found.role == MENTION or self._is_a_key(found):
            return self._weigh_mention(found) if self._how == GONE else None
        if found.standing == LOCAL:
            level = ties.weigh_taker(self._relations, self._file, self._symbol, found)
            return level if level is None or self._is_alone else DOUBTFUL
        is_kin = family_of(self._relations.language(found.path)) == self._language.family
        if (
            self._has_no_body
            and is_kin
            and found.standing == RESOLVED
            and found.meanings[0][1] == self._symbol.name
        ):
            return DOUBTFUL if found.role == DEFINITION else SURE
        if found.role == DEFINITION:
            return ties.weigh_namesake(self._relations, self._file, self._symbol, found.meanings[0])
        if found.standing == RESOLVED:
            return None
        if not is_kin:
            return DOUBTFUL if self._is_alone and self._is_telling and self._how == GONE else None
        if found.access == IMPORT and self._is_broken(found.path, found.line):
            return None  # it is among the broken imports
        level = self._weigh_member(found) if found.is_member else self._weigh_bare(found)
        return SURE if level != SURE and self._how == GONE and self._meant_it(found) else level

    def _weigh_member(self, found: Occurrence) -> int | None:
        certainty = self._tracer.sorter.means(found, self._file.path, self._symbol, is_gone=True)
        if certainty == RESOLVED or (self._home, "") in found.owners:
            return SURE
        if not self._owner and self._symbol.kind == "method" and self._is_alone and self._is_telling:
            return DOUBTFUL if found.standing == LIBRARY else SURE  # of an object that has no name
        if not self._owner:
            return self._weigh_qualified(found)
        if self._is_alone and self._is_telling and self._qualifier(found) == self._owner:
            return SURE
        if certainty != POSSIBLE or (found.owners and self._has_kin):
            return DOUBTFUL if self._is_alone and self._is_telling else None
        if self._has_kin:  # the key of some literal, or a named argument, is then too far-fetched
            is_selected = self._relations.line(found.path, found.line)[: found.column].endswith(
                (".", ">", ":")
            )
            return DOUBTFUL if is_selected and self._is_near[found.path] else None
        if self._language.has_overloads and self._was_private:
            return DOUBTFUL if found.path == self._home else None  # its few users have known types
        if self._is_near[found.path]:
            return SURE if self._is_telling or not found.owners else DOUBTFUL
        return SURE if self._is_telling and self._symbol.exported and not found.owners else DOUBTFUL

    def _meant_it(self, found: Occurrence) -> bool:
        """Whether the linker would resolve it to the symbol if that were back, and no library stands in."""
        if found.standing == LIBRARY and self._language.imports_all:
            return False
        key = found.path, self._word
        return (self._file.path, self._symbol.name) in self._tracer.meant[key].get(
            (found.line, found.column), ()
        )

    def _weigh_bare(self, found: Occurrence) -> int | None:
        """A name that nothing in its scope defines any more."""
        path = found.path
        imports = self._tracer.sorter.facts(path, self._relations.texts[path]).imports
        if self._is_broken(path, self._word) or self._is_broken(path, ""):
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
        if self._is_broken(found.path, qualifier):
            return SURE if self._how == GONE else None
        is_setting = self._tracer.sorter.reads_setting(found, self._file.path, self._symbol)
        if is_setting and (qualifier in self._file.path or qualifier.lower().endswith(_SETTINGS)):
            return SURE if self._is_alone and self._how == GONE and self._is_telling else DOUBTFUL
        is_from_ours = any(not name for _, name in found.owners)
        if is_from_ours and (self._is_alone or any(self._is_near[path] for path, _ in found.owners)):
            return SURE if not self._has_kin else DOUBTFUL
        return DOUBTFUL if self._is_alone and self._is_telling and found.standing != LIBRARY else None

    def _weigh_mention(self, found: Occurrence) -> int | None:
        path = found.path
        setting = setting_of(self._relations, path, found.line, found.column)
        qualifier = squash(self._qualifier(found) or (self._sought_in(found) if setting == IN_STRING else ""))
        is_qualified = qualifier == squash(self._owner or _module(self._file.path)) and bool(qualifier)
        is_its_own = self._is_alone and self._is_telling
        if setting == IN_PROSE:
            return TALK if is_its_own or (is_qualified and self._is_alone) else None
        is_companion = path != self._home and _stem(path) == _stem(self._home) and setting == IN_TEMPLATE
        if is_qualified and (self._is_alone or not self._is_still_offered):
            return SURE
        if setting in (IN_STRING, IN_DATA):
            is_likely = not self._has_kin or (self._is_telling and path not in self._known.definers)
            return DOUBTFUL if self._is_alone or (is_likely and self._is_near[path]) else None
        if (is_its_own and self._symbol.exported) or (is_companion and self._is_bound(found)):
            return SURE
        return DOUBTFUL if self._is_alone or is_companion else None

    @cached_property
    def _has_no_body(self) -> bool:
        """In C and C++ its calls still resolve, to a prototype."""
        symbol = self._symbol
        had_body = symbol.kind in CALLABLE_KINDS and "}" in "".join(
            self._file.old_lines[symbol.end - 1 : symbol.end]
        )
        is_linked = self._language.family == "c" and symbol.exported
        return is_linked and had_body and not ties.bodies_of(self._relations, symbol)

    @cached_property
    def _was_private(self) -> bool:
        return was_private(self._file, self._symbol)

    @cached_property
    def _is_still_offered(self) -> bool:
        """Whether its file still has the name, as by an import, or a namesake has an owner of the same name."""
        for place, (path, name) in self._known.resolved:
            same_owner = (
                name.split(".")[-2:-1] == [self._owner]
                if self._owner
                else _module(path) == _module(self._home)
            )
            if same_owner or (place == self._home and bool(self._owner) == ("." in name)):
                return True
        return False

    def _is_bound(self, found: Occurrence) -> bool:
        """Whether a template has it in an expression, and not as a word of its text or as a member."""
        before = self._relations.line(found.path, found.line)[: found.column]
        if found.path.endswith("xaml") and self._symbol.kind == "method":  # an event's handler
            return bool(re.search(r'\s(?!Text=|Content=|Header=|Title=|Name=)\w+="$', before))
        return (
            bool(re.search(r"""(\{\{|\{Binding |[\])]="|\*\w+="|@\w* ?\(?)[^"}]*$""", before))
            and before[-1:] != "."
        )

    def _under_aliases(self, least: int) -> list[Left]:
        """``from a import gone as other``: the lines of the other name."""
        return [
            Left(it.path, line, least, USE)
            for it in self._tracer.aliased.get((self._file.path, self._word), ())
            for line in numbers_of(self._relations.texts[it.path], it.entry.alias)
            if line != it.entry.line and (it.path, line) not in self._known.lines
        ]

    def _has_to_do_with_it(self, path: str) -> bool:
        relations = self._relations
        if (
            path == self._home
            or any((path, missed) in self._tracer.broken for missed in (self._file.path, self._word))
            or (self._owner and self._owner in relations.texts[path])
        ):
            return True
        if _folder(path) == _folder(self._home) and not self._language.imports_all:
            return True
        return relations.is_indexed(path) and self._home in relations.imports(path)

    def _is_broken(self, path: str, line_or_alias: int | str) -> bool:
        """Whether the file has such an import of this symbol's file or name, and the change broke it."""
        broken = self._tracer.broken
        return any(
            line_or_alias in broken.get((path, missed), ()) for missed in (self._file.path, self._word)
        )

    def _qualifier(self, found: Occurrence) -> str:
        before = self._relations.line(found.path, found.line)[max(found.column - 100, 0) : found.column]
        qualified = _QUALIFIER.search(before)
        return qualified[1] if qualified else ""

    def _sought_in(self, found: Occurrence) -> str:
        """For a name in quotes, the module or object in which reflection may look it up."""
        *above, line = self._relations.source(found.path)[max(found.line - _CALL_LINES, 1) : found.line + 1]
        call = _FIRST_ARGUMENT.search("\n".join([*above, line[: found.column]])[-600:])
        return call[1] if call and line[found.column + len(self._word) :].startswith(("'", '"')) else ""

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
