"""Ruby: classes, modules, methods, constants, and the members that macros such as `attr_reader` add.

A method of the class and one of its instances are both named ``Owner.name``. Mixins count as bases,
in the order in which Ruby searches them. An instance variable is the field ``Owner.@name``.
A path such as ``A::B`` stays one name in a ref, since Ruby looks it up as a whole.
``config["mixins"]`` says inside which type each mixin was named, and ``config["prepended"]`` which come first.
``config["sides"]`` has the methods, and the ``Owner Mixin`` pairs, that serve the class itself.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import groupby

from coldstart.languages.engine.facts import ANY_COUNT, CLASS, INSTANCE, Facts, Import, Symbol
from coldstart.languages.ruby import rails_hints
from coldstart.languages.ruby.blocks import INDENTED, Block, find_blocks, statement_end
from coldstart.languages.ruby.branches import Layout
from coldstart.languages.ruby.calls import read_calls
from coldstart.languages.ruby.source import Arguments, Source, literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.ruby.calls import Scope

MAX_NAME_LENGTH = 300  # of an owner; nesting beyond it is not real code, and names would grow quadratically

_ATTRIBUTES = frozenset({
    "attr_reader", "attr_writer", "attr_accessor", "cattr_reader", "cattr_accessor", "mattr_reader",
    "mattr_accessor", "class_attribute", "delegate", "def_delegators",
})  # fmt: skip
_NAMED_BY_FIRST = {"scope": "scope", "define_method": "property", "task": "task"}
_MIXINS = frozenset({"include", "extend", "prepend"})
_REQUIRES = frozenset({"require", "require_relative", "require_dependency", "load", "autoload"})
_VISIBILITIES = frozenset({"private", "protected", "public"})
_MACROS = {*_ATTRIBUTES, *_NAMED_BY_FIRST, *_MIXINS, *_REQUIRES, *_VISIBILITIES, *rails_hints.MACROS}
_MACROS |= {"alias", "alias_method"}

_BY_INITIAL = "|".join(  # far faster than one long choice
    f"{initial}(?:{'|'.join(it[1:] for it in words)})"
    for initial, words in groupby(sorted(_MACROS), lambda it: it[0])
)
_STATEMENT = re.compile(
    rf"{INDENTED}(?:(?P<macro>{_BY_INITIAL})(?![\w?!.:]| *=[^>])"
    r"|(?P<constant>[A-Z]\w*) *(?:\|\|)?=(?![=~>]))"
)
_CONSTANT = re.compile(r"(?:::)?[A-Z][\w:]*")
_CONSTANT_VALUE = re.compile(r" *((?:::)?[A-Z][\w:]*)(?:\.(new|define)\b(?:\(([A-Z][\w:]*)\))?| *\n)")
_CLASS_MAKERS = frozenset({"Struct", "Class", "Module", "Data"})
_BESIDE_THIS_FILE = re.compile(
    r"""File\.expand_path[( ]\s*["'](?P<expanded>[^"'#]+)["']\s*,\s*(?:(?P<file>__FILE__)|__dir__|File\.dirname)
      | (?:File\.(?:expand_path|join)\()? (?:"\#\{)? (?:__dir__|File\.dirname\(__FILE__\))
        (?:\}|\s*[+,]\s*["']) /?(?P<joined>[^"'#]+)["']\)?$""",
    re.X,
)
_NESTED_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
_PARAMETER = re.compile(r"(?:^|,)\s*(\*\*|\*|&|\.\.\.|)(\w*)\s*([:=]?)")


def extract(path: str, text: str, language: str) -> Facts:
    source = Source(text)
    blocks = find_blocks(source.code)
    outline = _Outline(source)
    outline.read(blocks)
    facts = outline.facts
    read_calls(source.code[1:], outline.scopes, facts, Layout(source, blocks))
    rails_hints.add_hints(path, source, blocks, facts)
    return facts


class _Owner:
    """A type whose body is being read."""

    def __init__(self, symbol: Symbol | None, end: int) -> None:
        self.symbol = symbol
        self.name = symbol.name if symbol else ""
        self.end = end
        self.is_private = False
        self.is_singleton = False  # it is `class << self`
        self.methods: dict[str, Symbol] = {}


class _Outline:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.facts = Facts()
        self.scopes: list[Scope] = []
        self.owners = [_Owner(None, len(source.code) + 1)]
        self.sides: dict[str, int] = {}
        self.method_end = 0
        self.arguments_end = 0

    def read(self, blocks: list[Block]) -> None:
        definitions = [block for block in blocks if block.header]
        starts = [block.start for block in definitions]
        done = 0
        for statement in [*_STATEMENT.finditer(self.source.code), None]:
            upto = bisect_right(starts, statement.end()) if statement else len(starts)
            for block in definitions[done:upto]:
                self.read_definition(block)
            done = upto
            if statement:
                self.leave_before(statement.end())
                self.read_statement(statement)
        if sides := {name: side for name, side in self.sides.items() if side != INSTANCE}:
            self.facts.config["sides"] = sides

    def leave_before(self, offset: int) -> None:
        while self.owners[-1].end <= offset:
            self.owners.pop()

    def add(self, name: str, kind: str, start: int, end: int, type: str = "") -> Symbol:
        owner = self.owners[-1].name
        first = self.source.line_at(start)
        name = f"{owner}.{name}" if 0 < len(owner) < MAX_NAME_LENGTH else name
        symbol = Symbol(name, kind, first, self.source.line_at(max(start, end)), type=type)
        self.facts.symbols.append(symbol)
        return symbol

    def enter(self, symbol: Symbol, end: int) -> None:
        self.add_scope(symbol, symbol.name, "", [])
        self.owners.append(_Owner(symbol, end))

    def add_scope(self, symbol: Symbol, owner: str, method: str, parameters: list[str]) -> None:
        self.scopes += (
            (symbol.start, owner, method, parameters),
            (symbol.end + 1, self.owners[-1].name, "", []),
        )

    def read_definition(self, block: Block) -> None:
        self.leave_before(block.start)
        header = block.header
        assert header is not None
        if block.keyword == "def":
            self.read_method(block, header)
        elif header["singleton"]:
            self.owners.append(_Owner(self.owners[-1].symbol, block.end))
            self.owners[-1].is_singleton = True
        else:
            name = header["name"].replace("::", ".")
            symbol = self.add(name, block.keyword, block.start, block.end)
            if self.source.code.startswith("::", header.start("name") - 2):
                symbol.name = name
            symbol.bases = [header["base"]] if header["base"] else []
            self.enter(symbol, block.end)

    def read_method(self, block: Block, header: re.Match[str]) -> None:
        owner, name, receiver = self.owners[-1], header["name"], header["receiver"]
        kind = "constructor" if name == "initialize" else "method" if owner.name or receiver else "function"
        if receiver and receiver[0].isupper() and not owner.name:
            name = f"{receiver}.{name}"
        symbol = self.add(name, kind, block.start, block.end)
        is_marked = self.source.code.endswith("private ", 0, block.start)
        symbol.exported = not (is_marked or (owner.is_private and not receiver))
        parameters = _read_parameters(header["parenthesized"] or header["bare"] or "", symbol)
        self.add_scope(symbol, owner.name, header["name"], parameters)
        owner.methods[name] = symbol
        self.note_side(symbol.name, bool(receiver))
        self.method_end = max(self.method_end, block.end)

    def note_side(self, key: str, is_for_class: bool) -> None:
        side = CLASS if is_for_class or self.owners[-1].is_singleton else INSTANCE
        self.sides[key] = self.sides.get(key, 0) | side

    def read_statement(self, statement: re.Match[str]) -> None:
        macro, start = statement["macro"], statement.end()
        if start < self.arguments_end:
            return
        if not macro:
            self.read_constant(statement["constant"], start)
            return
        arguments = self.source.arguments(start)
        self.arguments_end = arguments.end
        if macro in _REQUIRES:
            self.read_require(macro, arguments, start)
        elif start >= self.method_end:
            self.read_macro(macro, arguments, start)

    def read_constant(self, name: str, start: int) -> None:
        code = self.source.code
        end = statement_end(code, start)
        symbol = self.add(name, "constant", start, end)
        value = _CONSTANT_VALUE.match(code, start)
        if value and value[1] in _CLASS_MAKERS:
            symbol.kind, symbol.bases = "struct", [value[3]] if value[3] and value[1] == "Class" else []
            self.enter(symbol, end)
        elif value:
            symbol.type = value[1] + ("()" if value[2] else "")

    def read_macro(self, macro: str, arguments: Arguments, start: int) -> None:
        owner = self.owners[-1]
        if macro in _VISIBILITIES:
            if not arguments.positional:
                owner.is_private = macro == "private"
            for name in owner.methods.keys() & arguments.names():
                owner.methods[name].exported = macro != "private"
        elif macro in _MIXINS:
            if owner.symbol:
                mixins = [name for name in arguments.positional if _CONSTANT.fullmatch(name)]
                owner.symbol.bases[:0] = mixins
                for mixin in mixins:
                    self.note_side(f"{owner.name} {mixin}", macro == "extend")
                if macro == "prepend":
                    self.facts.config.setdefault("prepended", {}).setdefault(owner.name, []).extend(mixins)
                self.facts.config.setdefault("mixins", {}).update(dict.fromkeys(mixins, owner.name))
        elif macro in _ATTRIBUTES:
            names = arguments.names() if "prefix" not in arguments.options else []
            if macro == "def_delegators":  # its first argument is the receiver
                names = [name for name in map(literal, arguments.positional[1:]) if name[:1].isidentifier()]
            for name in names:
                self.add(
                    name, "property", start, arguments.end, f"@.@{name}" if macro.startswith("attr_") else ""
                )
        elif macro == "alias":
            self.read_alias("".join(arguments.positional).split(), start)
        elif macro == "alias_method":
            self.read_alias(arguments.positional, start)
        elif macro in _NAMED_BY_FIRST:
            name = arguments.first() or (next(iter(arguments.options), "") if macro == "task" else "")
            if name.rstrip("?!=").isidentifier():
                end = statement_end(self.source.code, start)
                self.add(name, _NAMED_BY_FIRST[macro], start, end, "@.all" if macro == "scope" else "")
        elif owner.name:
            self.read_rails_macro(macro, arguments, start)

    def read_alias(self, written: list[str], start: int) -> None:
        """An alias calls its original. Where that is a bare name, `read_calls` sees so too."""
        names = [literal(word) or word for word in written]
        if len(names) == 2 and all(name.rstrip("?!=").isidentifier() for name in names):
            line = self.add(names[0], "alias", start, start).start
            if names[1] != written[1]:
                self.facts.calls.append((f"@.{names[1]}", line, ANY_COUNT))

    def read_rails_macro(self, macro: str, arguments: Arguments, start: int) -> None:
        if macro in rails_hints.ASSOCIATIONS and arguments.first().isidentifier():
            self.add(
                arguments.first(), "property", start, arguments.end, rails_hints.held_by(macro, arguments)
            )
        rails_hints.read_macro(macro, arguments, self.source.line_at(start), self.facts)

    def read_require(self, macro: str, arguments: Arguments, start: int) -> None:
        written = arguments.positional[-1] if arguments.positional else ""
        module, is_relative = literal(written), macro == "require_relative"
        beside = None if module else _BESIDE_THIS_FILE.match(written)
        if beside:
            module, is_relative = beside["expanded"] or beside["joined"], True
            if beside["file"]:
                module = module.removeprefix("../")
        if module and not written.startswith(":"):
            line = self.source.line_at(start)
            self.facts.imports.append(Import(module, "", "", line, "relative" if is_relative else ""))


def _read_parameters(written: str, method: Symbol) -> list[str]:
    """Set how many arguments the method takes, keywords counting as one, and return the names."""
    if not written:
        method.max_args = 0
        return []
    for _ in range(3):
        written = _NESTED_BRACKETS.sub("", written)
    parameters = [found for found in _PARAMETER.findall(written) if found[0] or found[1]]
    positional = [default for star, _, default in parameters if not star and default != ":"]
    has_keywords = any(star == "**" or default == ":" for star, _, default in parameters)
    is_open = any(star in ("*", "...") for star, _, _ in parameters)
    method.min_args = positional.count("")
    method.max_args = ANY_COUNT if is_open else len(positional) + has_keywords
    return [name for _, name, _ in parameters]
