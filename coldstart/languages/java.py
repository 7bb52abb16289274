"""Java: types, members, imports, and calls with the declared types of their receivers."""

from __future__ import annotations

import re

from coldstart.languages.braces import scanner
from coldstart.languages.braces.calls import Scope, extend, is_named
from coldstart.languages.braces.chains import CallStyle
from coldstart.languages.braces.outline import Outline
from coldstart.languages.braces.signatures import MAX_MEMO, MAX_TYPE_LENGTH, Types, split_list
from coldstart.languages.braces.source import Source, any_of, match_end, stop_at
from coldstart.languages.facts import ANY_COUNT, Facts, Import

SCANNER = scanner.Scanner(
    scanner.LINE_COMMENT,
    scanner.BLOCK_COMMENT,
    scanner.TRIPLE_QUOTED,
    scanner.DOUBLE_QUOTED,
    scanner.SINGLE_QUOTED,
)
TYPES = Types(
    builtins="void boolean byte char short int long float double String Object Boolean Byte Character "
    "Short Integer Long Float Double Void StringBuilder",
    unknowns="var",
    containers="Iterable Iterator Collection List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet "
    "SortedSet NavigableSet Queue Deque ArrayDeque PriorityQueue BlockingQueue Map HashMap LinkedHashMap "
    "TreeMap SortedMap NavigableMap ConcurrentMap ConcurrentHashMap Optional Stream Supplier Future "
    "CompletableFuture AtomicReference ThreadLocal",
    modifiers="final extends super",
)
STYLE = CallStyle(
    keywords="if for while switch catch try synchronized return throw assert else do case yield instanceof",
    callable_locals=False,
)

_TYPE = r"[\w.]+(?:<[\w\s.,?<>\[\]&@]{0,300}>|)(?:\[\])*"
_IMPORT = re.compile(r"\s*(?:package\s+([\w.]+)|import\s+(static\s+)?([\w.$]+)\.([\w$]+|\*))\s*;?")
_HEADER = re.compile(r"[\s;]*([^(){};=]*)")
_ANNOTATION = re.compile(r"@(?!interface\b)[\w.]+\s*")
_MODIFIERS = re.compile(
    r"(?:(?:public|protected|private|static|final|abstract|default|synchronized|native|transient|volatile"
    r"|strictfp|sealed|non-sealed)\s+)*"
)
_TYPE_HEADER = re.compile(r"@?(class|interface|enum|record)\s+([\w$]+)\s*")
_BASES = re.compile(r"\b(?:extends|implements)\b")
_TYPED_NAME = re.compile(r"(?:(.*[\s>\].])|)([\w$]+)((?:\s*\[\])*)", re.DOTALL)
_NAME = re.compile(r"[\w$]+")
_LOCAL = re.compile(
    rf"[;{{}}(:]\s*(?:final\s+|)(?=[A-Z]|var |[a-z]+\.[a-z.]+\.[A-Z])({_TYPE})\s+([\w$]+)\s*(?=([=;:,)]))"
)
_LOCAL_TYPE = re.compile(r"(?:class|interface|enum|record) (?<![\w.]class )[A-Z]\w*\s*[{(<ei]")
_PATTERN_VARIABLE = re.compile(rf"instanceof\s+(?:final\s+)?({_TYPE})\s+([\w$]+)")
_CATCH = re.compile(r"catch\s*\((?:final\s+)?[\w.]+\s*\|[\w\s.|]*\s([\w$]+)\s*\)")
_NEW = re.compile(rf"new\s+{_TYPE}\s*\(")
_CAST = re.compile(rf"\(\s*({_TYPE})\s*\)\s*[\w(]")
_ITERATIONS = (
    "forEach map flatMap filter anyMatch allMatch noneMatch mapToInt mapToLong ifPresent removeIf peek"
)
_REVERSED_ITERATION = re.compile(rf"\w+\s*\((?:{any_of(_ITERATIONS[::-1].split())})\.\s*")
_ARROW = re.compile("->")
_METHOD_REFERENCE = re.compile(r"::\s*([\w$]+)")
_EXPLICIT_ARGUMENTS = re.compile(r"\.<[\w\s.,?<>\[\]]{1,200}>(?=\w)")
_CAPITALISED = re.compile(r"[A-Z](?<![\w.$].)[\w$]*")
_STATEMENT_END = stop_at(";")
_EXPRESSION_END = stop_at(";|,")
_BODY = stop_at(r"\{|;")
_METHOD_TAIL = re.compile(r"[\s\[\]]*(?:throws\b[\w\s.,@]*|default\b[^;]*|)")

# A header longer than this is not Java, and is not worth the search for its name.
MAX_HEADER = 2000


class _Header:
    """What stands before the first ``(``, ``{``, ``=`` or ``;`` of a member."""

    __slots__ = ("modifiers", "keyword", "name", "type", "generics", "bases", "more_names")

    def __init__(self, text: str) -> None:
        text = _ANNOTATION.sub("", text).rstrip() if len(text) < MAX_HEADER else ""
        rest = text[match_end(_MODIFIERS, text, 0) :]
        self.modifiers = text[: len(text) - len(rest)]
        self.keyword = self.name = self.type = ""
        self.bases: list[str] = []
        self.more_names: list[str] = []
        declared = _TYPE_HEADER.match(rest)
        self.generics, rest = _take_generics(rest[declared.end() :] if declared else rest)
        if declared:
            self.keyword, self.name = declared.groups()
            self.bases = _bases(rest)
            return
        if "," in rest:
            rest, *self.more_names = split_list(rest) or [""]
        if named := _TYPED_NAME.fullmatch(rest):
            self.name, self.type = named[2], (named[1] or "").strip() + named[3]


_HEADERS: dict[str, _Header] = {}
_PARAMETERS: dict[str, tuple[list[tuple[str, str]], tuple[int, int]]] = {}


def extract(path: str, text: str, language: str) -> Facts:
    code = _EXPLICIT_ARGUMENTS.sub(lambda match: "." + scanner.blank(match[0][1:]), SCANNER.mask(text))
    return _Reader(Source(text, code)).read()


class _JavaScope(Scope):
    def group(self, opener: int) -> str:
        cast = _CAST.match(self.source.code, self.source.skip_space(opener + 1))
        return TYPES.ref(cast[1]) if cast else super().group(opener)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.code = source.code
        self.facts = Facts()
        self.outline = Outline(source)
        self.scope = _JavaScope(source, STYLE)
        self.generics: dict[str, str] = {}
        self.bodies: list[tuple[int, str, str]] = []  # still to be read: `{`, keyword and name of a type
        self.seen: set[int] = set()  # the `{` of every type body

    def read(self) -> Facts:
        start = self._read_imports()
        self._read_members(start, len(self.code), "", "")
        self._read_bodies()
        self._find_inner_types(start)
        self._read_bodies()
        self._bind_locals(start)
        self.outline.finish(self.facts)
        self.facts.calls = self.scope.calls()
        self._read_method_references()
        known = {entry.alias for entry in self.facts.imports}
        known.update(self.generics, (symbol.short_name for symbol in self.facts.symbols))
        names = set(_CAPITALISED.findall(self.code, start)) - known
        self.facts.uses = sorted(name for name in names if TYPES.ref(name) != "!")
        return self.facts

    def _read_imports(self) -> int:
        position = 0
        if self.code.startswith("@", self.source.skip_space(0)):
            position = max(0, self.code.find("\npackage "))
        while match := _IMPORT.match(self.code, position):
            package, static, module, name = match.groups()
            if package:
                self.facts.namespaces.append(package)
            else:
                line, alias = self.source.line(match.start(3)), name.strip("*")
                self.facts.imports.append(Import(module, name, alias, line, "static" if static else ""))
            position = match.end()
        return position

    def _read_bodies(self) -> None:
        while self.bodies:
            opener, keyword, name = self.bodies.pop()
            start, end = opener + 1, self.source.closers[opener]
            if keyword == "enum":
                start = self._read_enum_constants(start, end, name)
            self._read_members(start, end, keyword, name)

    def _open_body(self, opener: int, keyword: str, name: str) -> None:
        if opener not in self.seen:
            self.seen.add(opener)
            self.bodies.append((opener, keyword, name))

    def _read_members(self, position: int, end: int, keyword: str, owner: str) -> None:
        while position < end:
            position = self._read_member(position, end, keyword, owner)

    def _read_member(self, position: int, end: int, keyword: str, owner: str) -> int:
        """Returns where the next member starts."""
        start, stop, text = self._header(position)
        if stop >= end:
            return end
        header = _HEADERS.get(text)
        if not header:
            if len(_HEADERS) > MAX_MEMO:
                _HEADERS.clear()
            header = _HEADERS[text] = _Header(text)
        self.generics.update(header.generics)
        mark = self.code[stop]
        exported = "private" not in header.modifiers
        if header.keyword:
            return self._read_type(header, start, stop, exported)
        if mark == "(":
            return self._read_method(header, start, stop, exported, owner)
        if mark == "{":
            if keyword == "record" and header.name == owner:
                self.outline.add(owner, "constructor", start, self.source.after(stop), exported)
            return self.source.after(stop)
        if mark in "=;" and header.type:
            is_constant = keyword == "interface" or "static" in header.modifiers
            return self._read_field(header, start, stop, end, is_constant)
        return stop + 1

    def _header(self, position: int) -> tuple[int, int, str]:
        """The range and text of the next header, read past the arguments of its annotations."""
        start, pieces = -1, []
        while match := _HEADER.match(self.code, position):
            text, stop = match[1], match.end()
            start = match.start(1) if start < 0 else start
            pieces.append(text)
            if "@" not in text or not self.code.startswith("(", stop):
                break
            if not _ANNOTATION.fullmatch(text, text.rfind("@")):
                break
            self.scope.not_calls.add(stop)
            pieces.append(" ")
            position = self.source.after(stop)
        return start, stop, "".join(pieces)

    def _read_type(self, header: _Header, start: int, stop: int, exported: bool) -> int:
        source, bases, body = self.source, header.bases, stop
        if self.code[stop] == "(":
            self.scope.not_calls.add(stop)
            body = match_end(_HEADER, self.code, source.after(stop))
            bases = _bases(self.code[source.after(stop) : body])
        if not self.code.startswith("{", body) or body in self.seen:
            return stop + 1
        end = source.after(body)
        symbol = self.outline.add(header.name, header.keyword, start, end, exported, bases=list(bases))
        if body != stop:
            components, (symbol.min_args, symbol.max_args) = _parameters(source.inside(stop))
            for name, written in components:
                self.outline.field(name, stop, TYPES.declared(written, self.generics))
        self._open_body(body, header.keyword, header.name)
        return end

    def _read_method(self, header: _Header, start: int, opener: int, exported: bool, owner: str) -> int:
        source, code = self.source, self.code
        tail = source.after(opener)
        body = match_end(_METHOD_TAIL, code, tail)
        mark = code[body : body + 1]
        end = source.after(body) if mark == "{" else body + 1 if mark == ";" else tail
        if not header.name or not (header.type or header.name == owner):
            return end
        parameters, arity = _parameters(code[opener + 1 : tail - 1])
        kind = "method" if header.type else "constructor"
        returned = TYPES.declared(header.type, self.generics)
        self.outline.add(header.name, kind, start, end, exported, returned, None, arity)
        self.scope.not_calls.add(opener)
        if mark == "{":
            for name, written in parameters:
                self.scope.bind(name, TYPES.ref(written, self.generics), body, end)
        return end

    def _read_field(self, header: _Header, start: int, stop: int, limit: int, is_static: bool) -> int:
        names, end = [header.name, *header.more_names], stop
        if self.code[stop] == "=":
            end = self.source.find(_STATEMENT_END, stop, limit)
            if self.code.find(",", stop, end) >= 0:
                later = (_NAME.match(self.code, first) for first, _ in self.source.split(stop, end)[1:])
                names += [name[0] for name in later if name]
        ref = TYPES.declared(header.type, self.generics)
        for name in names:
            if is_static:
                kind = (
                    "variable"
                    if "static" in header.modifiers and "final" not in header.modifiers
                    else "constant"
                )
                first = start if name == header.name else end
                self.outline.add(
                    name, kind, first, end + (len(names) == 1), "private" not in header.modifiers, ref
                )
            else:
                self.outline.field(name, start, ref)
        return end + 1

    def _read_enum_constants(self, start: int, limit: int, owner: str) -> int:
        source = self.source
        end = source.find(_STATEMENT_END, start, limit)
        for first, last in source.split(start, end):
            position = first
            while annotation := _ANNOTATION.match(self.code, position):
                position = annotation.end()
                if self.code.startswith("(", position):
                    position = source.skip_space(source.after(position))
            if name := _NAME.match(self.code, position):
                self.outline.add(name[0], "constant", first, last, type=owner)
                self.scope.not_calls.add(source.skip_space(name.end()))
                body = source.find(_BODY, name.end(), last)
                if body < last and self.code[body] == "{":
                    self._open_body(body, "class", "")
        return end + 1

    def _find_inner_types(self, start: int) -> None:
        """Anonymous and local classes, which stand amid statements."""
        source, code = self.source, self.code
        for match in _NEW.finditer(code, start):
            body = source.skip_space(source.closers[match.end() - 1] + 1)
            if code.startswith("{", body):
                self._open_body(body, "class", "")
        for match in _LOCAL_TYPE.finditer(code, start):
            if source.block(match.start()) not in self.seen and source.block(match.start()) >= 0:
                self._read_member(match.start(), len(code), "", "")

    def _bind_locals(self, start: int) -> None:
        source, scope, code = self.source, self.scope, self.code
        for match in _LOCAL.finditer(code, start):
            anchor, (written, name, following) = match.start(), match.groups()
            if code[anchor] == "(":
                if anchor in scope.not_calls:
                    continue
                end = self._statement_end(source.after(anchor))
            else:
                block = source.block(anchor + 1)
                if block in self.seen:
                    continue
                end = source.closers.get(block, len(code))
            if written == "var":
                scope.infer(name, match.end() + 1, end, "[]" if following == ":" else "")
            else:
                scope.bind(name, TYPES.ref(written, self.generics), anchor, end)
        for match in _PATTERN_VARIABLE.finditer(code, start):
            scope.bind(
                match[2], TYPES.ref(match[1], self.generics), match.end(), source.block_end(match.end())
            )
        for match in _CATCH.finditer(code, start):
            scope.bind(match[1], "?", match.end(), self._statement_end(match.end()))
        for match in _ARROW.finditer(code, start):
            self._bind_lambda(match.start())

    def _statement_end(self, position: int) -> int:
        """The end of the block or the single statement that follows a ``for (...)`` or the like."""
        body = self.source.skip_space(position)
        if self.code.startswith("{", body):
            return self.source.closers[body]
        return self.source.find(_STATEMENT_END, body, min(len(self.code), body + MAX_HEADER))

    def _bind_lambda(self, arrow: int) -> None:
        source = self.source
        last = source.trim(arrow)
        before = self.code[max(0, last - 120) : last][::-1]
        if self.code[last - 1 : last] == ")":
            first = source.opener(last - 1)
            parameters = _parameters(self.code[first + 1 : last - 1])[0] if last - first < MAX_HEADER else []
        else:
            word = _NAME.match(before)
            parameters = [(word[0][::-1], "")] if word and not word[0][-1].isupper() else []
        if parameters:
            end = source.find(_EXPRESSION_END, arrow, min(len(self.code), arrow + 10 * MAX_HEADER))
            for name, written in parameters:
                self.scope.bind(name, TYPES.ref(written, self.generics), arrow, end)
            iteration = _REVERSED_ITERATION.match(before)
            if iteration:
                self.scope.infer_from_receiver(parameters[0][0], last - iteration.end(), arrow, end)

    def _read_method_references(self) -> None:
        for match in _METHOD_REFERENCE.finditer(self.code):
            ref = extend(self.scope.ref_before(match.start()), "" if match[1] == "new" else "." + match[1])
            if is_named(ref):
                self.facts.calls.append((ref, self.source.line(match.start(1)), ANY_COUNT))


def _take_generics(text: str) -> tuple[dict[str, str], str]:
    """The type parameters at the start of the text, and the rest of it."""
    if text.startswith("<"):
        depth = 0
        for index, character in enumerate(text):
            depth += (character == "<") - (character == ">")
            if not depth:
                return TYPES.generics(text[1:index]), text[index + 1 :].lstrip()
    return {}, text


def _bases(clauses: str) -> list[str]:
    return TYPES.bases(split_list(_BASES.sub(",", clauses.partition(" permits ")[0])))


def _parameters(text: str) -> tuple[list[tuple[str, str]], tuple[int, int]]:
    """The name and written type of each parameter, and the least and most arguments."""
    known = _PARAMETERS.get(text)
    if not known:
        if len(_PARAMETERS) > MAX_MEMO:
            _PARAMETERS.clear()
        parts = split_list(text)
        matches = (_TYPED_NAME.fullmatch(part[-MAX_TYPE_LENGTH:]) for part in parts)
        named = [(match[2], (match[1] or "").strip() + match[3]) for match in matches if match]
        arity = (len(parts) - 1, ANY_COUNT) if "..." in text else (len(parts), len(parts))
        known = _PARAMETERS[text] = named, arity
    return known
