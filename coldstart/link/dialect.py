"""What the evaluator asks of a language, with the commonest answers.

The evaluator looks for the head of a ref in the enclosing definitions, then among the file's own
top-level names, then its aliased imports (`imported`), and last in `ambient`. If all fail, `unbound`
decides. A `count` is the number of arguments, ANY_COUNT, or NOT_CALLED; just pass it on.
"""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS
from coldstart.link.values import UNKNOWN, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.surface import Binding
    from coldstart.link.world import Members

# Which members a library's class has is not known. These are the names that threads, collections, streams,
# errors and widgets commonly pass on. Doubting every name would cost the many calls from a listener to its outer class.
_OF_ANY_OBJECT = "toString hashCode equals getClass"
_OF_LIBRARY_BASES = f"""{_OF_ANY_OBJECT} run start stop cancel interrupt join close flush read write reset
    getName setName getId getMessage getCause add addAll put putAll get set remove clear size isEmpty contains
    containsKey count show hide update dispose finish"""


def _in_no_file(names: str) -> Members:
    return [("", dict.fromkeys(names.split(), ""), {"": ()})]


OF_ANY_OBJECT, OF_LIBRARY_BASES = _in_no_file(_OF_ANY_OBJECT), _in_no_file(_OF_LIBRARY_BASES)


class Dialect:
    # Whether a bare name can be a member, inherited or not, of an enclosing type.
    implicit_self = False
    # Otherwise, the kinds of enclosing definition whose members a bare name can be.
    open_kinds = CALLABLE_KINDS | {"module"}
    # Whether a method that cannot take the arguments leaves the call to one further up.
    overloads = False
    # The languages, of those that it serves, in which the types of arguments also tell overloads apart.
    typed_arguments: tuple[str, ...] = ()
    # Kinds of type that others satisfy without saying so: a call through one is also possible by name.
    structural_kinds: frozenset[str] = frozenset()
    # The same for a class with a base of one of these names.
    structural_bases: tuple[str, ...] = ()
    # The method that runs when an object is called.
    call_member = ""
    # Whether a variable may hold a class, so that calling it constructs one.
    has_class_values = False
    # Whether a name that a file imports twice, or also defines, means either, by some condition.
    has_rival_imports = False
    # The kind of import that brings nothing into the file's own sight, if there is one.
    passing_kind: str | None = None
    # Whether files have `config["scoped"]`: see `languages.engine.local_imports`.
    has_local_imports = False
    # Members of a library's collection that give one of its elements, or more of the same elements.
    element_members: frozenset[str] = frozenset()
    collection_members: frozenset[str] = frozenset()
    # Whether a list of a type without a name has that type's members as its own: `tiles: { size: number }[]`.
    has_unnamed_types = False
    # Whether a field that is not exported is out of the sight of every other file.
    hides_fields = False
    # Whether `tile.size` is extracted as a call, though it may only read a field.
    reads_like_calls = False
    # Whether `tiles.first` is `tiles["first"]`.
    members_are_keys = False
    # The label of a link to a file whose name was found by `ambient`.
    ambient_reason = "same package"
    # Whether one that `extension` found has that label too.
    has_ambient_extensions = True

    # Names

    def imported(self, path: str, binding: Binding, count: int) -> Value:
        """What an import brings in; for a wildcard, that whose members it brings in."""
        raise NotImplementedError

    def module_member(self, path: str, name: str, count: int) -> Value | None:
        """A name as other files see it in this MODULE. Recursive ones must be ``@remembered()``."""
        raise NotImplementedError

    def package_member(self, package: Value, name: str, count: int) -> Value | None:
        return None

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        """A name that the file neither defines nor imports by name: from its package, or a wildcard."""
        raise NotImplementedError

    def unbound(self, path: str, name: str) -> Value:
        """A name found nowhere. If UNKNOWN, calling it is a possible call of functions of that name."""
        return UNKNOWN

    def unfiled(self, path: str, name: str, definers: list[str]) -> Value | None:
        """For a query: an unbound name of a kind that linking has no need of, given the files that define it."""
        return None

    def may_be_member(self, path: str, scope: str) -> bool:
        """Whether an unbound name that is called here is a possible call of methods, not of functions."""
        return False

    def may_be_function(self, path: str, name: str) -> bool:
        """Whether a call of this member of something unknown is a possible call of functions too."""
        return False

    def variants(self, callee: Value) -> Iterable[Value]:
        """Other definitions that stand in for this one in other builds, and so share its callers.

        UNKNOWN among them makes the call a possible one of every function of that name too.
        """
        return ()

    def scope_of_uses(self, facts: Facts) -> str:
        """The dotted definition from inside which ``Facts.uses``, which have no lines, are looked up."""
        return ""

    # Types

    def parts(self, path: str, name: str) -> Sequence[tuple[str, str]]:
        """Each (file, dotted name there) that gives members or bases to the type defined here."""
        return ((path, name),)

    def in_search_order(self, path: str, bases: list[Value]) -> list[Value]:
        """Two or more bases, as the file writes them, in the order in which their members are looked for."""
        return bases

    def unseen_members(self, path: str, is_nested: bool, has_library_base: bool) -> Members:
        """Those that a type may inherit from outside the repository, and that would hide a name further out."""
        return OF_LIBRARY_BASES if has_library_base else ()

    def constructs(self, function: Value) -> bool:
        """Whether a CALLABLE serves as a type, so that its result has the function's own members."""
        return False

    def indexed(self, receiver: Value) -> Value:
        """An element of a TYPE that is no collection."""
        return UNKNOWN

    def alternatives(self, receiver: Value) -> Sequence[Value]:
        """The types of which a TYPE, or that of a VARIABLE, is the union or intersection."""
        return ()

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        """A member that a TYPE and its bases lack, such as one that a framework adds."""
        return None

    def accessors(self, receiver: Value, name: str) -> Iterable[Value]:
        """For a query: the methods, named otherwise, that run when this member is read or set."""
        return ()

    def extension(self, path: str, scope: str, receiver: Value, name: str, count: int) -> Value | None:
        """A function, visible in this file, that is called as if it were the member that was not found."""
        return None
