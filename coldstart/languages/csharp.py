"""C#. Namespaces prefix no name; where a file has several, ``config["namespaces"]`` says which holds a type."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.outline import MAX_PREFIX
from coldstart.languages.engine.braces.signatures import Types
from coldstart.languages.engine.braces.source import BLOCK_OR_SEMICOLON, SEMICOLON
from coldstart.languages.engine.facts import CALLABLE_KINDS, FIELD
from coldstart.languages.engine.members.directives import select_branches
from coldstart.languages.engine.members.lambdas import bind_arrow_parameters
from coldstart.languages.engine.members.patterns import read_patterns
from coldstart.languages.engine.members.reader import ANGLES, without_owner_arguments
from coldstart.languages.engine.members.references import read_mentions
from coldstart.languages.engine.members.type_first import TypeFirstReader, local_pattern, member_pattern
from coldstart.languages.engine.written_types import WrittenTypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Facts, Symbol

# The head of a ref whose next name is a type, though a member is named alike: `Color Color { get; }`.
TYPE_OF = "typeof"

# How many blocks a `return` is followed outwards to its member.
MAX_NESTING = 9

_STATEMENTS = "using return await throw if else for foreach while do switch try catch finally lock alias new"

_USING = re.compile(r"using(?<![\w.]using) +(static +)?(?:(\w+) *= *)?(?:global::)?([\w.]+)(?:<[^;\n]*>)? *;")
_NAMESPACE = re.compile(r"namespace\s+([\w.]+)\s*([{;])")
_PATTERN_VARIABLE = re.compile(
    r"(?:is(?<!\wis)|case(?<!\wcase)|out(?<!\wout)) +(?:not +)?([A-Z][\w.]*(?:<[\w.,? <>]{0,99}>)?\??|var) +(\w+)"
)
_AFTER_PROPERTIES = re.compile(
    r"is(?<!\wis) +(?:not +)?([A-Z][\w.]* *|)\{[^{};]{0,200}\} +(?!and\b|or\b)(\w+)"
)
_RANGE_VARIABLE = re.compile(
    r"(?:from(?<!\wfrom)|join(?<!\wjoin)|let(?<!\wlet)|into(?<!\winto)) (?:[A-Z][\w.<>]* )?(\w+)( in | = |\s)"
)
_INITIALIZED = re.compile(r"new(?<!\wnew) +([\w.]+)(?:<[\w.,? <>\[\]]{0,200}>)?\s*\{")
_TARGET_TYPED = re.compile(r"new(?<![\w.]new) ?\(")
# Backwards from such a `new`: the name and type that it is assigned to, perhaps over a property's accessors.
_TARGET = re.compile(r"\s*=\s*(?:\}[\w\s;]{1,60}\{\s*)?\w+ +\??(?:>[\w\s.,?<>\[\]]{1,200}<)?([\w.]*[A-Z])\b")
_EXTENSION = re.compile(rf"extension\s*({ANGLES})?\s*\(")
_ATTRIBUTE = re.compile(r"\n[ \t]*\[([A-Z]\w*)")
_THIS = re.compile(r"\(\s*(?:\[[^\]]*\]\s*)?this\s")


def extract(path: str, text: str, language: str) -> Facts:
    return _CSharp(text).read()


def visible(path: str, text: str) -> str:
    return _CSharp.scanner.mask(text)


class _CSharp(TypeFirstReader):
    scanner = scanner.Scanner(
        scanner.LINE_COMMENT,
        scanner.BLOCK_COMMENT,
        scanner.code(r"#[ \t]*(?:if|elif|else|endif)\b[^\n/]*"),
        scanner.comment(r"#.*"),
        scanner.literal(r'"(?<!@")(?P<quotes>"{2,9})(?s:.*?)(?:"(?P=quotes)|\Z)'),
        scanner.interpolated(r'\$@"', '"', r"\{", escape=r'\{\{|""'),
        scanner.interpolated(r'@\$"', '"', r"\{", escape=r'\{\{|""'),
        scanner.interpolated(r'\$"(?!"")', r'"|(?=\n)', r"\{", escape=r"\{\{|\\."),
        scanner.literal(r'@"[^"]*(?:""[^"]*)*"?'),
        scanner.comment(r"@(?=\w)"),
        scanner.DOUBLE_QUOTED,
        scanner.literal(r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"),
    )
    types = Types(
        builtins="void",
        unknowns="var dynamic",
        wrappers="Task ValueTask Nullable",
        containers="IEnumerable IAsyncEnumerable IQueryable ICollection IList List IReadOnlyList IReadOnlyCollection "
        "HashSet ISet Queue Stack Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary Span ReadOnlySpan "
        "ImmutableArray Lazy",
        modifiers="ref out in this params readonly scoped",
    )
    style = CallStyle(
        keywords="if else for foreach while do switch case catch when using lock fixed return throw yield await new "
        "typeof nameof sizeof default checked unchecked is as in not and or var delegate",
        separators=". ?. !.",
        supers="base",
        prefixes="new await ref",
        name_characters="_",
    )
    variadic = r"^params\s"
    string_type = "string"
    used_name = re.compile(r"[A-Z](?<![\w.].)\w*(?![\w(]| =| \{ get|\n\s*\{\s*get)")
    annotation = re.compile(r"(?=\[)")
    member = member_pattern(
        "public private protected internal static readonly const sealed abstract virtual override async extern "
        "unsafe volatile new partial required event ref file fixed implicit explicit delegate",
        r"class|interface|struct|enum|record(?:\s+class|\s+struct)?",
        rf"operator\s*(?:[^\s\w(]+|[\w.]+(?:{ANGLES})?\??(?:\[\]\??)?)|~?(?:\w+ {{0,101}}\.){{0,9}}\w+",
    )
    local = local_pattern(
        r"[;{}(:\]]\s*", "const using await static async ref", "var string object void int bool"
    )
    type_kinds = {}  # noqa: RUF012
    statements = frozenset(_STATEMENTS.split())

    def mask(self, text: str) -> str:
        return select_branches(without_owner_arguments(super().mask(text)), endings=";{}],")

    def read_imports(self) -> None:
        self.spaces: list[tuple[str, int, int]] = []  # each namespace and its range
        for match in _USING.finditer(self.code):
            is_static, alias, target = match.groups()
            kind = ("global " if self.code.endswith("global ", 0, match.start()) else "") + (is_static or "")
            self.add_import(target, "" if alias else "*", alias or "", match, kind.strip())

    def read_member(self, start: int, limit: int, owner: str) -> int:
        if owner and (extension := _EXTENSION.match(self.code, start)):
            return self._read_extension(extension, limit, owner)
        namespace = None if owner else _NAMESPACE.match(self.code, self.skip_annotations(start))
        if not namespace:
            return super().read_member(start, limit, owner)
        opener = namespace.end() - 1
        name = f"{self._namespace_at(start)}.{namespace[1]}".lstrip(".")[-MAX_PREFIX:]
        end = self.source.closers.get(opener, limit)
        self.spaces.append((name, opener, end))
        self.pending.append((opener + 1, end, ""))
        return end + 1

    def _read_extension(self, header: re.Match[str], limit: int, owner: str) -> int:
        """The members of ``extension(Tile tile) { }`` belong to the class around it."""
        opener = header.end() - 1
        block = self.source.find(BLOCK_OR_SEMICOLON, self.source.after(opener), limit)
        if not self.code.startswith("{", block, limit):
            return block + 1
        self.note_generics(header[1])
        named, end = self.parameters(opener)[0], self.source.after(block)
        self.bind_all(named, opener, end)
        self.receivers[block] = (named[0][1] or named[0][0]) if named else "object"
        self.open_body(block, block + 1, owner)
        return end

    def _namespace_at(self, position: int) -> str:
        block = self.source.block(position)
        around = (
            name for name, opener, end in reversed(self.spaces[-99:]) if block <= opener < position < end
        )
        return next(around, "")

    def read_type(self, header: re.Match[str], start: int, limit: int) -> int:
        if self.source.block(start) not in self.type_bodies:
            self.homes.setdefault(header["declared"], set()).add(self._namespace_at(start))
        return super().read_type(header, start, limit)

    def read_declarations(self) -> None:
        self.homes: dict[str, set[str]] = {}
        self.receivers: dict[int, str] = {}  # the extended type, by the `{` of its extension block
        self.results: dict[int, str] = {}  # what a member returns, by the `{` or `=>` of its body
        super().read_declarations()
        self.facts.namespaces = list(dict.fromkeys(name for name, _, _ in self.spaces))
        if len(self.facts.namespaces) > 1:
            self.facts.config["namespaces"] = {name: sorted(spaces) for name, spaces in self.homes.items()}

    def name_of(self, header: re.Match[str]) -> str:
        name = header["name"]
        return "operator " + name[8:].strip().rpartition(".")[2] if name.startswith("operator") else name

    def declares_function(self, header: re.Match[str]) -> bool:
        return super().declares_function(header) or header["name"][0] == "~"

    def read_field(self, header: re.Match[str], start: int, limit: int, owner: str) -> int:
        return super().read_field(header, start, limit, owner) if owner else self.skip_statement(start, limit)

    def read_property(self, header: re.Match[str], start: int, limit: int) -> int:
        self.results[header.end() - len(header["mark"].lstrip())] = self.declared(header["type"])
        return super().read_property(header, start, limit)

    def is_component_a_field(self, opener: int, name: int) -> bool:
        return "record " in self.code[max(0, opener - 200) : opener].rpartition("\n")[2]

    def field_kind(self, modifiers: str, owner: str) -> str:
        return "property" if "event" in modifiers else super().field_kind(modifiers, owner)

    def describe_callable(self, symbol: Symbol, header: re.Match[str], named: list[tuple[str, str]]) -> None:
        if symbol.kind in CALLABLE_KINDS:
            tail = self.source.after(header.end() - 1)
            self.results[self.body_start(tail, tail, len(self.code))] = symbol.type
        self.written.add(symbol, header["type"] or "", named)
        if "delegate" in header["modifiers"]:
            symbol.kind, symbol.type = "type", ""
        elif receiver := self.receivers.get(self.source.block(header.start())):
            self.mark_extension(symbol, receiver)
        elif named and _THIS.match(self.code, header.end() - 1):
            symbol.min_args -= 1  # it may be called with or without its receiver among the arguments
            self.written.add(symbol, "", [])  # so none of its parameters has a certain place
            self.mark_extension(symbol, named[0][1])

    def describe_value(self, symbol: Symbol, header: re.Match[str]) -> None:
        self.written.add(symbol, header["type"] or "")

    def bind_locals(self) -> None:
        super().bind_locals()
        for match in (*_PATTERN_VARIABLE.finditer(self.code), *_AFTER_PROPERTIES.finditer(self.code)):
            self.bind_all([(match[2], match[1].strip())], match.end(), self.source.block_end(match.end()))
        for match in (
            _RANGE_VARIABLE.finditer(self.code) if " select" in self.code or " group " in self.code else ()
        ):
            self.scope.bind(
                match[1], "?", match.end(), self.source.find(SEMICOLON, match.end(), len(self.code))
            )
        bind_arrow_parameters(self, self.arrows)
        read_patterns(self)

    def read_calls(self) -> None:
        super().read_calls()
        self.facts.calls += [
            (it[1], self.source.line(it.start()), 0) for it in _INITIALIZED.finditer(self.code)
        ]
        for new in _TARGET_TYPED.finditer(self.code):
            ref, opener = self._target_of(new.start()), new.end() - 1
            if ref[:1].isupper() and ref[-1] != "*":
                self.facts.calls.append((ref, self.source.line(opener), self.source.count(opener)))
        read_mentions(self, lambda name: name[0].isupper())

    def _target_of(self, new: int) -> str:
        """The type that a bare ``new(...)`` makes, where a declaration spells it out."""
        if target := _TARGET.match(self.backwards, len(self.code) - new):
            return self.ref(target[1][::-1])
        end = self.source.trim(new)
        if not self.code.endswith("return", 0, end):
            return self.results.get(end - 2, "")
        block = self.source.block(new)
        for _ in range(MAX_NESTING):
            if block < 0 or block in self.results or self.code.endswith("=>", 0, self.source.trim(block)):
                break
            block = self.source.block(block)
        return self.results.get(block, "")

    def read(self) -> Facts:
        self.written = WrittenTypes()
        facts = super().read()
        self.written.finish(facts)
        facts.uses += sorted({name + "Attribute" for name in _ATTRIBUTE.findall(self.code)})
        members = {symbol.short_name for symbol in facts.symbols if symbol.kind in ("property", FIELD)}
        for symbol in facts.symbols:
            if symbol.type.rstrip("*") in members:
                symbol.type = f"{TYPE_OF}.{symbol.type}"
        return facts
