"""The languages of ``languages.outlines``, in which a module is a path or a name that one file declares.

Only what is written out is resolved. A function that is global, as in R or PowerShell, is called by its name alone.
"""

from __future__ import annotations

from coldstart.languages.registry import language_of
from coldstart.link.paths import closest
from coldstart.link.resolvers.plain import PlainResolver
from coldstart.link.values import EXTERNAL, MODULE, NOT_CALLED, PACKAGE, TYPE, UNKNOWN, Value
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from coldstart.languages.engine.facts import Facts

_DECLARED, _PREFIX = "module", "module-prefix"
_WITHOUT_IMPORT = ("elixir", "erlang", "ocaml", "perl", "haskell")  # any module may be named in full


class OutlinedResolver(PlainResolver):
    ambient_reason = "used by name"
    open_kinds = frozenset({"module", "function", "struct"})

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterator[tuple[str, str]]:
        names = facts.namespaces + [it.name for it in facts.symbols if it.kind in ("module", "interface")]
        if path.endswith((".ml", ".mli")):  # a file is a module, and those within it are its members
            stem = path.rpartition("/")[2].rpartition(".")[0]
            names = [stem[:1].upper() + stem[1:]] if path.endswith(".ml") else []
        for name in names:
            yield _DECLARED, name
            yield from ((_PREFIX, name[:at]) for at, character in enumerate(name) if character == ".")

    @remembered(EXTERNAL)
    def module(self, path: str, module: str, kind: str) -> Value:
        if kind == "lua":
            stem = module.replace(".", "/")
            files = [*self.world.ending_with(stem + ".lua"), *self.world.ending_with(stem + "/init.lua")]
            found = closest(path, [file for file in files if file != path])
            return Value(MODULE, found) if found else EXTERNAL
        return self._declared(path, module) or EXTERNAL if kind else super().module(path, module, kind)

    def module_member(self, path: str, name: str, count: int) -> Value | None:
        table = self.world.setting(path, "returns")
        return self.refs.defined(path, f"{table}.{name}" if table else name, count)

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        value = self.refs.through_wildcards(path, name, count)
        if value or not self._may_be_a_module(path, name, count):
            return value
        return self._declared(path, name) or self._prefix(path, name) or EXTERNAL

    def unbound(self, path: str, name: str) -> Value:
        """A table that the file gives functions, as Lua's ``function M.save``, needs no definition of its own."""
        is_table = self.world.language(path) == "lua" and any(
            defined.startswith(name + ".") for defined in self.world.names(path)
        )
        return Value(TYPE, path, name) if is_table else UNKNOWN

    def package_member(self, package: Value, name: str, count: int) -> Value | None:
        """The PACKAGE is the words so far of a dotted name, and the file that writes it."""
        written = f"{package.place}.{name}"
        return self._declared(package.name, written) or self._prefix(package.name, written) or EXTERNAL

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        """``Shop.Cart`` need not be in the file of ``Shop``."""
        written = f"{receiver.name}.{name}"
        return self._declared(receiver.place, written) or self._prefix(receiver.place, written)

    def _may_be_a_module(self, path: str, name: str, count: int) -> bool:
        language = self.world.language(path)
        if language == "erlang":
            return count == NOT_CALLED and self.world.any_filed(_DECLARED, name)
        is_ours = self.world.any_filed(_DECLARED, name) or self.world.any_filed(_PREFIX, name)
        return language in _WITHOUT_IMPORT and name[0].isupper() and (is_ours or language == "elixir")

    def _declared(self, path: str, name: str) -> Value | None:
        language = self.world.language(path)
        found = closest(
            path, [file for file in self.world.filed(_DECLARED, name) if language_of(file) == language]
        )
        if found is None:
            return None
        is_the_file = language == "ocaml" or name in self.world.namespaces(found)
        return Value(MODULE, found) if is_the_file else self.refs.defined(found, name, NOT_CALLED)

    def _prefix(self, path: str, name: str) -> Value | None:
        return Value(PACKAGE, name, path) if self.world.any_filed(_PREFIX, name) else None


RESOLVER = OutlinedResolver
