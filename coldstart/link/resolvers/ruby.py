"""Ruby: `require`, constants by Ruby's own rules of look-up, and classes that several files reopen.

Every file is assumed to be loaded, which is what an autoloader gives. A constant's home is the file
named after it, else the nearest that defines it.
"""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS, INSTANCE, TYPE_KINDS
from coldstart.link.evaluator import Evaluator
from coldstart.link.paths import closest, folder_of, join, name_of
from coldstart.link.resolvers.base import Resolver, name_set
from coldstart.link.values import (
    EXTERNAL,
    MODULE,
    NOT_CALLED,
    SYMBOLS,
    TYPE,
    UNKNOWN,
    VARIABLE,
    Value,
    collection_of,
    element_of,
    is_collection,
    method_giving,
)
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.members import Ancestry
    from coldstart.link.world import World

MAX_PARTS = 40  # files that reopen one class; more means a name that many scripts use for their own

_CONSTANT = "ruby constant"  # by dotted name
_SPELLING = "ruby spelling"  # controllers and helpers, by dotted name in lower case
_BODY = "ruby body"  # the same, for the files that give a type methods or bases
_FUNCTION = "ruby function"  # defined outside any type
_HELPER = "ruby helper"  # methods that Rails offers to templates
_LOOSE = "ruby loose"  # methods of modules, and ``Base.name`` for those of subclasses
_PATCH = "ruby patch"  # methods added to a library's classes

# Rails makes these names from paths, with acronyms that each application chooses.
_INFLECTED = ("Controller", "Helper")
_MAIN = Value("main")  # `self` outside any type
_LOAD_PATH = frozenset({"", "lib", "test", "spec", "src", "ext", "app", "tests", "models", "controllers"})
_PATCH_FOLDERS = ("config/initializers/", "core_ext", "patches/")
_CORE = name_set(
    "Object Kernel Module Class String Symbol Array Hash Integer Float Numeric Range Time Date "
    "DateTime NilClass Enumerable Comparable File Dir IO Regexp Proc Struct Exception Thread"
)


class _RubyEvaluator(Evaluator):
    def self_type(self, path: str, scope: str) -> Value:
        value = super().self_type(path, scope)
        return value if value.kind == TYPE else _MAIN

    def _inherited(self, receiver: Value, ancestry: Ancestry, name: str, count: int) -> Value | None:
        """A ref does not tell a class from its instance, so where they find different methods, either may run."""
        found = self.world.members_named(ancestry[2], name)
        if len(found) > 1:
            extended = self._extended(receiver)
            first, *later = (
                extended.get((place, member.rpartition(".")[0]))
                or self.world.entry(place, "sides", member)
                or INSTANCE
                for place, member, _ in found
            )
            if any(side & ~first for side in later):
                return UNKNOWN
        return super()._inherited(receiver, ancestry, name, count)

    @remembered({})
    def _extended(self, receiver: Value) -> dict[tuple[str, str], int]:
        """The modules among its ancestors that serve the class, each with its sides."""
        sides: dict[tuple[str, str], int] = {}
        for place, owner in self.lineage(receiver)[0]:
            for ref in (ref for it in self.world.definitions(place, owner) for ref in it.bases):
                side = self.world.entry(place, "sides", f"{owner} {ref}")
                if side and (module := self.evaluate(place, owner.rpartition(".")[0], ref)).kind == TYPE:
                    sides.update(dict.fromkeys(self.lineage(module)[0], side))
        return sides


class RubyResolver(Resolver):
    open_kinds = frozenset()
    ambient_reason = "used by name"
    # A relation of Active Record counts as a collection of its model.
    element_members = name_set(
        "first last take find find_by find_by! find_by_id find_by_name create create! build "
        "find_or_create_by find_or_initialize_by detect"
    )
    collection_members = name_set(
        "all where not order reorder joins includes preload eager_load limit offset distinct unscoped "
        "select reject sort sort_by to_a uniq compact reverse"
    )

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.refs = _RubyEvaluator(world, self)

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        types = {symbol.name: symbol for symbol in facts.symbols if symbol.kind in TYPE_KINDS}
        is_patch = _is_patch(path)
        for symbol in facts.symbols:
            outer, _, name = symbol.name.rpartition(".")
            owner = types.get(outer)
            if symbol.kind in TYPE_KINDS or symbol.kind == "constant":
                if symbol.name not in _CORE:
                    yield _CONSTANT, symbol.name
                if symbol.name.endswith(_INFLECTED):
                    yield _SPELLING, symbol.name.lower()
                if symbol.bases:
                    yield _BODY, symbol.name
            elif owner:
                yield _BODY, outer
                if is_patch or outer in _CORE:
                    yield _PATCH, name
                if owner.kind == "module":
                    yield _LOOSE, name
                    if outer.endswith("Helper") and "app/helpers/" in path:
                        yield _HELPER, name
                elif owner.bases:
                    yield _LOOSE, f"{owner.bases[-1].rpartition(':')[2]}.{name}"
            elif symbol.kind in CALLABLE_KINDS and not outer:
                yield _FUNCTION, name

    def module(self, path: str, module: str, kind: str) -> Value:
        file = module if module.endswith((".rb", ".rake")) else module + ".rb"
        if kind == "relative" or module.startswith("."):
            candidates = [
                join(folder, file)
                for folder in ((folder_of(path),) if kind == "relative" else (folder_of(path), ""))
            ]
            found = self.world.first_file(candidates)
        else:
            on_path = (
                it for it, root in self.world.ending_with(file).items() if name_of(root[:-1]) in _LOAD_PATH
            )
            found = closest(path, (it for it in on_path if it != path))
        return Value(MODULE, found) if found else EXTERNAL

    # Constants

    @remembered()
    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        includer = self.world.entry(path, "mixins", name)
        if includer and includer.rpartition(".")[0] == scope:
            return self._within(path, includer, name) or self.constant(path, scope, name)
        return self.constant(path, scope, name)

    def constant(self, path: str, scope: str, name: str) -> Value | None:
        """``A::B`` as written in a scope: `A` is looked for in each of `_namespaces` in turn."""
        first = name.partition(":")[0]
        for namespace in self._namespaces(path, scope) if first else ("",):
            if not namespace or self.world.any_filed(_CONSTANT, f"{namespace}.{first}"):
                return self._within(path, namespace, name.lstrip(":"))
        return None

    def _namespaces(self, path: str, scope: str) -> Iterable[str]:
        """The bodies that are open around a scope, then the ancestors of the innermost, then the top."""
        outer = scope
        while outer:
            if self.world.definitions(path, outer):  # `class A::B` does not open A
                yield outer
            outer = outer.rpartition(".")[0]
        owner = self.refs.defined(path, scope, NOT_CALLED) if scope else None
        if owner and owner.kind == TYPE:
            yield from (name for _, name in self.refs.lineage(owner)[0])
        yield ""

    def _within(self, path: str, namespace: str, name: str) -> Value | None:
        dotted = f"{namespace}.{name}".lstrip(".").replace("::", ".")
        value = self._home(path, dotted)
        if value or "::" not in name:
            return value
        outer, _, last = name.rpartition("::")
        owner = self._home(path, dotted[: -len(last) - 1]) if outer else None
        inherited = owner and self.refs.find(owner, last, NOT_CALLED)
        return inherited if inherited and inherited.kind in SYMBOLS else None

    def _home(self, path: str, dotted: str) -> Value | None:
        files = self.world.filed(_CONSTANT, dotted)
        if not files and dotted.endswith(_INFLECTED):
            files = self.world.filed(_SPELLING, dotted.lower())[:1]
            dotted = next(
                (it for file in files for it in self.world.names(file) if it.lower() == dotted.lower()), ""
            )
        named = [file for file in files if _is_named_after(file, dotted) and not _is_patch(file)]
        home = closest(path, named or [file for file in files if self._defines(file, dotted, path)])
        return self.refs.defined(home, dotted, NOT_CALLED) if home else None

    def _defines(self, file: str, dotted: str, user: str) -> bool:
        """As opposed to opening a namespace, or patching a library."""
        definition = self.world.definitions(file, dotted)[0]
        if file == user or definition.bases or definition.kind not in ("class", "module"):
            return True
        if _is_patch(file):
            return False
        return definition.kind == "class" or file in self.world.filed(_BODY, dotted)

    def unbound(self, path: str, name: str) -> Value:
        return EXTERNAL

    def scope_of_uses(self, facts: Facts) -> str:
        """The type with most members of its own; among equals, the innermost."""
        members = {symbol.name: 0 for symbol in facts.symbols if symbol.kind in TYPE_KINDS}
        for symbol in facts.symbols:
            outer = symbol.name.rpartition(".")[0]
            if outer in members and symbol.kind not in TYPE_KINDS:
                members[outer] += 1
        return max(members, key=lambda name: (members[name], name.count(".")), default="")

    # Members

    @remembered(())
    def parts(self, path: str, name: str) -> Sequence[tuple[str, str]]:
        """Two files that are both named after a class belong to different programs."""
        is_home = _is_named_after(path, name)
        others = [file for file in self.world.filed(_BODY, name) if file != path]
        others = [file for file in others if not (is_home and _is_named_after(file, name))]
        own = [(file, name) for file in [path, *others[:MAX_PARTS]]]
        return own + [module for part in own for module in self._prepended(*part)]

    @remembered(())
    def _prepended(self, path: str, name: str) -> Sequence[tuple[str, str]]:
        """These count as parts of the class, since its own `super` passes them by."""
        written = self.world.entry(path, "prepended", name) or ()
        modules = (self.refs.evaluate(path, name.rpartition(".")[0], it) for it in written)
        return [(it.place, it.name) for it in modules if it.kind == TYPE]

    @remembered(())
    def variants(self, callee: Value) -> Iterable[Value]:
        """The method of a prepended module runs first, and as a rule passes the call on."""
        owner, _, name = callee.name.rpartition(".")
        found = (
            self.refs.defined(place, f"{it}.{name}", NOT_CALLED)
            for place, it in self._prepended(callee.place, owner)
        )
        return list(filter(None, found))

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        place, owner = receiver.place, receiver.name
        if name.endswith("="):
            attribute = self.refs.find(receiver, name[:-1], NOT_CALLED)
            if attribute and attribute.kind == VARIABLE:
                return attribute
        if self.refs.lineage(receiver)[1]:
            if name in self.element_members:
                return method_giving(Value(TYPE, place, owner))
            if name in self.collection_members:
                return method_giving(collection_of(Value(TYPE, place, owner)))
        # Modules are mixed in at run time, and a class may call what only its subclasses define.
        is_open = name[0] == "@" or any(d.kind == "module" for d in self.world.definitions(place, owner))
        inherits = f"{owner.rpartition('.')[2]}.{name}"
        is_loose = self.world.any_filed(_LOOSE, name) or self.world.any_filed(_LOOSE, inherits)
        return UNKNOWN if is_open or is_loose else None

    def extension(self, path: str, scope: str, receiver: Value, name: str, count: int) -> Value | None:
        if receiver == EXTERNAL:
            return UNKNOWN if self.world.any_filed(_PATCH, name) else None
        if is_collection(receiver):
            return self._relation_member(element_of(receiver), name, count)
        if receiver == _MAIN and "app/views/" in path:
            return self._helper(name, count)
        if receiver == _MAIN or (receiver.kind == TYPE and receiver == self.refs.self_type(path, scope)):
            files = self.world.filed(_FUNCTION, name)
            home = path if path in files else files[0] if len(files) == 1 and receiver == _MAIN else ""
            return self.refs.defined(home, name, count) if home else None
        return None

    def _relation_member(self, model: Value, name: str, count: int) -> Value | None:
        """A relation passes calls on to its model's class: surely for a scope, else perhaps."""
        if name in self.element_members or name in self.collection_members:
            return None
        value = self.refs.member(model, name, count)
        if value.kind not in SYMBOLS:
            return value if value == UNKNOWN else None
        return value if self.world.definitions(value.place, value.name)[0].kind == "scope" else UNKNOWN

    @remembered()
    def _helper(self, name: str, count: int) -> Value | None:
        files = self.world.filed(_HELPER, name)
        names = self.world.names(files[0]) if len(files) == 1 else ()
        dotted = next((it for it in names if it.endswith(f"Helper.{name}")), "")
        return self.refs.defined(files[0], dotted, count) if dotted else None


def _is_patch(path: str) -> bool:
    return any(folder in path for folder in _PATCH_FOLDERS)


def _is_named_after(file: str, dotted: str) -> bool:
    """By the last name alone, and loosely enough for any spelling of acronyms."""
    return name_of(file).replace("_", "") == dotted.rpartition(".")[2].lower() + ".rb"


RESOLVER = RubyResolver
