"""Says of each occurrence of a name in a file what it is."""

from __future__ import annotations

from coldstart.index.store import keys
from coldstart.index.store.snapshot import TEXT
from coldstart.languages import registry
from coldstart.languages.engine.facts import CALLABLE_KINDS, FIELD, TYPE_KINDS
from coldstart.languages.engine.passed_names import NOT_CALLED
from coldstart.languages.registry import LANGUAGES, family_of, language_of
from coldstart.languages.sightings import reader
from coldstart.languages.sightings import sighting as forms
from coldstart.navigate.uses.occurrence import (
    CALL,
    DEFINITION,
    IMPORT,
    LIBRARY,
    LOCAL,
    POSSIBLE,
    READ,
    RESOLVED,
    USE,
    WRITE,
    Occurrence,
)
from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Facts, Locals, Symbol
    from coldstart.languages.sightings.sighting import Sighting
    from coldstart.navigate.graph.relations import Relations
    from coldstart.navigate.uses.meanings import Meanings
    from coldstart.navigate.uses.occurrence import Address

_CODE_KINDS = TYPE_KINDS | CALLABLE_KINDS


class Sorter:
    """Serves one query, of any number of names and files."""

    def __init__(self, relations: Relations) -> None:
        self._relations = relations
        self._meanings: Meanings | None = None
        self._unindexed: dict[str, Facts] = {}
        self._locals: Memo[str, Locals] = Memo(
            lambda path: relations.snapshot.row(TEXT, relations.ids[path], keys.LOCALS), most=50
        )
        self._ancestors: Memo[Address, list[Address]] = Memo(lambda owner: relations.ancestors(*owner))

    def sort(self, path: str, text: str, name: str) -> list[Occurrence]:
        """In the order of the text. A file that is not indexed, such as a very large one, is parsed now."""
        if name not in text:
            return []
        is_indexed = self._relations.snapshot.id_of(path) is not None
        language, facts = self._language(path, text), self.facts(path, text)
        sightings = reader.sight(
            path,
            text,
            name,
            LANGUAGES[language],
            facts,
            lambda: self._locals[path] if is_indexed else facts.locals,
        )
        linked = self._linked_calls(path, name, sightings) if is_indexed else {}
        found = []
        for sighting in sightings:
            column = sighting.start - text.rfind("\n", 0, sighting.start) - 1
            occurrence = Occurrence(path, sighting.line, column)
            if sighting.symbol:
                occurrence.role, occurrence.standing = DEFINITION, RESOLVED
                occurrence.access = WRITE if sighting.is_written else ""
                occurrence.meanings = [(path, sighting.symbol.name)]
            elif sighting.start in linked:
                occurrence.role, occurrence.standing, occurrence.meanings = (
                    CALL,
                    RESOLVED,
                    linked[sighting.start],
                )
                occurrence.is_member = "." in sighting.ref
            elif sighting.form != forms.TEXT:
                occurrence.role = CALL if sighting.is_called else USE
                if not sighting.is_called:
                    occurrence.access = IMPORT if sighting.entry else WRITE if sighting.is_written else READ
                if sighting.form == forms.LOCAL:
                    occurrence.standing = LOCAL
                else:
                    self._linker().settle(occurrence, sighting, name, language, facts)
            found.append(occurrence)
            if sighting.sets:
                found += self._second_meaning(occurrence, sighting, language, facts)
        return found

    def _second_meaning(
        self, first: Occurrence, sighting: Sighting, language: str, facts: Facts
    ) -> list[Occurrence]:
        """``self.total = 0`` in a subclass also sets the field of its base."""
        write = Occurrence(first.path, first.line, first.column)
        write.role, write.access = USE, WRITE
        sighting.form, sighting.ref, sighting.is_called = forms.KEY, sighting.sets, False
        self._linker().settle(write, sighting, sighting.sets, language, facts)
        write.meanings = [address for address in write.meanings if address not in first.meanings]
        return [write] if write.meanings or write.standing == POSSIBLE else []

    def facts(self, path: str, text: str) -> Facts:
        """The file's outline, whether or not it is indexed."""
        if self._relations.snapshot.id_of(path) is not None:
            return self._relations.facts(path)
        if path not in self._unindexed:
            self._unindexed[path] = registry.extract(path, text)
        return self._unindexed[path]

    def means(self, occurrence: Occurrence, path: str, symbol: Symbol, is_gone: bool = False) -> str:
        """RESOLVED or POSSIBLE if the occurrence is this symbol's, else "". It may be one that a change removed."""
        if occurrence.standing in ("", LOCAL):
            return ""
        owner = symbol.name.rpartition(".")[0]
        language = LANGUAGES[language_of(path)]
        if occurrence.standing == RESOLVED:
            if (path, symbol.name) in occurrence.meanings:
                return RESOLVED if self._fits(occurrence, path, symbol) else ""
            is_virtual = symbol.kind in ("method", "property") or (
                symbol.kind == FIELD and not language.type_first
            )
            is_related = owner and is_virtual and occurrence.role != DEFINITION and not is_gone
            return POSSIBLE if is_related and self._is_related(occurrence, path, owner) else ""
        if is_gone and self._was_sought_in(occurrence, path, owner):
            return RESOLVED
        if language.name != "text" and family_of(language_of(occurrence.path)) not in (
            language.family,
            "text",
        ):
            return ""
        if occurrence.standing == LIBRARY:
            return POSSIBLE if is_gone and not occurrence.is_member else ""
        if occurrence.is_member:
            is_from_module = any(not name for _, name in occurrence.owners)
            return (
                POSSIBLE
                if (owner or is_from_module or is_gone) and self._fits(occurrence, path, symbol)
                else ""
            )
        is_in_reach = not owner or language.family not in ("python", "javascript", "go", "php")
        return POSSIBLE if is_in_reach and self._fits(occurrence, path, symbol) else ""

    def _fits(self, occurrence: Occurrence, path: str, symbol: Symbol) -> bool:
        """A field and a method may share a name: a call means the method, and anything else the field."""
        if occurrence.access == IMPORT or self._relations.snapshot.id_of(path) is None:
            return True
        is_code = symbol.kind in _CODE_KINDS
        if occurrence.role == DEFINITION:
            return symbol.start <= occurrence.line <= symbol.end
        if is_code == (occurrence.role == CALL) or symbol.kind in TYPE_KINDS:
            return True
        return all((it.kind in _CODE_KINDS) == is_code for it in self._relations.named(path, symbol.name))

    def _is_related(self, occurrence: Occurrence, path: str, owner: str) -> bool:
        """Whether it means a member that this type's overrides, or is overridden by."""
        if (path, owner) in occurrence.owners:
            return True
        if self._relations.snapshot.id_of(path) is None:
            return False
        above = self._ancestors[path, owner]
        return any((place, name.rpartition(".")[0]) in above for place, name in occurrence.meanings)

    def _was_sought_in(self, occurrence: Occurrence, path: str, owner: str) -> bool:
        folder = path.rpartition("/")[0]
        is_split = LANGUAGES[language_of(path)].splits_types
        return any(
            name == owner and (place == path or (is_split and place.rpartition("/")[0] == folder))
            for place, name in occurrence.owners
        )

    def _language(self, path: str, text: str) -> str:
        is_indexed = self._relations.snapshot.id_of(path) is not None
        return self._relations.language(path) if is_indexed else language_of(path, text)

    def _linked_calls(self, path: str, name: str, sightings: list[Sighting]) -> dict[int, list[Address]]:
        """By offset, the calls that the index has resolved. It knows only their lines."""
        by_line: dict[int, list[Sighting]] = {}
        for sighting in sightings:
            if sighting.form in (forms.NAMED, forms.TEXT) and not sighting.is_written:
                by_line.setdefault(sighting.line, []).append(sighting)
        is_code = LANGUAGES[self._relations.language(path)].category == registry.CODE
        targets: dict[int, list[Address]] = {}
        for place, calls in self._relations.calls_from(path).items() if by_line else ():
            for called, sites in calls.items():
                if called.endswith(name) and called.rpartition(".")[2] == name:
                    for line, count in zip(sites[::2], sites[1::2]):
                        if line in by_line and count != NOT_CALLED:
                            targets.setdefault(line, []).append((place, called))
        linked: dict[int, list[Address]] = {}
        for line, addresses in targets.items():
            named = [it for it in by_line[line] if it.form == forms.NAMED]
            called_here = [it for it in named if it.is_called] or named[-1:] or by_line[line][-1:]
            is_read = is_code and not called_here[0].is_called and self._is_data(*addresses[0])
            if not is_read and (len(called_here) == 1 or (len(set(addresses)) == 1 < len(addresses))):
                linked.update((it.start, list(dict.fromkeys(addresses))) for it in called_here)
        return linked

    def _is_data(self, path: str, name: str) -> bool:
        """Ruby and Scala read a property as they call a method."""
        return all(it.kind in ("property", FIELD) for it in self._relations.named(path, name))

    def _linker(self) -> Meanings:
        if not self._meanings:
            from coldstart.navigate.uses.meanings import Meanings

            self._meanings = Meanings(self._relations, self._unindexed)
        return self._meanings
