"""Who calls a symbol and how sure that is; what it calls; what it overrides and what overrides it."""

from __future__ import annotations

from coldstart.index.store import keys
from coldstart.languages.engine.facts import CALLABLE_KINDS, FIELD, TYPE_KINDS
from coldstart.languages.engine.passed_names import NOT_CALLED
from coldstart.languages.registry import LANGUAGES, family_of
from coldstart.link.records import possible_key
from coldstart.navigate.graph.namesakes import look_again
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.graph.twins import Twins
from coldstart.navigate.graph.unlinked_calls import misfitting_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.relations import Address, Site

    Definition = tuple[str, Symbol]

RESOLVED, POSSIBLE = "resolved", "possible"
# An extension shares its name with its type, which has the callers.
_NEVER_CALLED = frozenset({"key", "heading", "element", "block", "extension"})
_MOST_HEIRS = 200  # of one type, whose other bases are looked at


class Callers:
    """The sorted call sites of one symbol."""

    __slots__ = ("resolved", "possible", "via")

    def __init__(self, resolved: list[Site], possible: list[Site], via: dict[Site, str]) -> None:
        self.resolved = resolved
        self.possible = possible
        self.via = (
            via  # for those that reach it through something: a method that it overrides, a route, a queue
        )

    def __bool__(self) -> bool:
        return bool(self.resolved or self.possible)


class CallFinder:
    def __init__(self, relations: Relations) -> None:
        self._relations = relations
        self._incoming: dict[str, dict[str, list[tuple[str, list[int]]]]] = {}
        self._by_count: dict[tuple[str, str], dict[int, list[Site]]] = {}
        self._mixtures: dict[Address, list[list[Address]]] = {}
        self._above: dict[tuple[str, int, bool], dict[Address, dict[Site, str]]] = {}

    def callers(self, path: str, symbol: Symbol, closely: bool = True) -> Callers:
        """Unless ``closely``, calls with the wrong number of arguments are not sought."""
        kinds = {other.kind for other in self._relations.named(path, symbol.name)}
        # Where a field has a getter of its name, that has the calls.
        if symbol.kind in _NEVER_CALLED or (symbol.kind == FIELD and len(kinds) > 1):
            return Callers([], [], {})
        resolved, doubtful = self._linked(path, symbol)
        if doubtful and symbol.kind in CALLABLE_KINDS and self._has_overloading(path):
            self._choose_overloads(path, symbol, resolved, doubtful)
        look_again(self._relations, path, symbol, resolved, doubtful)
        if twins := Twins(self._relations, path, symbol):
            doubtful = {site for site in doubtful if twins.is_meant(site) is not False}
            doubtful |= {site for site in resolved if twins.is_meant(site) is None}
            resolved = set(filter(twins.is_meant, resolved))
        if closely and not resolved and symbol.kind == "method" and self._has_overloading(path):
            doubtful |= misfitting_calls(self._relations, path, self._relations.named(path, symbol.name))
        via = self._calls_of(self._met_in_heirs(path, symbol)) | self._inherited_calls(path, symbol)
        via = {site: base for site, base in via.items() if site not in resolved}
        possible = (doubtful | via.keys() | self._by_name_alone(path, symbol)) - resolved
        return Callers(sorted(resolved), sorted(possible), via)

    def popularity(self, path: str, symbol: Symbol) -> int:
        """Roughly how often it is called, at little cost."""
        return sum(map(len, self._calls_into(path, symbol.name).values()))

    def _linked(self, path: str, symbol: Symbol) -> tuple[set[Site], set[Site]]:
        """The sites that were linked to its name: those that are surely its calls, and those that may be.

        Here overloads are told apart by their number of arguments. A function that is only passed
        or stored may be called from there.
        """
        rivals = [other for other in self._relations.named(path, symbol.name) if other is not symbol]
        has_overloads = self._has_overloading(path)
        sure: set[Site] = set()
        doubtful: set[Site] = set()
        for name in (symbol.name, _owner(symbol)) if self._is_constructor(path, symbol) else (symbol.name,):
            for count, sites in self._calls_into(path, name).items():
                takers = [other for other in rivals if other.accepts(count)]
                if count == NOT_CALLED:
                    doubtful.update(sites)
                elif symbol.accepts(count) or not takers:
                    alike = [
                        other for other in takers or rivals if other.kind == symbol.kind in CALLABLE_KINDS
                    ]
                    is_shared = has_overloads and alike and (takers or not symbol.accepts(count))
                    (doubtful if is_shared else sure).update(sites)
        return sure, doubtful

    def _choose_overloads(self, path: str, symbol: Symbol, sure: set[Site], doubtful: set[Site]) -> None:
        """By the types of the arguments, as the linker judged them."""
        relations = self._relations
        overloads = [other for other in relations.named(path, symbol.name) if other.kind in CALLABLE_KINDS]
        own = sum(1 << number for number, other in enumerate(overloads) if other is symbol)
        choices: dict[Site, list[int]] = {}
        for caller, by_name in relations.postings(f"{keys.OVERLOADS}{relations.ids[path]}"):
            flat = by_name.get(symbol.name, [])
            for line, fitting in zip(flat[::2], flat[1::2]):
                choices.setdefault((relations.paths[caller], line), []).append(fitting)
        for site in doubtful & choices.keys():
            if own in choices[site]:
                sure.add(site)
            elif all(fitting and not fitting & own for fitting in choices[site]):
                doubtful.remove(site)

    def overridden(self, path: str, symbol: Symbol) -> list[Definition]:
        if not self._may_override(path, symbol):
            return []
        return self._counterparts(
            path, symbol, self._relations.ancestors(*self._class_of(path, _owner(symbol)))
        )

    def _may_override(self, path: str, symbol: Symbol) -> bool:
        return "." in symbol.name and symbol.kind not in TYPE_KINDS and not self._is_constructor(path, symbol)

    def _inherited_calls(self, path: str, symbol: Symbol) -> dict[Site, str]:
        """The calls of what it overrides. Each type takes them from its bases, so a chain is walked once."""
        if not self._may_override(path, symbol):
            return {}
        own, bases = self._class_of(path, _owner(symbol)), self._relations.bases
        above = self._above.setdefault((symbol.short_name, symbol.max_args, self._has_overloading(path)), {})
        pending = [(own, False)]
        while pending:
            address, has_bases_done = pending.pop()
            if has_bases_done:
                for base in reversed(bases(*address)):
                    above[address] |= above[base] | self._calls_of(self._counterparts(path, symbol, [base]))
            elif address not in above:
                above[address] = {}
                pending += [(address, True), *((base, False) for base in bases(*address))]
        return above[own]

    def _calls_of(self, bases: list[Definition]) -> dict[Site, str]:
        """Site -> the first of these methods that it calls."""
        return {site: base.name for path, base in reversed(bases) for site in self._dispatched(path, base)}

    def _met_in_heirs(self, path: str, symbol: Symbol) -> list[Definition]:
        """The methods that it overrides only in a type that inherits both: a mixin's, or an interface's."""
        owner = _owner(symbol)
        if symbol.kind != "method" or self._is_constructor(path, symbol) or self._is_interface(path, owner):
            return []
        if (path, owner) not in self._mixtures:
            relations = self._relations
            heirs = relations.descendants(path, owner, _MOST_HEIRS)[:_MOST_HEIRS]
            heirs = heirs if any(relations.bases(*heir)[1:] for heir in heirs) else []
            family = {(path, owner), *heirs, *(relations.ancestors(path, owner) if heirs else ())}
            is_mixed = any(base not in family for heir in heirs for base in relations.bases(*heir))
            lines = [relations.lineage(*heir) for heir in heirs] if is_mixed else []
            self._mixtures[path, owner] = [line for line in lines if not family.issuperset(line)]
        found: list[Definition] = []
        for line in self._mixtures[path, owner]:
            defined = self._counterparts(path, symbol, line)
            winner = next((it for place, it in defined if not self._is_interface(place, _owner(it))), None)
            if winner and winner.name == symbol.name:
                found += [it for it in defined if it[1].name != symbol.name and it not in found]
        return found

    def _is_interface(self, path: str, name: str) -> bool:
        return any(it.kind == "interface" for it in self._relations.named(path, name))

    def overriding(self, path: str, symbol: Symbol) -> list[Definition]:
        if not self._may_override(path, symbol):
            return []
        return self._counterparts(path, symbol, self._relations.descendants(path, _owner(symbol)))

    def callees(self, path: str, symbol: Symbol) -> list[Definition]:
        """What the symbol's body is resolved to call, in the order of first use."""
        first_use = []
        for target, calls in self._relations.calls_from(path).items():
            for name, sites in calls.items():
                inside = [
                    site for site in zip(sites[::2], sites[1::2]) if symbol.start <= site[0] <= symbol.end
                ]
                if inside:
                    first_use.append((min(inside), target, name))
        found = []
        for (_, count), target, name in sorted(first_use):
            candidates = self._relations.named(target, name)
            found += [(target, c) for c in ([c for c in candidates if c.accepts(count)] or candidates)[:1]]
        return found

    def caller_at(self, site: Site) -> Symbol | None:
        return self._relations.enclosing(*site)

    def _class_of(self, path: str, owner: str) -> tuple[str, str]:
        """C++ defines a method away from its class, which is in a header that the file is linked to."""
        if family_of(self._relations.language(path)) != "c" or self._relations.named(path, owner):
            return path, owner
        names = owner, owner.rpartition(".")[2]
        homes = ((home, name) for home in self._relations.imports(path) for name in names)
        return next((home for home in homes if self._relations.named(*home)), (path, owner))

    def _counterparts(self, path: str, symbol: Symbol, types: list[tuple[str, str]]) -> list[Definition]:
        overloads = self._has_overloading(path)
        found = []
        for place, type_name in types:
            name = f"{type_name}.{symbol.short_name}"
            # In Go, Rust and C++ a method need not be in the file of its type.
            homes = [place] if self._relations.named(place, name) else self._neighbours_defining(place, name)
            for home in homes:
                found += [
                    (home, other)
                    for other in self._relations.named(home, name)
                    if not overloads or other.max_args == symbol.max_args
                ]
        return found

    def _neighbours_defining(self, path: str, name: str) -> list[str]:
        if not LANGUAGES[self._relations.language(path)].splits_types:
            return []
        folder = path.rpartition("/")[0]
        return [other for other in self._relations.defining(name) if other.rpartition("/")[0] == folder]

    def _dispatched(self, path: str, base: Symbol) -> set[Site]:
        """The calls of a base method that may end up in an override: all but ``super.method()``."""
        sites = set.union(*self._linked(path, base))
        subtypes = {place for place, _ in self._relations.descendants(path, _owner(base))} if sites else set()
        upward = "^." + base.short_name
        for caller in subtypes.intersection(caller for caller, _ in sites):
            calls = self._relations.written_calls(caller, base.short_name)
            lines = {line for ref, line, _ in calls if ref == upward}
            sites.difference_update((caller, line) for line in lines)
        return sites

    def _by_name_alone(self, path: str, symbol: Symbol) -> set[Site]:
        language, paths = self._relations.language(path), self._relations.paths
        called = symbol
        if self._is_constructor(path, symbol):
            called = next(iter(self._relations.named(path, _owner(symbol))), symbol)
        owners = self._relations.named(path, _owner(called))
        is_member = "." in called.name
        is_local = (
            is_member and called.kind != "method" and any(owner.kind in CALLABLE_KINDS for owner in owners)
        )
        if is_local and family_of(language) != "javascript":  # there it is often returned as a member
            return set()
        reach = ""
        if not called.exported and (not is_member or LANGUAGES[language].hides_members):
            reach = path if family_of(language) != "go" and not is_member else path[: path.rfind("/") + 1]
        rows = self._relations.postings(keys.POSSIBLE + possible_key(language, called.short_name, is_member))
        if called is not symbol and language == "swift":  # `.init(...)`, where the type is implied
            rows = rows + self._relations.postings(keys.POSSIBLE + possible_key(language, "init", True))
        return {
            (paths[file], line)
            for file, sites in rows
            if paths[file].startswith(reach)
            for line, count in zip(sites[::2], sites[1::2])
            if symbol.accepts(count)
        }

    def _has_overloading(self, path: str) -> bool:
        return LANGUAGES[self._relations.language(path)].has_overloads

    def _is_constructor(self, path: str, symbol: Symbol) -> bool:
        names = LANGUAGES[self._relations.language(path)].constructors
        return "." in symbol.name and (symbol.kind == "constructor" or symbol.short_name in names)

    def _calls_into(self, path: str, name: str) -> dict[int, list[Site]]:
        """Number of arguments -> the sites."""
        if path not in self._incoming:
            incoming = self._incoming[path] = {}
            for caller, calls in self._relations.calls_to(path).items():
                for called, flat in calls.items():
                    incoming.setdefault(called, []).append((caller, flat))
        if (path, name) not in self._by_count:
            by_count = self._by_count[path, name] = {}
            for caller, flat in self._incoming[path].get(name, ()):
                for at in range(0, len(flat), 2):
                    by_count.setdefault(flat[at + 1], []).append((caller, flat[at]))
        return self._by_count[path, name]


def _owner(symbol: Symbol) -> str:
    return symbol.name.rpartition(".")[0]
