"""Turns the imports, bases, calls and uses of one file into its links."""

from __future__ import annotations

from coldstart.languages.engine.facts import FIELD, HELD, TYPE_KINDS
from coldstart.languages.registry import LANGUAGES
from coldstart.link import invocation
from coldstart.link.records import Links, possible_key
from coldstart.link.resolvers.base import Resolver
from coldstart.link.scopes import scopes_by_line
from coldstart.link.surface import TYPED_NAME, Binding
from coldstart.link.values import (
    CALLABLE,
    DOUBTED,
    EXTERNAL,
    IN_A_FILE,
    MODULE,
    NOT_CALLED,
    PACKAGE,
    SUPER,
    SYMBOLS,
    TYPE,
    UNKNOWN,
    VARIABLE,
    options,
)
from coldstart.link.world import TooDeep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.overloads.choice import Chooser
    from coldstart.link.values import Value


class FileLinker:
    def __init__(
        self, path: str, language: str, facts: Facts, resolver: Resolver, text_of: Callable[[str], str]
    ) -> None:
        self.path = path
        self.language = language
        self.facts = facts
        self.resolver = resolver
        self.refs = resolver.refs
        self.has_extensions = type(resolver).extension is not Resolver.extension
        self.has_variants = type(resolver).variants is not Resolver.variants
        self.is_structural = bool(resolver.structural_kinds or resolver.structural_bases)
        self.text_of = text_of
        self.chooser: Chooser | None = None
        self.callee = UNKNOWN  # of the last call that was looked up, if it was resolved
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
        if value.kind in IN_A_FILE:
            self.links.imports.setdefault(value.place, "" if container else self.resolver.ambient_reason)
        for other in value.others:
            self._witness(container, other)

    def _link_imports(self) -> None:
        for entry in self.facts.imports:
            try:
                targets = self.resolver.import_targets(
                    self.path, Binding(entry.module, entry.name, entry.kind)
                )
            except TooDeep:
                targets = self.resolver.import_targets(self.path, Binding(entry.module, "", entry.kind))
            for target in targets:
                self.links.imports[target] = ""

    def _link_bases(self) -> None:
        for name in dict.fromkeys(symbol.name for symbol in self.facts.symbols if symbol.bases):
            self._add_bases(name, self.refs.bases(self.path, name, self._witness))
        for holder, refs in self.facts.config.get("anonymous", {}).items():
            bases = [self.refs.evaluate(self.path, holder, ref, NOT_CALLED, self._witness) for ref in refs]
            self._add_bases(holder, bases)

    def _add_bases(self, name: str, bases: list[Value]) -> None:
        for base in bases:
            if base.kind in SYMBOLS and (name, base.place, base.name) not in self.links.bases:
                self.links.bases.append((name, base.place, base.name))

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
                if value.kind == PACKAGE and value not in self.used_packages:
                    self.links.imports.update(dict.fromkeys(self.resolver.package_files(value), ""))

    def _link_calls(self) -> None:
        if not self.facts.call_groups:
            return
        scopes = scopes_by_line(self.facts.symbols, self.facts.config.get("scoped", ()))
        last, has_types = len(scopes), self.language in self.resolver.typed_arguments
        for group in self.facts.call_groups:
            ref, count, scope = group[0], group[1], None
            for line in group[2:]:
                here = scopes[line] if line < last else ""
                if here != scope:
                    scope, found = here, self._lists_for(here, ref, count)
                    overloaded = self._overloaded(count) if found and count > 0 and has_types else ""
                for sites in found:
                    sites += line, count
                if overloaded:
                    self._choose(here, overloaded, ref, line, count)

    def _overloaded(self, count: int) -> str:
        """The dotted name of the callee, or of its constructors, if several of them take this many arguments."""
        callee, world = self.callee, self.resolver.world
        name = f"{callee.name}.{callee.name.rpartition('.')[2]}" if callee.kind == TYPE else callee.name
        definitions = world.definitions(callee.place, name) if name else ()
        if len(definitions) < 2 or sum(it.role == CALLABLE and it.accepts(count) for it in definitions) < 2:
            return ""
        return name if world.entry(callee.place, "overloads", name) else ""

    def _choose(self, scope: str, name: str, ref: str, line: int, count: int) -> None:
        if not self.chooser:
            from coldstart.link.overloads.choice import Chooser

            language, text = LANGUAGES[self.language], self.text_of(self.path)
            self.chooser = Chooser(self.path, text, language, self.facts.symbols, self.resolver)
        language = LANGUAGES[self.language]
        called = {"@": language.selves[0], "^": language.supers[0]}.get(ref) or ref.rpartition(".")[2]
        for fitting in self.chooser.choose(scope, self.callee.place, name, called, line, count):
            chosen = self.links.choices.setdefault(self.callee.place, {}).setdefault(name, [])
            chosen += line, sum(1 << number for number in fitting)

    def _lists_for(self, scope: str, ref: str, count: int) -> Sequence[list[int]]:
        """The lists of call sites, resolved or possible, to which such a call belongs."""
        # A function that is only named, or given type arguments, looks just like a variable.
        must_be_function = count == NOT_CALLED
        if ref[-2:] == "[]":
            ref, must_be_function = ref[:-2], True
        written, _, name = ref.rpartition(".")
        receiver, self.callee = None, UNKNOWN
        if name in "?!" or name[-1] in ")]*":
            is_held = ref.endswith(HELD) and not must_be_function
            return (
                self._invoked(invocation.through_ref(self.resolver, self.path, scope, written))
                if is_held
                else ()
            )
        try:
            if written:
                receiver = self.receivers.get((scope, written)) or self._receiver(scope, written)
                if receiver is EXTERNAL and not self.has_extensions:
                    return ()
                callee = self.refs.select(self.path, scope, receiver, name, count, self._witness)
            else:
                callee = self.refs.head(self.path, scope, name, count, self._witness)
            if callee is EXTERNAL:
                return ()
        except TooDeep:
            receiver, callee = UNKNOWN if written else None, UNKNOWN
        if not callee.others:
            return self._lists_of(callee, scope, receiver, name, must_be_function)
        found = [
            it
            for each in options(callee)
            for it in self._lists_of(each, scope, receiver, name, must_be_function)
        ]
        return list({id(sites): sites for sites in found}.values())

    def _lists_of(
        self, callee: Value, scope: str, receiver: Value | None, name: str, must_be_function: bool
    ) -> Sequence[list[int]]:
        if callee.kind not in SYMBOLS:
            callee = self._stood_for(callee)
        if must_be_function and callee.kind != CALLABLE:
            return ()
        if callee.kind in SYMBOLS:
            lists, self.callee = self._resolved(callee, name), callee
            if (
                self.is_structural
                and receiver
                and not must_be_function
                and self._is_structural_member(callee)
            ):
                lists.append(self._possible(name, True))
            return lists
        if callee == UNKNOWN:
            guises = (False, True) if callee is DOUBTED else self._guises(scope, receiver, name)
            return [self._possible(name, is_member) for is_member in guises]
        return ()

    def _stood_for(self, callee: Value) -> Value:
        try:
            if callee.kind == SUPER:  # `super(...)` constructs the first base
                callee = next(iter(self.refs.bases(callee.place, callee.name)), UNKNOWN)
            return self.refs.as_one_value(callee)
        except TooDeep:
            return UNKNOWN

    def _invoked(self, invoked: invocation.Invoked) -> list[list[int]]:
        try:
            found = dict(invoked)
        except TooDeep:
            return []
        return [
            self.links.calls.setdefault(value.place, {}).setdefault(value.name, [])
            if is_sure
            else self._possible(value.name.rpartition(".")[2], "." in value.name)
            for value, is_sure in found.items()
        ]

    def _resolved(self, callee: Value, name: str) -> list[list[int]]:
        lists = []
        if callee.kind == VARIABLE:
            lists = self._invoked(invocation.through_variable(self.resolver, callee))
            if not self._can_be_called(callee):
                return lists
        lists.append(self.links.calls.setdefault(callee.place, {}).setdefault(callee.name, []))
        for variant in self.resolver.variants(callee) if self.has_variants else ():
            if variant.kind in SYMBOLS:
                lists.append(self.links.calls.setdefault(variant.place, {}).setdefault(variant.name, []))
            else:
                lists.append(self._possible(name, False))
        return lists

    def _receiver(self, scope: str, ref: str) -> Value:
        """In a chain of calls, each receiver is one step on from the one before."""
        before, _, last = ref.rpartition(".")
        if before and (start := self.receivers.get((scope, before))):
            value = self.refs.follow(self.path, scope, start, last, NOT_CALLED, self._witness)
        else:
            value = self.refs.evaluate(self.path, scope, ref, NOT_CALLED, self._witness)
        self.receivers[scope, ref] = value
        return value

    def _guises(self, scope: str, receiver: Value | None, name: str) -> tuple[bool, ...]:
        """Whether an unresolved call may be of a member (True), of a function (False), or of either."""
        if receiver is None:
            return () if name in "@^" else (self.resolver.may_be_member(self.path, scope),)
        # A module may export an object whose origin was not seen.
        if receiver.kind == MODULE or (
            receiver == UNKNOWN and self.resolver.may_be_function(self.path, name)
        ):
            return False, True
        return (receiver.kind != PACKAGE,)

    def _possible(self, name: str, is_member: bool) -> list[int]:
        return self.links.possible.setdefault(
            possible_key(self.language, name.partition("~")[0] or name, is_member), []
        )

    def _can_be_called(self, value: Value) -> bool:
        uncalled = (TYPED_NAME, FIELD) if self.resolver.reads_like_calls else (TYPED_NAME,)
        return any(d.kind not in uncalled for d in self.resolver.world.definitions(value.place, value.name))

    def _is_structural_member(self, value: Value) -> bool:
        owner = value.name.rpartition(".")[0]
        if not owner or value.kind == TYPE:
            return False
        kinds, bases = self.resolver.structural_kinds, self.resolver.structural_bases
        return any(
            d.kind in kinds or any(base.rpartition(".")[2] in bases for base in d.bases)
            for d in self.resolver.world.definitions(value.place, owner)
        )
