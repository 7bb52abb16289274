"""PHP: a name means one qualified name, by the file's namespace and `use` lines, and so one file.

Files are found by what they declare. Composer's PSR-4 table decides between namesakes.
"""

from __future__ import annotations

from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.link.paths import ancestors, closest, folder_of, join
from coldstart.link.resolvers.base import Resolver
from coldstart.link.values import EXTERNAL, MODULE, NOT_CALLED, TYPE, UNKNOWN, Value, method_giving
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.surface import Binding

_DECLARED = "php name"
# Static methods of an Eloquent model that give one of it.
_FINDERS = frozenset(
    {"find", "findOrFail", "first", "firstOrFail", "firstOrCreate", "firstOrNew", "create", "updateOrCreate"}
)


class PhpResolver(Resolver):
    open_kinds = frozenset()
    ambient_reason = "used by name"
    call_member = "__invoke"

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        namespace, homes = "".join(facts.namespaces[:1]), facts.config.get("homes", {})
        for symbol in facts.symbols:
            if "." not in symbol.name and symbol.kind not in ("block", "object"):
                for home in homes.get(symbol.name, [namespace]):
                    yield _DECLARED, _qualified(home, symbol.name)

    def module(self, path: str, module: str, kind: str) -> Value:
        if kind != "file":
            return EXTERNAL
        candidates = (join(folder, module) for folder in ancestors(folder_of(path)))
        found = self.world.first_file(candidates)
        return Value(MODULE, found) if found else EXTERNAL

    def imported(self, path: str, binding: Binding, count: int) -> Value:
        module, name, kind = binding
        if kind == "file":
            return self.module(path, module, kind)
        return self.declared(path, _qualified(module, name)) or EXTERNAL

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        dotted = name.replace("\\", ".")
        if dotted.startswith("."):
            return self.declared(path, dotted[1:])
        first, dot, rest = dotted.partition(".")
        for module, imported, _ in self.world.bindings(path, first):
            return self.declared(path, _qualified(module, imported) + dot + rest)
        namespaces = self.world.namespaces(path) or [""]
        found = {self.declared(path, _qualified(namespace, dotted)) for namespace in namespaces} - {None}
        if len(namespaces) > 1 and (len(found) > 1 or self.world.bindings(path, first + "~2")):
            return UNKNOWN  # a ref does not say in which of them it stands
        value = found.pop() if found else None
        if value or dot:
            return value
        value = self.declared(path, name)
        return value if value and value.kind != TYPE else None  # classes do not fall back to the global space

    def unbound(self, path: str, name: str) -> Value:
        """Without a `use`, a capitalised name may be an alias that a framework registers."""
        return UNKNOWN if name[:1].isupper() and self._is_alias(path, name) else EXTERNAL

    def _is_alias(self, path: str, name: str) -> bool:
        return not self.world.namespaces(path) and bool(self.world.named(name + ".php"))

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        owners, has_library_base = self.refs.lineage(receiver)
        for place, owner in owners:
            scope = self.refs.defined(place, f"{owner}.scope{name[:1].upper()}{name[1:]}", ANY_COUNT)
            if scope:
                return scope
        if any(self._forwards_calls(place, owner) for place, owner in owners):
            return UNKNOWN
        if has_library_base and name in _FINDERS and count != NOT_CALLED:
            return method_giving(Value(TYPE, receiver.place, receiver.name))
        return UNKNOWN if count == NOT_CALLED else None  # a property may be made up, as Eloquent's are

    def _forwards_calls(self, place: str, owner: str) -> bool:
        names = ("__call", "__callStatic", "getFacadeAccessor")
        return any(self.world.definitions(place, f"{owner}.{name}") for name in names)

    def declared(self, path: str, qualified: str) -> Value | None:
        """The type, function or constant of this dotted name, as seen from a file."""
        files = self.world.filed(_DECLARED, qualified)
        if not files:
            return None
        home = files[0] if len(files) == 1 else self._autoloaded(folder_of(path), qualified)
        if home not in files:
            home = closest(path, files) or ""
        return self.refs.defined(home, qualified.rpartition(".")[2], NOT_CALLED)

    @remembered("")
    def _autoloaded(self, folder: str, qualified: str) -> str:
        """The file that the nearest composer.json gives for a class."""
        composer = self.world.nearest(folder, "composer.json")
        table = (composer and self.world.setting(composer, "psr4")) or {}
        for prefix in sorted(table, key=len, reverse=True):
            namespace = prefix.replace("\\", ".")
            if qualified.startswith(namespace):
                relative = qualified[len(namespace) :].replace(".", "/") + ".php"
                files = (join(folder_of(composer or ""), f"{root}/{relative}") for root in table[prefix])
                if file := self.world.first_file(files):
                    return file
        return ""


def _qualified(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name


RESOLVER = PhpResolver
