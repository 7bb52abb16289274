"""Where a name is still written after its definition was removed, or moved out of reach.

Only calls are indexed by line, so the text is searched, and the linker is asked what each hit meant.
A local of the same name cannot be told from a use.
"""

from __future__ import annotations

import re

from coldstart.languages.registry import CODE, LANGUAGES, category_of, family_of
from coldstart.link.values import IN_A_FILE, SYMBOLS, address_of, is_external
from coldstart.navigate.impact.changes import FileChange
from coldstart.navigate.impact.prior_links import Comparison

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.navigate.graph.callers import Site
    from coldstart.navigate.graph.relations import Address
    from coldstart.navigate.impact.broken_imports import BrokenImport

_WORD = re.compile(r"\w+")
_STEP = re.compile(r"\??\.|::|->")
_CHAIN = re.compile(rf"\w+(?:(?:{_STEP.pattern})\w+)*")
_COMMENTS = ("//", "/*", "* ", "# ")


class LostNames:
    """Both tables are by the former file and the dotted name."""

    def __init__(self, comparison: Comparison, files: list[FileChange], broken: list[BrokenImport]) -> None:
        self.uses: dict[Address, list[Site]] = {}
        # The first line with the word, in the file itself and in each that imports or imported it.
        self.mentions: dict[Address, list[Site]] = {}
        self._comparison = comparison
        self._relations = comparison.relations
        self._broken: dict[str, list[BrokenImport]] = {}
        for found in broken:
            self._broken.setdefault(found.path, []).append(found)
        self._removed: set[Address] = set()
        self._moved: set[Address] = set()
        self._searched: dict[str, set[str]] = {}  # file -> the words to look up in it
        self._watched: dict[str, list[Address]] = {}  # file -> the names of which any mention counts
        for file in files:
            if file.path in comparison.former:
                self._plan(file, {found.path for found in broken if found.of == file.path})
        for path in sorted(self._searched.keys() | self._watched.keys()):
            self._search(path)

    def is_of_a_library(self, site: Site, name: str) -> bool:
        """Whether the calls of this name on a line did not lead into the repository before either."""
        path, line = site
        meanings = [
            self._comparison.then.meaning(path, line, ref, count)
            for ref, at, count in self._relations.written_calls(path)
            if at == line and ref.rpartition(".")[2] == name
        ]
        return bool(meanings) and all(map(is_external, meanings))

    def _plan(self, file: FileChange, former_importers: set[str]) -> None:
        comparison, relations = self._comparison, self._relations
        language = comparison.then.language(file.path)
        family, is_code = family_of(language), category_of(language) == CODE
        near = set(former_importers)
        if home := file.renamed_to if file.path in comparison.gone else file.path:
            near.update(relations.importers(home), [home] * is_code)
        removed = file.outermost_removed()
        moved = (
            [] if LANGUAGES[language].imports_all else file.moved
        )  # there, mending the imports mends a move
        self._removed.update((file.path, symbol.name) for symbol in removed)
        self._moved.update((file.path, symbol.name) for symbol in moved)
        for path in near:
            self._watched.setdefault(path, []).extend({(file.path, symbol.name) for symbol in removed})
        if not is_code or not (removed or moved):
            return
        near |= comparison.affected(file.path)
        for symbol in removed + moved:
            far = relations.mentioning(symbol.name) if "." not in symbol.name else ()
            for path in near.union(far):
                if family_of(comparison.now.language(path)) == family:
                    self._searched.setdefault(path, set()).add(symbol.short_name)

    def _search(self, path: str) -> None:
        broken, watched = self._broken.get(path, []), self._watched.get(path, [])
        searched = self._searched.get(path, set()) | {found.entry.alias for found in broken}
        wanted = searched | {_word(name) for _, name in watched}
        listed = {found.entry.line for found in broken}
        first_lines: dict[str, int] = {}
        for number, line in enumerate(self._relations.source(path)):
            words = wanted.intersection(_WORD.findall(line))
            for word in words:
                first_lines.setdefault(word, number)
            if words & searched and number not in listed and not line.lstrip().startswith(_COMMENTS):
                for address in {self._lost(path, number, ref) for ref in _refs(line, searched)}:
                    if address:
                        self.uses.setdefault(address, []).append((path, number))
        for address in watched:
            if number := first_lines.get(_word(address[1]), 0):
                self.mentions.setdefault(address, []).append((path, number))

    def _lost(self, path: str, line: int, ref: str) -> Address | None:
        """The definition that the ref led to, if it now leads to none."""
        then, now = self._comparison.then, self._comparison.now
        old = then.meaning(path, line, ref)
        address = address_of(old)
        if old.kind not in SYMBOLS or not (address in self._removed or address in self._moved):
            return None
        new, head = now.meaning(path, line, ref), ref.partition(".")[0]
        rests_on_broken_import = any(
            found.entry.alias == head or (not found.entry.alias and found.of == old.place)
            for found in self._broken.get(path, ())
        )
        if rests_on_broken_import:
            return address if address in self._removed and new.kind not in IN_A_FILE else None
        is_replaced = new.kind in IN_A_FILE or (is_external(new) and now.world.bindings(path, head))
        return None if is_replaced else address


def _word(name: str) -> str:
    """The last name without its marks, as in ``valid?`` and ``$store``."""
    return max(_WORD.findall(name.rpartition(".")[2]), key=len, default="")


def _refs(line: str, words: set[str]) -> list[str]:
    """Each of the words on the line, with the names that lead up to it."""
    refs = []
    for match in _CHAIN.finditer(line):
        names, before = _STEP.split(match[0]), line[max(match.start() - 3, 0) : match.start()]
        if before.endswith((".", "->")) and not before.endswith(".."):
            continue  # a member of what some expression gives
        for at, name in enumerate(names):
            if name in words:
                head = "@" if at and names[0] in ("self", "Self", "this") else names[0]
                refs.append(".".join([head, *names[1 : at + 1]]))
    return refs
