"""What an extractor learns from one file, without looking at any other.

Refs
----
A *ref* says how to reach a value, in a form that is the same for every language. It is a head
and then steps. Extractors replace parameters and locals by what is known about them, so the
linker never sees a local name.

    heads   Name    a name to look up: enclosing types (where the language allows), the file,
                    its imports, its package. A type's name also stands for an instance of it.
            @       self, this
            ^       super, base
            ?       nothing is known: an untyped parameter, a lambda's argument
            !       certainly not of this repository: a literal, a primitive
            {a,b}   one of several refs, as ``choices.any_of`` writes it
            {&,a}   the receivers of the blocks around a bare name: ``choices.on_receivers``
    steps   .name   a member; `::`, `->` and `?.` are written as a dot, except in the constant
                    paths of Ruby and PHP, which are looked up whole
            ()      the result of calling it; for a type, a new instance
            []      an element of it, by index or by iteration
            *       a list, array or map whose elements are it, so that `Tile*[]` is `Tile`

    Tile t = ...; t.save()               Tile.save
    t = Tile(); t.save()                 Tile().save
    self.repo.find(1).save()             @.repo.find().save
    for (Tile t : all) / List<Tile> all  Tile / Tile*
    for t in self.tiles: t.save()        @.tiles[].save
    def f(t): t.save()                   ?.save
    new Tile(1), Tile(1), Tile.new(1)    Tile

A call of a local, as in `f = tile.save; f()`, is the ref of what it holds and then `HELD`.

Wrappers that the language sees through are dropped: pointers, references, `Tile?`,
`Optional[Tile]`, `Promise<Tile>`, `Box<Tile>`, `unique_ptr<Tile>`, the error of `(Tile, error)`.
A type parameter is its bound, or `?`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # (ref of what is called, line of its last name, number of arguments or ANY_COUNT)
    Call = tuple[str, int, int]
    # (kind, value, line): raw material for a framework convention, such as ("has_many", "tiles", 4)
    Hint = tuple[str, str, int]
    # name -> [first line, last line, ref, first line, ...]; of ranges that overlap, the later start wins
    Locals = dict[str, list[Any]]

ANY_COUNT = -1
HELD = ".()"
INSTANCE, CLASS = 1, 2  # flags for whom a method serves
# The kind of what each instance stores. It belongs to its type wherever it is written, and holds no code.
FIELD = "field"

# Kinds that hold members, and kinds that can be called. Others in use: constant, variable,
# property, FIELD, and for data files key, heading, table, resource and the like.
TYPE_KINDS = frozenset(
    {"class", "interface", "enum", "struct", "trait", "record", "object", "module", "type", "extension"}
)
CALLABLE_KINDS = frozenset({"function", "method", "constructor", "macro"})


class Symbol:
    """A definition. Lines count from 1, include both ends, and leave out the doc comment."""

    __slots__ = ("name", "kind", "start", "end", "exported", "type", "bases", "min_args", "max_args")

    def __init__(
        self,
        name: str,
        kind: str,
        start: int,
        end: int,
        exported: bool = True,
        type: str = "",
        bases: list[str] | None = None,
        min_args: int = 0,
        max_args: int = ANY_COUNT,
    ) -> None:
        self.name = name  # dotted by enclosing definitions, without package or namespace
        self.kind = kind
        self.start = start
        self.end = end
        self.exported = exported  # false when private to its file, type or package
        self.type = type  # ref of what it returns, holds or is an alias of; "" when unknown
        self.bases = bases or []  # refs of what it extends, implements, embeds or mixes in
        self.min_args = min_args  # not counting self
        self.max_args = max_args

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    def accepts(self, count: int) -> bool:
        """Whether a call with this many arguments can be meant for it."""
        if count == ANY_COUNT:
            return True
        return count >= self.min_args and (self.max_args == ANY_COUNT or count <= self.max_args)


class Import:
    """One name, or one whole module, that a file brings in.

    =================================  ===========  =========  =======
    source                             module       name       alias
    =================================  ===========  =========  =======
    ``from .a import b as c``          ``.a``       ``b``      ``c``
    ``import * as c from "./a"``       ``./a``      (empty)    ``c``
    ``import c from "./a"``            ``./a``      default    ``c``
    ``import org.a.B;``                ``org.a``    ``B``      ``B``
    ``import org.a.*;``, ``using A;``  ``org.a``    ``*``      (empty)
    ``import "./a"``, ``#include``     ``./a``      (empty)    (empty)
    =================================  ===========  =========  =======

    An import in a function or block, whose name means something else in the file, has an alias like ``c~2``.
    """

    __slots__ = ("module", "name", "alias", "line", "kind")

    def __init__(self, module: str, name: str, alias: str, line: int, kind: str = "") -> None:
        self.module = module
        self.name = name
        self.alias = alias
        self.line = line
        self.kind = kind  # "export" for a re-export; other values are the language's own, like "static"


class Facts:
    """Everything extracted from one file. All of it survives a round trip through JSON."""

    __slots__ = (
        "symbols", "imports", "namespaces", "fields", "config", "hints", "calls", "call_groups", "uses", "locals",
        "problem",
    )  # fmt: skip

    def __init__(self) -> None:
        # The outline: what linking another file may look at.
        self.symbols: list[Symbol] = []  # in source order, a parent before its members
        self.imports: list[Import] = []
        self.namespaces: list[str] = []  # dotted packages or namespaces that the file declares
        self.fields: dict[str, str] = {}  # "Pair.0" -> ref, for typed names that are not symbols
        self.config: dict[str, Any] = {}  # a project file's settings; a module's export table
        self.hints: list[Hint] = []
        # The body: read only when this file itself is linked.
        self.calls: list[Call] = []
        self.call_groups: list[list[Any]] = []  # the calls as stored: [ref, number of arguments, line, ...]
        self.uses: list[str] = []  # refs of types and constants that it names without an import or a call
        self.locals: Locals = {}  # read only when a name in this file is asked for
        self.problem = ""  # why the symbols are missing or partial, for `status`

    def outline_row(self) -> list[Any]:
        """Symbols and imports go by columns, and what many of them share is written once."""
        symbols, imports = _packed_symbols(self.symbols), _packed_imports(self.imports)
        return [symbols, imports, self.namespaces, self.fields, self.config, self.hints]

    def body_row(self) -> list[Any]:
        groups: dict[tuple[str, int], list[Any]] = {}
        for ref, line, count in self.calls:
            group = groups.get((ref, count))
            if group is None:
                groups[ref, count] = [ref, count, line]
            else:
                group.append(line)
        return [list(groups.values()), self.uses]

    @classmethod
    def from_rows(cls, outline: list[Any], body: list[Any] | None = None) -> Facts:
        """Hints come back as lists, which unpack as the tuples did, and calls as ``call_groups``."""
        facts = cls()
        symbols, imports, facts.namespaces, facts.fields, facts.config, facts.hints = outline
        facts.symbols = _unpacked_symbols(*symbols) if symbols else []
        facts.imports = _unpacked_imports(*imports) if imports else []
        if body is not None:
            facts.call_groups, facts.uses = body
        return facts


def _packed_symbols(symbols: list[Symbol]) -> list[Any]:
    owners: dict[str, int] = {}
    shapes: dict[tuple[str, bool, int, int], int] = {}
    rows = [
        (
            owners.setdefault(it.name[:cut], len(owners)), it.name[cut:], it.start, it.end - it.start, it.type,
            shapes.setdefault((it.kind, it.exported, it.min_args, it.max_args), len(shapes)),
        )
        for it in symbols
        for cut in [it.name.rfind(".") + 1]
    ]  # fmt: skip
    bases = [(number, it.bases) for number, it in enumerate(symbols) if it.bases]
    return [list(owners), list(shapes), bases, *zip(*rows)] if rows else []


def _unpacked_symbols(owners: list[str], shapes: list[Any], bases: list[Any], *columns: Any) -> list[Symbol]:
    symbols = [
        Symbol(owners[owner] + name, kind, start, start + more, exported, type, None, least, most)
        for owner, name, start, more, type, shape in zip(*columns)
        for kind, exported, least, most in [shapes[shape]]
    ]
    for number, own in bases:
        symbols[number].bases = own
    return symbols


def _packed_imports(imports: list[Import]) -> list[Any]:
    """An alias that is the name itself is 0."""
    sources: dict[tuple[str, str], int] = {}
    rows = [
        (
            sources.setdefault((it.module, it.kind), len(sources)),
            it.name,
            0 if it.alias == it.name else it.alias,
            it.line,
        )
        for it in imports
    ]
    return [list(sources), *zip(*rows)] if rows else []


def _unpacked_imports(sources: list[Any], *columns: Any) -> list[Import]:
    return [
        Import(module, name, name if alias == 0 else alias, line, kind)
        for source, name, alias, line in zip(*columns)
        for module, kind in [sources[source]]
    ]


def enclosing(symbols: list[Symbol], line: int) -> Symbol | None:
    """The innermost symbol whose range holds the line. What sets a field is its constructor's or its type's."""
    best = None
    for symbol in symbols:
        if (
            symbol.start <= line <= symbol.end
            and symbol.kind != FIELD
            and (best is None or symbol.end - symbol.start <= best.end - best.start)
        ):
            best = symbol
    return best
