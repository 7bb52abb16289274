"""Which overloads each call in one file may be of."""

from __future__ import annotations

from bisect import bisect_right

from coldstart.languages.engine.braces.brackets import running_lengths
from coldstart.languages.engine.braces.scanner import Scanner
from coldstart.languages.engine.facts import ANY_COUNT, CALLABLE_KINDS
from coldstart.languages.engine.written_types import ANY, ARRAY, NUMBERS, plain
from coldstart.languages.jvm.java_source import RULES
from coldstart.languages.sightings.literals import code_of
from coldstart.link import values
from coldstart.link.overloads.arguments import LAMBDA, NULL, OF_MEMBER, Arguments
from coldstart.link.values import NOT_CALLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.languages.registry import Language
    from coldstart.link.overloads.arguments import Span
    from coldstart.link.resolvers.base import Resolver
    from coldstart.link.values import Value

    # Its simple name, and its value: a TYPE if it is of this repository.
    Type = tuple[str, Value]
    # Its place among the callable definitions of its name, and the types of its parameters.
    Overload = tuple[int, list[Type]]

_JAVA = Scanner(*RULES)  # quicker than `code_of`, once it is compiled
_MOST_LINES = 40  # of a call that is in no method
_CLOSED = frozenset({*NUMBERS, "boolean", "String", ARRAY, "Class", "Duration", "Optional", "ByteBuffer"})
_ABOVE_CLOSED = frozenset(
    {"CharSequence", "Number", "Comparable", "Serializable", "Type", "Buffer", "IEnumerable"}
)
_FAMILIES = ("List", "Set", "Map", "Exception")  # the library's names end in their family's


class Chooser:
    def __init__(
        self, path: str, text: str, language: Language, symbols: list[Symbol], resolver: Resolver
    ) -> None:
        self._path = path
        self._text = text
        self._language = language
        # By line, from 1.
        self._starts = [
            0,
            *running_lengths(text.encode("ascii", "replace"), 0),
            len(text) + 1,
        ]
        self._functions = [(0, 0)]  # the first and last lines of the outermost ones
        for symbol in symbols:
            if symbol.end > self._functions[-1][1] and symbol.kind in CALLABLE_KINDS:
                self._functions.append((symbol.start, symbol.end))
        self._resolver = resolver
        self._types: dict[tuple[str, str, str], Type] = {}
        self._members: dict[tuple[int, int], Arguments] = {}
        self._overloads: dict[tuple[str, str, int], list[Overload]] = {}

    def choose(
        self, scope: str, place: str, name: str, called: str, line: int, count: int
    ) -> list[list[int]]:
        """For each call on the line that is written as ``called``, the overloads of ``name`` that fit it."""
        starts = self._starts
        if line + 1 >= len(starts):
            return []
        first, last = self._functions[bisect_right(self._functions, (line + 1, 0)) - 1]
        if line > last:
            first, last = line, line + _MOST_LINES
        start, end = starts[first], starts[min(last + 1, len(starts) - 1)]
        if (start, end) not in self._members:
            text = self._text[start:end]
            code = code_of("", text, self._language) if self._language.lexer else _JAVA.mask(text)
            self._members[start, end] = Arguments(text, code, self._language)
        arguments = self._members[start, end]
        calls = arguments.of_calls(called, starts[line] - start, starts[line + 1] - start)
        if (place, name, count) not in self._overloads:
            self._overloads[place, name, count] = self._taking(place, name, count)
        overloads = self._overloads[place, name, count]
        return [self._best(scope, arguments, call, overloads) for call in calls if len(call) == count]

    def _taking(self, place: str, name: str, count: int) -> list[Overload]:
        world, owner = self._resolver.world, name.rpartition(".")[0]
        definitions = [it for it in world.definitions(place, name) if it.role == values.CALLABLE]
        # A class of C# may have several files.
        hides_private = place != self._path and self._language.name == "java"
        return [
            (number, [self._named(place, owner, it) for it in [*written, *[ANY] * count][:count]])
            for number, (definition, written) in enumerate(
                zip(definitions, world.entry(place, "overloads", name))
            )
            if definition.accepts(count) and (definition.exported or not hides_private)
        ]

    def _named(self, path: str, scope: str, name: str) -> Type:
        if name in _CLOSED or name in (ANY, NULL, LAMBDA, "Object", *_FAMILIES):
            return name, values.EXTERNAL
        if (path, scope, name) not in self._types:
            self._types[path, scope, name] = (
                name.rpartition(".")[2],
                self._resolver.refs.evaluate(path, scope, name),
            )
        return self._types[path, scope, name]

    def _argument(self, scope: str, written: str) -> Type:
        if not written.startswith(OF_MEMBER):
            return self._named(self._path, scope, written)
        refs, ref = self._resolver.refs, written[1:]
        member = refs.evaluate(
            self._path, scope, ref.removesuffix("()"), ANY_COUNT if ref[-1] == ")" else NOT_CALLED
        )
        if member.name and (name := self._resolver.world.entry(member.place, "written", member.name)):
            return self._named(member.place, member.name.rpartition(".")[0], name)
        value = refs.evaluate(self._path, scope, ref) if ref[-1] == ")" else refs.held(member)
        if value.kind == values.TYPE:
            return value.name.rpartition(".")[2], value
        declared = (
            {it.type for it in self._resolver.world.definitions(member.place, member.name)}
            if member.name
            else ()
        )
        is_plain = len(declared) == 1 and min(declared).isidentifier() and values.is_external(value)
        return plain(min(declared)) if is_plain else ANY, value

    def _best(self, scope: str, arguments: Arguments, call: list[Span], fitting: list[Overload]) -> list[int]:
        """An argument is read only where the overloads that are left differ."""
        given: dict[int, str] = {}
        for at, span in enumerate(call):
            if len({types[at][0] for _, types in fitting}) > 1:
                argument = self._argument(scope, arguments.type_of(span))
                fitting, given[at] = [it for it in fitting if self._fits(argument, it[1][at])], argument[0]
        differing = [at for at in given if len({types[at][0] for _, types in fitting}) > 1]
        exact = [
            number
            for number, types in fitting
            if differing and all(types[at][0] == given[at] != ANY for at in differing)
        ]
        return exact if len(exact) == 1 else [number for number, _ in fitting]

    def _fits(self, argument: Type, parameter: Type) -> bool:
        """False only when it surely cannot be passed."""
        (given, value), (wanted, expected) = argument, parameter
        if given in (wanted, ANY, NULL) or wanted in (ANY, "Object"):
            return True
        if given in NUMBERS and wanted in NUMBERS:
            return NUMBERS.index(given) < NUMBERS.index(wanted)
        if wanted in _CLOSED:
            return False
        if given in _CLOSED:
            return wanted in _ABOVE_CLOSED
        if given == LAMBDA:
            return not wanted.endswith(_FAMILIES) and wanted != "Collection"
        if value.kind == values.TYPE:
            lineage, has_library_base = self._resolver.refs.lineage(value)
            return (
                values.address_of(expected) in lineage if expected.kind == values.TYPE else has_library_base
            )
        if expected.kind == values.TYPE:
            return not values.is_external(value)  # a library's type never extends one of ours
        families = [next((it for it in _FAMILIES if name.endswith(it)), "") for name in (given, wanted)]
        return not all(families) or families[0] == families[1]
