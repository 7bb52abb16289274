"""Dart. A named constructor is a member under its own name, and a leading ``_`` makes a name private."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.calls import extend, is_named
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.signatures import Types, split_list
from coldstart.languages.engine.braces.source import stop_at
from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.languages.engine.members import lambdas
from coldstart.languages.engine.members.patterns import bind_type_tests, read_patterns
from coldstart.languages.engine.members.reader import ANGLES, without_owner_arguments
from coldstart.languages.engine.members.references import read_keyword_calls, read_mentions
from coldstart.languages.engine.members.type_first import TYPE, TypeFirstReader, local_pattern, member_pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Facts, Symbol
    from coldstart.languages.engine.members.reader import Parameters

_DIRECTIVE = re.compile(
    r"(?:@[\w.]+(?:\([^()]*\))?\s+)*(import|export|part\s+of|part|library)\b([^;{}]*);\s*"
)
_URI = re.compile('"+')
_PREFIX = re.compile(r"\bas\s+([\w$]+)")
_SHOWN = re.compile(r"\bshow\s+([\w$]+(?:\s*,\s*[\w$]+)*)")
_HIDDEN = re.compile(r"\bhide\s+([\w$]+(?:\s*,\s*[\w$]+)*)")
_EXTENSION = re.compile(rf"extension(?! type\b)( [\w$]+)??(?: ?({ANGLES}))?\s+on\s+({TYPE})\s*\{{")
_TYPEDEF = re.compile(rf"typedef\s+(?:{TYPE}\s+)?([\w$]+)(?:{ANGLES})?\s*(?:=\s*([^;]{{0,300}})|\()")
_INITIALIZER_END = re.compile(r"[=(,:?]\s*(?:const\s*)?(?:<[^=]*>)?$")
_CLOSURE = re.compile(r"\((?<![\w>)]\()([^()]{1,200})\)\s*(?:async\s*)?\{")
_KEYWORD_CALL = re.compile(r"(on(?<![\w.$]on)|when(?<![\w.$]when))(?:<[\w<>?, ]{1,99}>)?\(")
_CONSTRUCTOR = re.compile(r"\.new\b(?!\(|\s*[.?!])")
_CASCADE = re.compile(r"\.\.(?<!\.\.\.)([\w$]+)(\(?)")
_CASCADE_OR_END = stop_at(r"\.\.|;|,")


def extract(path: str, text: str, language: str) -> Facts:
    return _Dart(text).read()


class _Dart(TypeFirstReader):
    scanner = scanner.Scanner(
        scanner.LINE_COMMENT,
        scanner.nested_comment(),
        scanner.literal(r"""r(?<!\wr)(?P<triple>\"\"\"|''')(?s:.*?)(?:(?P=triple)|\Z)"""),
        scanner.literal(r"""r(?<!\wr)(?:"[^"\n]*"?|'[^'\n]*'?)"""),
        scanner.interpolated("'''", "'''", r"\$\{"),
        scanner.interpolated('"""', '"""', r"\$\{"),
        scanner.literal(r"'[^'\\\n$]*'"),
        scanner.interpolated("'", r"'|(?=\n)", r"\$\{"),
        scanner.interpolated('"', r'"|(?=\n)', r"\$\{"),
    )
    types = Types(
        builtins="void Never",
        unknowns="var final const dynamic Function",
        wrappers="Future FutureOr",
        containers="List Set Map Iterable Iterator Stream Queue",
    )
    style = CallStyle(
        keywords="if else for while do switch case catch on return throw yield await assert is as in Function "
        "var final const new when",
        separators=". ?. !.",
        prefixes="new const await",
        suffixes="!",
    )
    member = member_pattern(
        "abstract base final sealed interface static const late var external factory covariant",
        r"(?:mixin\s+)?class|mixin|enum|extension\s+type(?:\s+const)?",
        r"operator\s*(?:\[\]=?|[^\s\w(]+)|get\s+[\w$]+(?:\s+a?sync\*?)?|set\s+[\w$]+|[\w$]+(?:\.[\w$]+)?",
    )
    local = local_pattern(r"[;{}(]\s*", "final const late", "var final const void int bool double")
    type_kinds = {"mixin": "trait", "type": "class", "const": "class"}  # noqa: RUF012
    statements = frozenset({"import", "export", "part", "library", "return", "await", "throw"})

    def mask(self, text: str) -> str:
        return without_owner_arguments(super().mask(text))

    def read_imports(self) -> None:
        self.header_end = self.source.skip_space(self.code.find("\n") if self.code.startswith("#!") else 0)
        while match := _DIRECTIVE.match(self.code, self.header_end):
            kind = " ".join(match[1].split()).replace("import", "")
            prefix, shown = _PREFIX.search(match[2]), _SHOWN.search(match[2])
            uris = [self.source.string(*uri.span()) for uri in _URI.finditer(self.code, *match.span(2))]
            for uri in (uri for uri in uris if "/" in uri or ":" in uri or uri.endswith(".dart")):
                if prefix:
                    self.add_import(uri, "", prefix[1], match)
                for name in () if prefix else split_list(shown[1]) if shown else ["*"]:
                    self.add_import(uri, name, name.strip("*"), match, kind)
                for name in split_list(hidden[1]) if (hidden := _HIDDEN.search(match[2])) else ():
                    self.facts.config.setdefault("hidden", {}).setdefault(name, []).append([uri, kind])
            self.header_end = match.end()

    def is_exported(self, name: str, modifiers: str) -> bool:
        return name[0] != "_"

    def name_of(self, header: re.Match[str]) -> str:
        words = header["name"].split()
        if words[0].startswith("operator") and not header["name"].isidentifier():
            return "operator " + header["name"][8:].strip()
        return words[len(words) > 1]

    def declares_function(self, header: re.Match[str]) -> bool:
        return True

    def field_kind(self, modifiers: str, owner: str) -> str:
        return super().field_kind(modifiers if owner else "static " + modifiers, owner)

    @classmethod
    def parse_parameters(cls, text: str) -> Parameters:
        text = text.strip()
        required = [part for part in split_list(text) if part[0] not in "[{"]
        optional = split_list(split_list(text)[-1][1:-1]) if text.endswith(("]", "}")) else []
        named, _ = super().parse_parameters(",".join(it for it in required + optional if "this." not in it))
        least = len(required) + sum("required " in part for part in optional)
        return named, (least, len(required) + len(optional))

    def read_member(self, start: int, limit: int, owner: str) -> int:
        if not owner:
            position = self.skip_annotations(start)
            if extension := _EXTENSION.match(self.code, position):
                return self._read_extension(extension, start)
            if typedef := _TYPEDEF.match(self.code, position):
                name, end = typedef[1], self.statement_end(start, position, limit) + 1
                self.outline.add(name, "type", start, end, name[0] != "_", self.declared(typedef[2]))
                self.scope.not_calls.add(typedef.end() - 1)
                return end
        return super().read_member(start, limit, owner)

    def _read_extension(self, header: re.Match[str], start: int) -> int:
        """Its members are named after the extended type, so that `this` and bare names mean that type."""
        opener = header.end() - 1
        self.note_generics(header[2])
        name = "".join(self.types.bases([header[3]])) or "Object"
        end = self.source.after(opener)
        self.outline.add(name, "extension", start, end)
        self.open_body(opener, opener + 1, name)
        self.extension_bodies[opener] = header[3]
        return end

    def read_declarations(self) -> None:
        self.extension_bodies: dict[int, str] = {}
        super().read_declarations()

    def describe_callable(self, symbol: Symbol, header: re.Match[str], named: list[tuple[str, str]]) -> None:
        if receiver := self.extension_bodies.get(self.source.block(header.start())):
            self.mark_extension(symbol, receiver)
        if header["name"].startswith("set "):
            symbol.kind, symbol.type = "property", ""

    def body_start(self, start: int, position: int, limit: int) -> int:
        """Steps over the literals among a constructor's initializers: ``: tiles = {} {``."""
        stop = super().body_start(start, position, limit)
        while self.code.startswith("{", stop, limit) and _INITIALIZER_END.search(
            self.code, max(position, stop - 80), stop
        ):
            position = self.source.after(stop)
            stop = super().body_start(start, position, limit)
        return stop

    def bind_locals(self) -> None:
        super().bind_locals()
        lambdas.bind_arrow_parameters(self, self.arrows)
        read_patterns(self)
        bind_type_tests(self)
        for match in _CLOSURE.finditer(self.code):
            if not self.code.endswith(("if ", "for ", "while ", "switch "), 0, match.start()):
                named = self.parse_parameters(match[1])[0]
                lambdas.bind_lambda(self, named, match.start(), self.source.closers[match.end() - 1])

    def read_calls(self) -> None:
        """In ``tile..open()..save()`` both are calls on ``tile``."""
        source = self.source
        receivers: dict[int, str] = {}
        for match in _CASCADE.finditer(self.code):
            first = match.start() - self.code.endswith("?", 0, match.start())
            receiver = receivers.get(match.start()) or self.scope.ref_before(source.trim(first))
            receivers[source.find(_CASCADE_OR_END, match.end(1), len(self.code))] = receiver
            ref = extend(receiver, "." + match[1])
            if match[2]:
                self.scope.not_calls.add(match.end(1))
                if is_named(ref):
                    self.facts.calls.append((ref, source.line(match.start()), source.count(match.end(1))))
        super().read_calls()
        read_keyword_calls(self, _KEYWORD_CALL)
        read_mentions(self, lambda name: name.lstrip("_$")[:1].islower() and name != "new")
        for match in _CONSTRUCTOR.finditer(self.code):
            if is_named(ref := self.scope.ref_before(match.start())):
                self.facts.calls.append((ref, source.line(match.start()), ANY_COUNT))
