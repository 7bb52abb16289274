"""Asks the linker what a sighting means."""

from __future__ import annotations

from coldstart.index.store import keys
from coldstart.index.store.snapshot import TEXT
from coldstart.languages.engine.facts import ANY_COUNT, FIELD
from coldstart.languages.sightings.sighting import COMPARED, KEY, LABEL, NAMED
from coldstart.link import values
from coldstart.link.scopes import scopes_by_line
from coldstart.link.surface import TYPED_NAME, Binding
from coldstart.link.values import NOT_CALLED, UNKNOWN
from coldstart.link.world import TooDeep
from coldstart.navigate.graph.linking import View
from coldstart.navigate.uses.occurrence import (
    ANY_OTHER,
    IMPORT,
    LIBRARY,
    LOCAL,
    POSSIBLE,
    RESOLVED,
    TYPE,
    USE,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from coldstart.languages.engine.facts import Facts, Import
    from coldstart.languages.sightings.sighting import Sighting
    from coldstart.link.surface import Definition
    from coldstart.link.values import Value
    from coldstart.navigate.graph.relations import Relations
    from coldstart.navigate.uses.occurrence import Address, Occurrence

    # Its standing, whether it is a type, its meanings and its owners.
    Verdict = tuple[str, bool, Sequence[Address], Sequence[Address]]


class Meanings:
    def __init__(self, relations: Relations, unindexed: dict[str, Facts], view: View | None = None) -> None:
        self._relations = relations
        self.view = view or View(relations, unindexed)
        self._world = self.view.world
        self._path = ""
        self._scopes: list[str] = []
        self._verdicts: dict[tuple[str, str, str, bool], Verdict] = {}

    def settle(
        self, occurrence: Occurrence, sighting: Sighting, name: str, language: str, facts: Facts
    ) -> None:
        """Fill in its standing, meanings and owners."""
        path, line = occurrence.path, sighting.line
        self._enter(path, language, facts)
        scope = self._scopes[line] if line < len(self._scopes) else ""
        key = scope, sighting.ref, sighting.form, sighting.is_called
        try:
            if sighting.entry:
                verdict = self._of_import(sighting.entry, name)
            else:
                verdict = self._verdicts.get(key) or self._verdicts.setdefault(key, self._of_ref(*key))
        except TooDeep:
            verdict = POSSIBLE, False, (), ()
        if language == "csharp" and (sighting.leads_to or sighting.precedes_name) and sighting.ref == name:
            verdict = self._of_type_with_namesake(scope, name, sighting.leads_to) or verdict
        occurrence.standing, is_type, occurrence.meanings, occurrence.owners = verdict
        occurrence.is_member = "." in sighting.ref
        occurrence.is_indirect = sighting.ref.count(".") > 1 or ")." in sighting.ref
        if occurrence.standing != RESOLVED and not occurrence.is_member:
            is_type = name[0].isupper() and not name.isupper()
        if is_type and occurrence.role == USE and occurrence.access != IMPORT and not sighting.leads_to:
            occurrence.access = TYPE

    def named_by(self, path: str) -> set[Address]:
        """The symbols that a file certainly imports, or names as a type or constant. No source is read."""
        relations = self._relations
        facts, refs = relations.facts(path), relations.snapshot.row(TEXT, relations.ids[path], keys.BODY)[1]
        entries = [entry for entry in facts.imports if entry.name not in ("", "*")]
        if not (entries or refs):
            return set()
        self._enter(path, relations.language(path), facts)
        scope = self._resolver.scope_of_uses(facts)
        named: set[Address] = set()
        for item in [*entries, *refs]:
            try:
                if isinstance(item, str):
                    standing, _, meanings, _ = self._of_ref(scope, item, NAMED, False)
                else:
                    standing, _, meanings, _ = self._of_import(item, item.name)
            except TooDeep:
                continue
            named.update(meanings if standing == RESOLVED else ())
        return {(place, name) for place, name in named if name}

    def _enter(self, path: str, language: str, facts: Facts) -> None:
        if path != self._path:
            self._path, self._verdicts = path, {}
            self._scopes = scopes_by_line(facts.symbols, facts.config.get("scoped", ()))
            self._resolver = self.view.resolver(path, language)
            self._shares_fields = language in ("python", "javascript", "ruby", "php")
            self._world.begin(path, facts)

    def _of_import(self, entry: Import, name: str) -> Verdict:
        resolver, binding = self._resolver, Binding(entry.module, entry.name, entry.kind)
        if name not in (entry.name, entry.alias.partition("~")[0]):  # it is part of the module's path
            before, found, _ = f".{entry.module}.".rpartition(f".{name}.")
            if not found:
                return POSSIBLE, False, (), ()
            binding = Binding(before[1:], name, entry.kind)
        value = resolver.imported(self._path, binding, NOT_CALLED)
        return self._verdict(value, resolver.module(self._path, binding.module, binding.kind))

    def _of_ref(self, scope: str, ref: str, form: str, is_called: bool) -> Verdict:
        refs, path = self._resolver.refs, self._path
        written, _, name = ref.rpartition(".")
        count = ANY_COUNT if is_called else NOT_CALLED
        if not written:
            value = refs.head(path, scope, name, count)
            if value == UNKNOWN:
                value = self._resolver.unfiled(path, name, self._relations.defining(name)) or value
            around = refs.self_type(path, scope) if self._resolver.implicit_self else UNKNOWN
            return self._verdict(value, around)
        receiver = refs.evaluate(path, scope, written)
        standing, is_type, meanings, owners = self._of_member(scope, receiver, name, form, count)
        is_open = meanings and UNKNOWN in refs.held(receiver).others
        return standing, is_type, [*meanings, ANY_OTHER] if is_open else meanings, owners

    def _of_member(self, scope: str, receiver: Value, name: str, form: str, count: int) -> Verdict:
        refs, path = self._resolver.refs, self._path
        if in_alternatives := self._in_alternatives(receiver, name, form):
            return in_alternatives
        if form == KEY:
            return self._of_key(scope, receiver, name)
        value = refs.select(path, scope, receiver, name, count)
        if form == LABEL and value.kind not in values.SYMBOLS:
            bare = refs.head(path, scope, name, count)
            value = bare if bare.kind in values.SYMBOLS else value
        verdict = self._verdict(value, receiver, name)
        if count == NOT_CALLED and (accessors := self._resolver.accessors(receiver, name)):
            return RESOLVED, False, [*verdict[2], *map(values.address_of, accessors)], verdict[3]
        return verdict

    def _of_type_with_namesake(self, scope: str, name: str, member: str) -> Verdict | None:
        """Beside the property ``Color Color``, the name in ``Color.Red`` and ``Color color`` is the type's."""
        refs = self._resolver.refs
        value = refs.head(self._path, scope, name, NOT_CALLED)
        held = refs.held(value)
        if value == held or held.name.rpartition(".")[2] != name:
            return None
        if not member:
            return self._verdict(held, UNKNOWN)
        definitions = self._definitions(refs.member(held, member, NOT_CALLED))
        return (
            self._verdict(held, UNKNOWN)
            if any(it.kind in ("constant", "variable") for it in definitions)
            else None
        )

    def _of_key(self, scope: str, receiver: Value, name: str) -> Verdict:
        refs = self._resolver.refs
        if self._resolver.members_are_keys and receiver.kind == values.MODULE:  # it is being taken apart
            return self._verdict(refs.member(receiver, name, NOT_CALLED), receiver, name)
        if self._resolver.members_are_keys and receiver.kind != values.VARIABLE:
            receiver = refs.held(receiver) if receiver.kind == values.TYPE else UNKNOWN
        if values.is_collection(receiver) and self._path.endswith(".go"):  # the key of a map is an expression
            return self._verdict(refs.head(self._path, scope, name, NOT_CALLED), UNKNOWN)
        if receiver.kind == values.CALLABLE:
            takes_any = any(it.max_args == ANY_COUNT for it in self._definitions(receiver))
            return POSSIBLE if takes_any else LOCAL, False, (), ()
        is_typed = refs.held(receiver).kind == values.TYPE or receiver.kind == values.VARIABLE
        value = refs.member(receiver, name, NOT_CALLED) if is_typed else UNKNOWN
        if value.kind in values.SYMBOLS:
            return self._verdict(value, receiver, name, is_set=True)
        # Python's libraries take our fields as keywords: `replace(tile, size=1)`.
        is_foreign = values.is_external(receiver) and not self._path.endswith(".py")
        return self._verdict(values.EXTERNAL if is_foreign else UNKNOWN, receiver)

    def _verdict(self, value: Value, receiver: Value, name: str = "", is_set: bool = False) -> Verdict:
        owners = self._owners(receiver)
        if value.kind == values.MODULE:
            default = self._resolver.refs.as_one_value(value) if self._resolver.members_are_keys else value
            value = default if default.kind in values.SYMBOLS else value
        if value.kind in (values.MODULE, values.PACKAGE):
            return RESOLVED, False, [(it.place, "") for it in values.options(value) if it != UNKNOWN], owners
        if value.kind == values.GIVING and value.name:
            return RESOLVED, False, [values.address_of(value)], owners
        if value.kind not in values.SYMBOLS:
            is_ours = value == UNKNOWN or value.kind in (values.COLLECTION, values.GIVING)
            return POSSIBLE if is_ours else LIBRARY, False, (), owners
        if all(it.kind == TYPED_NAME for it in self._definitions(value)):
            return self._of_typed_name(value, owners) if name else (LOCAL, False, (), owners)
        each = (*values.options(value), *self._resolver.variants(value))
        meanings = [values.address_of(it) for it in each if it.kind in values.SYMBOLS]
        if value.kind == values.VARIABLE and self._shares_fields:
            inherited = self._inherited_fields(value, owners)
            meanings += [
                it for it in inherited if is_set or not any(d.type for d in self._world.definitions(*it))
            ]
        return RESOLVED, value.kind == values.TYPE, meanings, owners

    def _in_alternatives(self, receiver: Value, name: str, form: str) -> Verdict | None:
        """The member of each type of a union. Code may have narrowed it, unless this is how it does so."""
        resolver, held = self._resolver, self._resolver.refs.held(receiver)
        own = resolver.alternatives(receiver) if receiver.kind == values.VARIABLE else ()
        types = [it for it in values.options(held) if it.kind == values.TYPE]
        unions = (
            [own] if own else [resolver.alternatives(it) or ([it] if held.others else []) for it in types]
        )
        members = ([resolver.refs.member(part, name, NOT_CALLED) for part in parts] for parts in unions)
        found = [[values.address_of(it) for it in each if it.kind in values.SYMBOLS] for each in members]
        addresses = list(dict.fromkeys(address for each in found for address in each))
        is_one_type = len({tuple(each) for each in found if each}) == 1  # overloads may expect several
        is_sure = own or len(addresses) == 1 or (form in (KEY, COMPARED) and is_one_type)
        return (RESOLVED if is_sure else POSSIBLE, False, addresses, ()) if addresses else None

    def _of_typed_name(self, value: Value, owners: Sequence[Address]) -> Verdict:
        """It is no symbol, but may stand for one: a base's field, Ruby's attribute, the type that Go embeds."""
        attribute = value.name.replace(".@", ".")
        if attribute != value.name:
            return RESOLVED, False, [(value.place, attribute)], owners
        if self._shares_fields and (inherited := self._inherited_fields(value, owners)):
            return RESOLVED, False, inherited, owners
        held = self._resolver.refs.held(value)
        if held.kind == values.TYPE and held.name == value.name.rpartition(".")[2]:
            return RESOLVED, False, [values.address_of(held)], owners
        return POSSIBLE, False, (), owners

    def _inherited_fields(self, value: Value, owners: Sequence[Address]) -> list[Address]:
        """A class that sets or declares its base's field again still has only one."""
        name = value.name.rpartition(".")[2]
        if any(it.kind == "property" for it in self._definitions(value)):
            return []
        found = [(path, f"{owner}.{name}") for path, owner in owners]
        return [
            address
            for address in found
            if address != values.address_of(value)
            and any(it.kind in (FIELD, "property") for it in self._world.definitions(*address))
        ]

    def _owners(self, receiver: Value) -> Sequence[Address]:
        refs = self._resolver.refs
        receiver = refs.held(receiver)
        if receiver.kind in (values.TYPE, values.SUPER):
            return refs.lineage(values.Value(values.TYPE, receiver.place, receiver.name))[0]
        if receiver.kind == values.PACKAGE:
            return [(path, "") for path in self._resolver.package_files(receiver)]
        return [(receiver.place, "")] if receiver.kind == values.MODULE else ()

    def _definitions(self, value: Value) -> Sequence[Definition]:
        return self._world.definitions(value.place, value.name)
