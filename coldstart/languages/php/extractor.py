"""PHP: types, members, `use`, and calls with the declared types of their receivers.

A qualified name such as ``\\App\\Tile`` stays one name in a ref, since PHP looks it up as a whole.
Traits count as bases. Types come from signatures, else from ``@var``, ``@return`` and ``@property``.
"""

from __future__ import annotations

import re
from bisect import bisect_right

from coldstart.languages.engine.braces.outline import Outline
from coldstart.languages.engine.braces.source import (
    SEMICOLON,
    SEMICOLON_OR_COMMA,
    Source,
    letter,
    match_end,
    stop_at,
)
from coldstart.languages.engine.facts import ANY_COUNT, Facts, Import, Symbol
from coldstart.languages.php import callables, laravel_hints
from coldstart.languages.php.locals import MAX_DOC_LENGTH, MAX_LOOK_BACK, VARIABLE, PhpScope
from coldstart.languages.php.syntax import NAME, mask, type_ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Call

_LETTER, _IN_NAME, _IN_TYPE = letter(), letter("\\"), letter("\\?|")

# A pattern for each keyword, since a search for one whole word is far faster than for a choice.
_TYPE_DECLARATIONS = {
    keyword: re.compile(rf"{keyword}(?<![\w$>:\\]{keyword})\b\s*(?:(?!extends\b|implements\b)(\w+))?")
    for keyword in ("class", "interface", "trait", "enum")
}
_TYPE_CLAUSES = re.compile(r"([\w\s\\,:]{0,2000})\{")
_FUNCTION = re.compile(r"f(?<![\w$>:\\]f)(?:unction|n)\b\s*&?\s*(\w*)\s*\(")
_RETURNS = re.compile(r"\s*(?:use\s*\((?P<used>[^()]{0,2000})\)\s*)?(?::(?P<type>[\w\s\\?|&()]{1,300}))?")
_PARAMETER = re.compile(rf"(?<!{_IN_NAME})((?:{_IN_TYPE}+ +){{0,4}})&?(\.\.\.)?(\${_LETTER}+)(\s*=)?")
_VISIBILITIES = ("public", "protected", "private")
_MODIFIER_WORDS = "public|protected|private|static|final|abstract|readonly|var"
_MODIFIERS_BACKWARDS = re.compile(rf"(?:\s+(?:{_MODIFIER_WORDS[::-1]})\b)*")
_MEMBER = re.compile(
    rf"""\s*((?:(?:{_MODIFIER_WORDS})(?:\(set\))?\s+)*)
    (?: (?P<keyword>use|case|const)\s | (?P<type>[\w\\?|]+\s+)?\$(?P<property>\w+) )?""",
    re.X,
)
_CONSTANT_NAME = re.compile(r"(\w+)\s*(?:=|$)")
_TOP_STATEMENTS = [
    re.compile(rf"{keyword}(?<![\w$>:\\]{keyword})\s+(?=[\w\\])") for keyword in ("namespace", "use", "const")
]
_HEADER_STATEMENT = re.compile(
    rf"\s*(?:use (?:({_IN_NAME}+)\\)?({_LETTER}+)|namespace ({_IN_NAME}+)|use\s([^;]*)|declare ?\([^()]*\));"
)
_USED = re.compile(r"\s*(?:(function|const)\s+)?\\?([\w\\]*\w)(?:\s+as\s+(\w+))?\s*")
_INCLUDE = re.compile(r"(?:require(?<![\w$>:]require)|include(?<![\w$>:]include))(?:_once)?\b")
_INCLUDED = re.compile(
    r"""[\s(]*(__DIR__|dirname\((?:__FILE__|(__DIR__))\)|)[\s.]*["']([^"'$\n]+)["']\s*[;)]"""
)
_BARE_NEW = re.compile(rf"new(?<![\w$>:\\]new) +({NAME})(?=\s*[;,)\]])")
_BEFORE_MEMBER = letter("\\$>:")
_CLASS_NAME = re.compile(rf"[A-Z\\](?<!{_BEFORE_MEMBER}.){_IN_NAME}*")
_MEMBER_END = stop_at(r";|\{")


def extract(path: str, text: str, language: str) -> Facts:
    source = Source(text, mask(text), spread="...")
    facts = _Reader(source).read()
    laravel_hints.add_hints(source, facts)
    return facts


def _without_variables(call: Call) -> Call | None:
    """Nothing is known of a variable that was never bound, nor of a member whose name is in one."""
    ref, line, count = call
    if "$" not in ref:
        return call
    name = ref.rpartition(".")[2]
    return None if "$" in name else (f"?.{name}", line, count)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.code = source.code
        self.facts = Facts()
        self.outline = Outline(source)
        self.scope = PhpScope(source)
        self.bodies: set[int] = set()  # the `{` of every type
        self.namespace_lines: list[int] = []
        self.fields: dict[tuple[int, str], Symbol] = {}  # by the `{` of its type, and its name

    def read(self) -> Facts:
        facts, code = self.facts, self.code
        for keyword, declaration in _TYPE_DECLARATIONS.items():
            for found in declaration.finditer(code) if keyword in code else ():
                self.read_type(found)
        self.read_functions()
        body_start = self.read_header()
        self.read_top_statements(body_start)
        self.read_includes()
        self.bind_locals()
        self.outline.finish(facts)
        if "abstract" in code:
            self.outline.note_abstract(facts)
        facts.calls = [*filter(None, map(_without_variables, self.scope.calls()))]
        facts.locals = self.scope.by_line()
        facts.calls += callables.in_arrays(self.scope)
        facts.calls += callables.in_arguments(self.source, {call[0].lstrip("\\") for call in facts.calls})
        facts.calls += (
            (type_ref(new[1]), self.source.line(new.start(1)), 0) for new in _BARE_NEW.finditer(code)
        )
        known = {entry.alias for entry in facts.imports}
        names = set(_CLASS_NAME.findall(code, body_start)) - known
        facts.uses = sorted(name for name in names if not name.isupper() and name.strip("\\"))
        if len(facts.namespaces) > 1:
            self.part_namespaces()
        return facts

    def start_of(self, keyword: int) -> tuple[int, str]:
        """Where a declaration starts, attributes included, and its modifiers."""
        source, code = self.source, self.code
        before = code[max(0, keyword - MAX_LOOK_BACK) : keyword]
        start = keyword - match_end(_MODIFIERS_BACKWARDS, before[::-1], 0)
        modifiers = code[start:keyword]
        while code[(end := source.trim(start)) - 1 : end] == "]":
            opener = source.opener(end - 1)
            if opener < 1 or code[opener - 1] != "#":
                break
            start = opener - 1
        return start, modifiers

    def declared_type(self, written: str | None, start: int, tag: str) -> str:
        ref = type_ref(written or "")
        if ref in ("?", "?*"):
            ref = next((type_ref(type) for name, type, _ in self.scope.documented(start) if name == tag), ref)
        return "" if ref == "?" else ref

    def add_field(self, name: str, start: int, body: int, ref: str, exported: bool = True) -> Symbol:
        """Of the type with this body, unless it has that field already."""
        if (body, name) not in self.fields:
            self.fields[body, name] = self.outline.field(name, start, start + 1, "", exported, body)
        field = self.fields[body, name]
        field.type = field.type or ("" if ref[:1] == "?" else ref)
        return field

    def read_type(self, found: re.Match[str]) -> None:
        source, name, position = self.source, found[1], found.end()
        if not name and self.code.startswith("(", position):
            position = source.after(position)
        clauses = _TYPE_CLAUSES.match(self.code, position)
        if not clauses or clauses.end() - 1 in self.bodies:
            return
        body, start = clauses.end() - 1, self.start_of(found.start())[0]
        self.bodies.add(body)
        words = clauses[1].replace(",", " ").replace(":", " ").split()
        bases = [word for word in words if word not in ("extends", "implements", "int", "string")]
        if words[:1] == ["extends"] and bases:  # `parent` passes by the class's own traits
            self.scope.bind("^", bases[0], body, source.after(body))
        kind = found[0].split()[0] if name else "object"
        symbol = self.outline.add(name or "class", kind, start, source.after(body), bool(name), bases=bases)
        for tag, written, variable in self.scope.documented(start):
            if tag == "property" and variable:
                at = source.text.rfind("$" + variable, 0, start)
                self.add_field(variable, at, body, type_ref(written))
        self.read_members(body, symbol)

    def read_members(self, body: int, owner: Symbol) -> None:
        """Everything but methods."""
        source, code = self.source, self.code
        position, limit = body + 1, source.closers[body]
        while (start := source.skip_space(position)) < limit:
            if code.startswith("#[", start):
                position = source.after(start + 1)
                continue
            member = _MEMBER.match(code, start)
            assert member is not None
            end = source.find(_MEMBER_END, member.end(), limit)
            position = source.after(end) if code.startswith("{", end) else end + 1
            if member["property"]:
                ref = self.declared_type(member["type"], start, "var")
                for first, _ in source.split(member.start("property") - 1, end):
                    if variable := VARIABLE.match(code, first):
                        self.add_field(variable[1], first, body, ref, "private" not in member[1])
            elif member["keyword"] == "use":
                owner.bases[:0] = code[member.end() : end].replace(",", " ").split()
                if code.startswith("{", end):
                    self.read_adaptations(end)
            elif member["keyword"]:
                held = "@" if member["keyword"] == "case" else ""
                self.read_constants(member.end(), end, "private" not in member[1], held)

    def read_adaptations(self, opener: int) -> None:
        """``B::hi insteadof A`` and ``A::hi as greet`` each give the class another name for a trait's method."""
        for rule in self.source.inside(opener).split(";"):
            words = [word for word in rule.replace("::", ".").split() if word not in _VISIBILITIES]
            if len(words) > 2 and words[1] in ("insteadof", "as"):
                trait, _, method = words[0].rpartition(".")
                name = words[2] if words[1] == "as" else method
                if trait or name != method:
                    self.outline.typed(name, opener, f"{trait or '@'}.{method}")

    def read_constants(self, start: int, end: int, exported: bool, held: str) -> None:
        for first, last in self.source.split(start, end):
            name = _CONSTANT_NAME.search(self.code, first, min(last, first + 200))
            if name:
                self.outline.add(name[1], "constant", first, last, exported, held)

    def read_functions(self) -> None:
        position = 0
        while found := _FUNCTION.search(self.code, position):
            self.read_function(found)
            position = self.source.after(found.end() - 1)

    def read_function(self, found: re.Match[str]) -> None:
        source, code, name, opener = self.source, self.code, found[1], found.end() - 1
        self.scope.not_calls.add(opener)
        returns = _RETURNS.match(code, source.after(opener))
        if not returns:
            return
        body = source.skip_space(returns.end())
        if code.startswith("{", body):
            end = source.after(body)
            self.scope.function_bodies.add(body)
            if not name:
                self.scope.closures.append((found.start(), body, returns["used"] or ""))
        elif code.startswith("=>", body):
            end = source.find(SEMICOLON_OR_COMMA, body, min(len(code), body + MAX_DOC_LENGTH))
        else:
            end = body + 1 if code.startswith(";", body) else source.after(opener)
        arity = (0, 0) if code.startswith("()", opener) else self.read_parameters(opener, end, found.start())
        if name:
            start, modifiers = self.start_of(found.start())
            is_member = source.block(start) in self.bodies
            kind = "constructor" if name == "__construct" else "method" if is_member else "function"
            returned = self.declared_type(returns["type"], start, "return")
            self.outline.add(name, kind, start, end, "private" not in modifiers, returned, None, arity)

    def read_parameters(self, opener: int, end: int, keyword: int) -> tuple[int, int]:
        """Bind them, note the properties that they declare, and return the least and most arguments."""
        least = most = 0
        last = min(self.source.closers[opener], opener + MAX_DOC_LENGTH)
        for parameter in _PARAMETER.finditer(self.code, opener, last):
            prefix, spread, name, default = parameter.groups("")
            words = prefix.split()
            ref = type_ref(words[-1]) if words else "?"
            self.scope.bind(name, ref + "*" if spread else ref, opener, end)
            if words and words[0] in ("public", "protected", "private", "readonly"):
                body = self.source.block(keyword)
                self.add_field(name[1:], parameter.start(3), body, ref, words[0] != "private")
            least += not (spread or default)
            most = ANY_COUNT if spread else most + 1
        return least, most

    def read_header(self) -> int:
        """The `namespace` and `use` lines that open nearly every file. Returns where they end."""
        position = 0
        while found := _HEADER_STATEMENT.match(self.code, position):
            module, name, namespace, clause = found.groups("")
            position = found.end()
            if name:
                entry = Import(
                    module.replace("\\", ".").lstrip("."), name, name, self.source.line(position - 1)
                )
                self.facts.imports.append(entry)
            elif namespace:
                self.add_namespace(namespace, found.start(3))
            elif clause:
                self.read_use(clause, self.source.line(found.start(4)))
        return position

    def read_top_statements(self, position: int) -> None:
        source, code = self.source, self.code
        matches = [found for pattern in _TOP_STATEMENTS for found in pattern.finditer(code, position)]
        for found in sorted(matches, key=re.Match.start):
            if found.start() < position:
                continue
            keyword, position = found[0].rstrip(), found.end()
            if source.block(position) in self.bodies:
                continue
            end = source.find(_MEMBER_END if keyword == "namespace" else SEMICOLON, position, len(code))
            if keyword == "const":
                self.read_constants(position, end, True, "")
            elif keyword == "use":
                self.read_use(code[position:end], source.line(position))
            else:
                self.add_namespace(code[position:end].strip(), position)
            position = end

    def add_namespace(self, name: str, position: int) -> None:
        self.facts.namespaces.append(name.replace("\\", "."))
        self.namespace_lines.append(self.source.line(position))

    def part_namespaces(self) -> None:
        """Note that of each definition, and the names that two of them import differently."""
        facts = self.facts
        homes = facts.config["homes"] = {}
        for symbol in facts.symbols:
            if "." not in symbol.name:
                number = max(0, bisect_right(self.namespace_lines, symbol.start) - 1)
                homes.setdefault(symbol.name, []).append(facts.namespaces[number])
        meanings: dict[str, set[tuple[str, str]]] = {}
        for entry in facts.imports:
            meanings.setdefault(entry.alias, set()).add((entry.module, entry.name))
        for entry in facts.imports:
            if entry.alias and len(meanings[entry.alias]) > 1:
                entry.alias += "~2"

    def read_use(self, clause: str, line: int) -> None:
        group, _, items = clause.rpartition("{")
        prefix = _USED.match(group)
        for item in items.rstrip("} \n").split(","):
            used = _USED.fullmatch(item)
            if used:
                module, _, name = (f"{prefix[2]}\\{used[2]}" if prefix else used[2]).rpartition("\\")
                kind = used[1] or (prefix and prefix[1]) or ""
                self.facts.imports.append(
                    Import(module.replace("\\", "."), name, used[3] or name, line, kind)
                )

    def read_includes(self) -> None:
        if "require" not in self.code and "include" not in self.code:
            return
        for found in _INCLUDE.finditer(self.code):
            included = _INCLUDED.match(self.source.text, found.end(), found.end() + 300)
            if included:
                module = ("../" if included[2] else "") + included[3].lstrip("/")
                self.facts.imports.append(Import(module, "", "", self.source.line(found.start()), "file"))

    def bind_locals(self) -> None:
        for name, body, value in self.scope.bind_locals(self.bodies):
            if body in self.bodies and (body, name) in self.fields:
                self.add_field(name, value, body, self.scope.value(value))
            elif body in self.bodies and (ref := self.scope.value(value))[0] != "?":  # it may be a base's
                self.outline.typed(name, body, ref)
