"""Turns the imports, bases, calls and uses of one file into its links."""

from __future__ import annotations

from coldstart.languages.facts import TYPE_KINDS
from coldstart.link.records import Links, possible_key
from coldstart.link.surface import TYPED_NAME
from coldstart.link.values import (
    CALLABLE,
    IN_A_FILE,
    MODULE,
    NOT_CALLED,
    PACKAGE,
    SUPER,
    SYMBOLS,
    TYPE,
    UNKNOWN,
    VARIABLE,
)
from coldstart.link.world import TooDeep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.facts import Facts, Symbol
    from coldstart.link.resolvers.base import Resolver
    from coldstart.link.values import Value


class FileLinker:
    def __init__(self, path: str, language: str, facts: Facts, resolver: Resolver) -> None:
        self.path = path
        self.language = language
        self.facts = facts
        self.resolver = resolver
        self.refs = resolver.refs
        self.links = Links()
        self.used_packages: set[Value] = set()
        self.receivers: dict[tuple[str, str], Value] = {}

    def link(self) -> Links:
        for step in (self._link_imports, self._link_bases, self._link_calls, self._link_uses):
            try:
                step()
            except TooDeep:
                continue
        return self.links

    def _witness(self, container: Value | None, value: Value) -> None:
        if container:
            self.used_packages.add(container)
        if value[0] in IN_A_FILE:
            self.links.imports.setdefault(value[1], "" if container else self.resolver.ambient_reason)

    def _link_imports(self) -> None:
        for entry in self.facts.imports:
            try:
                targets = self.resolver.import_targets(self.path, (entry.module, entry.name, entry.kind))
            except TooDeep:
                targets = self.resolver.import_targets(self.path, (entry.module, "", entry.kind))
            for target in targets:
                self.links.imports[target] = ""

    def _link_bases(self) -> None:
        for name in dict.fromkeys(symbol.name for symbol in self.facts.symbols if symbol.bases):
            for kind, place, base in self.refs.bases(self.path, name, self._witness):
                if kind in SYMBOLS and (name, place, base) not in self.links.bases:
                    self.links.bases.append((name, place, base))

    def _link_uses(self) -> None:
        """Names that are used without a call, then packages of which no name was used at all."""
        own_types = {symbol.short_name for symbol in self.facts.symbols if symbol.kind in TYPE_KINDS}
        scope = self.resolver.scope_of_uses(self.facts)
        for ref in self.facts.uses:
            if ref not in own_types:
                self.refs.evaluate(self.path, scope, ref, NOT_CALLED, self._witness)
        for entry in self.facts.imports:
            if entry.name in ("", "*"):
                value = self.resolver.module(self.path, entry.module, entry.kind)
                if value[0] == PACKAGE and value not in self.used_packages:
                    self.links.imports.update(dict.fromkeys(self.resolver.package_files(value), ""))

    def _link_calls(self) -> None:
        if not self.facts.calls:
            return
        scopes = scopes_by_line(self.facts.symbols)
        last = len(scopes)
        lists: dict[tuple[str, str, int], list[list[int]]] = {}
        for ref, line, count in self.facts.calls:
            call = scopes[line] if line < last else "", ref, count
            found = lists.get(call)
            if found is None:
                found = lists[call] = self._lists_for(*call)
            for sites in found:
                sites += line, count

    def _lists_for(self, scope: str, ref: str, count: int) -> list[list[int]]:
        """The lists of call sites, resolved or possible, to which such a call belongs."""
        # A function that is only named, or given type arguments, looks just like a variable.
        must_be_function = count == NOT_CALLED or ref.endswith("[]")
        written, _, name = ref.removesuffix("[]").rpartition(".")
        if name in "?!" or name[-1] in ")]*":
            return []
        try:
            receiver, callee = self._callee(scope, written, name, count)
        except TooDeep:
            receiver, callee = UNKNOWN if written else None, UNKNOWN
        if must_be_function and callee[0] != CALLABLE:
            return []
        if callee == UNKNOWN:
            return [self._possible(name, is_member) for is_member in self._guises(scope, receiver, name)]
        if callee[0] not in SYMBOLS:
            return []
        lists = []
        if callee[0] != VARIABLE or self._is_symbol(callee):
            for kind, place, symbol in (callee, *self.resolver.variants(callee)):
                if kind in SYMBOLS:
                    lists.append(self.links.calls.setdefault(place, {}).setdefault(symbol, []))
                else:
                    lists.append(self._possible(name, False))
        if (
            receiver
            and not must_be_function
            and self.resolver.structural_kinds
            and self._is_structural_member(callee)
        ):
            lists.append(self._possible(name, True))
        return lists

    def _callee(self, scope: str, written: str, name: str, count: int) -> tuple[Value | None, Value]:
        """The receiver, if one is written, and what is called."""
        receiver = None
        if written:
            receiver = self.receivers.get((scope, written))
            if receiver is None:
                receiver = self.refs.evaluate(self.path, scope, written, NOT_CALLED, self._witness)
                self.receivers[scope, written] = receiver
            callee = self.refs.select(self.path, scope, receiver, name, count, self._witness)
        else:
            callee = self.refs.head(self.path, scope, name, count, self._witness)
        if callee[0] == SUPER:  # `super(...)` constructs the first base
            callee = next(iter(self.refs.bases(callee[1], callee[2])), UNKNOWN)
        return receiver, self.refs.as_one_value(callee)

    def _guises(self, scope: str, receiver: Value | None, name: str) -> tuple[bool, ...]:
        """Whether an unresolved call may be of a member (True), of a function (False), or of either."""
        if receiver is None:
            return () if name in "@^" else (self.resolver.may_be_member(self.path, scope),)
        # A module may export an object whose origin was not seen.
        if receiver[0] == MODULE or (receiver == UNKNOWN and self.resolver.may_be_function(self.path, name)):
            return False, True
        return (receiver[0] != PACKAGE,)

    def _possible(self, name: str, is_member: bool) -> list[int]:
        return self.links.possible.setdefault(possible_key(self.language, name, is_member), [])

    def _is_symbol(self, value: Value) -> bool:
        return any(d.kind != TYPED_NAME for d in self.resolver.world.definitions(value[1], value[2]))

    def _is_structural_member(self, value: Value) -> bool:
        owner = value[2].rpartition(".")[0]
        if not owner or value[0] == TYPE:
            return False
        kinds = self.resolver.structural_kinds
        return any(d.kind in kinds for d in self.resolver.world.definitions(value[1], owner))


def scopes_by_line(symbols: list[Symbol]) -> list[str]:
    """The scope of each line. A definition without members shares its parent's, and so its look-ups."""
    parents = {symbol.name.rpartition(".")[0] for symbol in symbols}
    scopes = [""] * (max((symbol.end for symbol in symbols), default=0) + 1)
    for symbol in symbols:
        is_scope = symbol.name in parents or symbol.kind in TYPE_KINDS
        scope = symbol.name if is_scope else symbol.name.rpartition(".")[0]
        if symbol.start <= symbol.end and scopes[symbol.start] != scope:
            scopes[symbol.start : symbol.end + 1] = [scope] * (symbol.end + 1 - symbol.start)
    return scopes
