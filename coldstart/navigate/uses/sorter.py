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
from coldstart.navigate.graph.holders import numbers_of
from coldstart.navigate.uses.fixtures import may_take
from coldstart.navigate.uses.occurrence import (
    ANY_OTHER,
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
from coldstart.text.terms import parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Facts, Locals, Symbol
    from coldstart.languages.registry import Language
    from coldstart.languages.sightings.sighting import Sighting
    from coldstart.navigate.graph.linking import View
    from coldstart.navigate.graph.relations import Relations
    from coldstart.navigate.uses.meanings import Meanings
    from coldstart.navigate.uses.occurrence import Address

_FEW_DEFINERS = 8
_DECORATOR_LINES = 8
_FEW_NAMES = 8  # of one file; for more, all of it is made ready at once
_CODE_KINDS = TYPE_KINDS | CALLABLE_KINDS
_SETTINGS_WORDS = ("setting", "conf")
_OPEN_OBJECTS = ("python", "javascript", "ruby", "php")  # where any code may give an object a field


class Sorter:
    """Serves one query, of any number of names and files. With a ``view``, names mean what they would there."""

    def __init__(self, relations: Relations, view: View | None = None) -> None:
        self._view = view
        self._relations = relations
        self._meanings: Meanings | None = None
        self._unindexed: dict[str, Facts] = {}
        self._locals: Memo[str, Locals] = Memo(
            lambda path: relations.snapshot.row(TEXT, relations.ids[path], keys.LOCALS), most=50
        )
        self._definers: Memo[str, list[str]] = Memo(relations.defining)
        self._has_word: Memo[tuple[str, str], bool] = Memo(
            lambda it: bool(numbers_of(relations.texts[it[0]], it[1]))
        )
        self._asked: dict[str, int] = {}  # how many names each file was sorted for
        self._readers: dict[str, reader.Reader] = {}
        self._ancestors: Memo[Address, set[Address]] = Memo(lambda owner: set(relations.ancestors(*owner)))

    def sort(self, path: str, text: str, name: str) -> list[Occurrence]:
        """In the order of the text. A file that is not indexed, such as a very large one, is parsed now."""
        sightings = forms.find(text, name)
        language = LANGUAGES[language_of(path, text)] if sightings else None
        if not language or not language.extractor:
            return [Occurrence(path, sighting.line, sighting.column) for sighting in sightings]
        is_indexed = self._relations.snapshot.id_of(path) is not None
        self._asked[path] = self._asked.get(path, 0) + 1
        if is_indexed and (calls := self._only_linked_calls(path, text, name, sightings)):
            return calls
        facts = self.facts(path, text)

        def locals_() -> Locals:
            return self._locals[path] if is_indexed else facts.locals

        if self._asked[path] <= _FEW_NAMES or not reader.may_be_code(name, language):
            reader.sight(path, text, sightings, language, facts, locals_)
        else:
            if path not in self._readers:
                self._readers[path] = reader.of_whole_file(path, text, language, facts, locals_)
            self._readers[path].read(text, name, sightings)
        linked = self._linked_calls(path, name, sightings, language) if is_indexed else {}
        found = []
        for sighting in sightings:
            occurrence = Occurrence(path, sighting.line, sighting.column)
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
                    self._linker().settle(occurrence, sighting, name, language.name, facts)
            found.append(occurrence)
            if sighting.sets:
                found += self._second_meaning(occurrence, sighting, language.name, facts)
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
        if sighting.only_overrides:
            write.standing = POSSIBLE if write.meanings else LOCAL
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
        if occurrence.standing == LOCAL and not is_gone:
            opening = self._relations.source(path)[symbol.start : symbol.start + _DECORATOR_LINES]
            return POSSIBLE if may_take(occurrence.path, path, symbol, opening) else ""
        if occurrence.standing in ("", LOCAL):
            return ""
        owner = symbol.name.rpartition(".")[0]
        language = LANGUAGES[language_of(path)]
        if ANY_OTHER in occurrence.meanings and (path, symbol.name) not in occurrence.meanings:
            is_akin = family_of(language_of(occurrence.path)) == language.family
            return POSSIBLE if owner and is_akin and self._fits(occurrence, path, symbol) else ""
        if occurrence.standing == RESOLVED:
            if (path, symbol.name) in occurrence.meanings:
                return RESOLVED if self._fits(occurrence, path, symbol) else ""
            is_virtual = symbol.kind in ("method", "property") or (
                symbol.kind == FIELD and not language.type_first
            )
            is_related = owner and is_virtual and occurrence.role != DEFINITION and not is_gone
            return POSSIBLE if is_related and self._is_related(occurrence, path, owner) else ""
        if occurrence.meanings:
            return POSSIBLE if (path, symbol.name) in occurrence.meanings else ""
        if is_gone and self._was_sought_in(occurrence, path, owner):
            return RESOLVED
        if language.name != "text" and family_of(language_of(occurrence.path)) not in (
            language.family,
            "text",
        ):
            return ""
        if self.reads_setting(occurrence, path, symbol):
            return POSSIBLE
        if (
            occurrence.standing == LIBRARY
            and occurrence.is_indirect
            and self._may_be_held(occurrence, symbol)
        ):
            return POSSIBLE if self._fits(occurrence, path, symbol) else ""
        if occurrence.standing == LIBRARY and occurrence.is_member:
            # A type of ours with a library's base, such as a record, may hold any field.
            is_open = language.family in _OPEN_OBJECTS and any(name for _, name in occurrence.owners)
            is_field = symbol.kind == FIELD and occurrence.role == USE and len(parts(symbol.short_name)) > 1
            return POSSIBLE if is_open and is_field and not is_gone else ""
        if occurrence.standing == LIBRARY:
            return POSSIBLE if is_gone else ""
        if occurrence.is_member:
            is_from_module = any(not name for _, name in occurrence.owners)
            return (
                POSSIBLE
                if (owner or is_from_module or is_gone) and self._fits(occurrence, path, symbol)
                else ""
            )
        is_in_reach = not owner or language.family not in ("python", "javascript", "go", "php")
        if symbol.kind == FIELD and occurrence.path.endswith((".c", ".rs")):
            return ""
        return POSSIBLE if is_in_reach and self._fits(occurrence, path, symbol) else ""

    def reads_setting(self, occurrence: Occurrence, path: str, symbol: Symbol) -> bool:
        """Whether a library may hand the constant back here, as a member of an object like Django's ``settings``."""
        if not occurrence.is_member or "." in symbol.name or not symbol.name.isupper():
            return False
        before = self._relations.line(occurrence.path, occurrence.line)[: occurrence.column][-100:]
        receiver = "".join(parts(before.replace("(", " ").rpartition(" ")[2])[-1:])
        return any(word in receiver or word in path.lower() for word in _SETTINGS_WORDS)

    def _may_be_held(self, occurrence: Occurrence, symbol: Symbol) -> bool:
        """A library's object may hold one of ours. That is likely if the name is telling, or the file has its type."""
        owner = symbol.name.rpartition(".")[0].rpartition(".")[2]
        return bool(owner) and (len(parts(symbol.short_name)) > 1 or self._has_word[occurrence.path, owner])

    def _fits(self, occurrence: Occurrence, path: str, symbol: Symbol) -> bool:
        """A field and a method may share a name: a call means the method, and anything else the field."""
        if occurrence.access == IMPORT or self._relations.snapshot.id_of(path) is None:
            return True
        is_code = symbol.kind in _CODE_KINDS
        if occurrence.role == DEFINITION:
            return symbol.start <= occurrence.line <= symbol.end
        if symbol.kind in TYPE_KINDS:
            return (
                occurrence.path != path or symbol.exported or self._is_latest(path, symbol, occurrence.line)
            )
        if is_code == (occurrence.role == CALL):
            return True
        return all((it.kind in _CODE_KINDS) == is_code for it in self._relations.named(path, symbol.name))

    def _is_latest(self, path: str, symbol: Symbol, line: int) -> bool:
        """A function may define a class several times over, and then each use means the one before it."""
        starts = [it.start for it in self._relations.named(path, symbol.name) if it.kind == symbol.kind]
        return len(starts) < 2 or symbol.start == max((it for it in starts if it <= line), default=starts[0])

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

    def _only_linked_calls(
        self, path: str, text: str, name: str, sightings: list[Sighting]
    ) -> list[Occurrence]:
        """Most files that hold a function's name only call it. The index has those calls, so no code is read."""
        if path in self._definers[name] or not all(text.startswith("(", it.end) for it in sightings):
            return []
        targets = self._targets(path, name)
        if len({it.line for it in sightings} & targets.keys()) < len(sightings):
            return []
        found = [Occurrence(path, sighting.line, sighting.column) for sighting in sightings]
        for call, sighting in zip(found, sightings):
            call.role, call.standing, call.meanings = CALL, RESOLVED, targets[call.line]
            call.is_member = text.endswith((".", "->", "::"), 0, sighting.start)
        return found

    def _linked_calls(
        self, path: str, name: str, sightings: list[Sighting], language: Language
    ) -> dict[int, list[Address]]:
        """By offset, the calls that the index has resolved. It knows only their lines."""
        by_line: dict[int, list[Sighting]] = {}
        for sighting in sightings:
            if sighting.form in (forms.NAMED, forms.TEXT) and not sighting.is_written:
                by_line.setdefault(sighting.line, []).append(sighting)
        linked: dict[int, list[Address]] = {}
        for line, addresses in self._targets(path, name).items() if by_line else ():
            on_line = by_line.get(line, [])
            named = [it for it in on_line if it.form == forms.NAMED]
            called = [it for it in named if it.is_called] or named[-1:] or on_line[-1:]
            if not called or (len(called) > 1 and len({it.ref for it in called}) > 1):
                continue
            if called[0].is_called or language.category != registry.CODE or not self._is_data(*addresses[0]):
                linked.update((it.start, addresses) for it in called)
        return linked

    def _targets(self, path: str, name: str) -> dict[int, list[Address]]:
        """By line, what the file's calls of the name are linked to. It is read from the quicker end."""
        relations, definers = self._relations, self._definers[name]
        if len(definers) <= _FEW_DEFINERS and self._asked[path] <= _FEW_NAMES:
            calls = [
                ((place, called), sites)
                for place in definers
                for called, sites in relations.calls_to(place).get(path, {}).items()
                if called.endswith(name) and called.rpartition(".")[2] == name
            ]
        else:
            calls = relations.calls_named(path, name)
        targets: dict[int, list[Address]] = {}
        for address, sites in calls:
            for line in {line for line, count in zip(sites[::2], sites[1::2]) if count != NOT_CALLED}:
                targets.setdefault(line, []).append(address)
        return targets

    def _is_data(self, path: str, name: str) -> bool:
        """Ruby and Scala read a property as they call a method."""
        return all(it.kind in ("property", FIELD) for it in self._relations.named(path, name))

    def _linker(self) -> Meanings:
        if not self._meanings:
            from coldstart.navigate.uses.meanings import Meanings

            self._meanings = Meanings(self._relations, self._unindexed, self._view)
        return self._meanings
