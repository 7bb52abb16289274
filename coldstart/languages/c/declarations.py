"""The declarations in a C or C++ file, its namespaces and its classes.

No keyword announces a function, and any word may be a macro. So a declaration is read as stretches
of plain text between parentheses, and each `name(...)` is judged by what stands around it: the
declared function, a pointer's declarator, or a macro to step over.
"""

from __future__ import annotations

import re

from coldstart.languages.c import spelling
from coldstart.languages.c.spelling import ANGLES, TYPES, type_ref, typed_name
from coldstart.languages.engine.braces.outline import Outline
from coldstart.languages.engine.braces.signatures import arity, split_list
from coldstart.languages.engine.braces.source import BLOCK_OR_SEMICOLON, SEMICOLON, match_end
from coldstart.languages.engine.facts import ANY_COUNT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.c.bodies import Bodies
    from coldstart.languages.c.preprocessor import Preprocessed
    from coldstart.languages.engine.braces.source import Source

# Only the end of a longer head is looked at: it is a run of macros, or no C at all.
MAX_HEAD = 600

# Access labels, and macros that stand alone before one or before a blank line.
_PREAMBLE = re.compile(
    r"(?:[\s;]+|(?:public|protected|private|signals|Q_SIGNALS)(?:[ \t]+\w+)?\s*:(?!:)"
    r"|[A-Z_][A-Z\d_]+[ \t]*\n(?=[ \t]*\n|\s*(?:public|protected|private|namespace|typedef)\b))*"
)
_STRETCH = re.compile(rf"[^(){{}};=<\[]*(?:(?:{ANGLES}|<|\[[^\[\];{{}}]*\]|\[)[^(){{}};=<\[]*)*")
_ANGLES = re.compile(ANGLES)
_REVERSED_NAME = re.compile(r"\s*(\w+(?:\s?~)?(?:\s*::\s*\w+)*)")
_POINTER = re.compile(r"\([\w\s:]{0,80}[*&^][\s*]*(?:const\s+)?(\w+)\s*(?:\[[^\[\]]*\]\s*)?(\(|\)\s*[(\[])")
_LITERAL_ARGUMENT = re.compile(r'\([\d"]')
_WRAPPED_NAME = re.compile(r"\(\s*(\w+)\s*\)\s*\(")
_LATER_DECLARATOR = re.compile(
    r"[\w\s*&:]{0,200}?\b(?!noexcept|throw|requires|asm|__)\w*[a-z]\w*\s*\((?![\s\d]*\d)"
)
_OLD_PARAMETERS = re.compile(r"\s*(?:\w[^{};=]{0,200};\s*){1,20}(?=\{)")
_TYPE_HEAD = re.compile(
    r"\b(class|struct|union|enum)\b(?:\s+(?:class|struct)\b)?([\w\s]*(?:::[\w\s]+)*)(?::(?!:)([^;]*))?$"
)
_LOCAL_TYPE = r" \w+(?: final)?(?: : [^;(){}=]{1,200}|\s*)\{"
_NAMESPACE = re.compile(r"\bnamespace\b\s*([\w:]*)")
_USING = re.compile(r"\busing\s+(\w+)")
_NO_DEFINITION = re.compile(r"\b(?:friend|template)\b")  # the second is an explicit instantiation
_ENUMERATOR = re.compile(r"[A-Za-z_]\w*(?!\w|\s*\()")
_WORD = re.compile(r"[A-Za-z_]\w*")
_BIT_WIDTH = re.compile(r"(?<!:):(?!:).*| __\w+\s*$", re.DOTALL)
_BASE = re.compile(r"[:,]\s*[A-Z]+[a-z]\w*(?<!_)(?:<[^<>]*>)?$")


class _Region:
    """A file, namespace or class body that is still to be read."""

    __slots__ = ("start", "end", "owner", "exported")

    def __init__(self, start: int, end: int, owner: str | None, exported: bool) -> None:
        self.start = start
        self.end = end
        self.owner = owner  # the class's short name; None outside classes
        self.exported = exported


class Declarations:
    def __init__(self, source: Source, unit: Preprocessed, bodies: Bodies, generics: set[str]) -> None:
        self.outline = Outline(source)
        self.namespaces: dict[str, None] = {}
        self.prototypes: set[str] = set()  # outside classes; `defined` has those with a body
        self.defined: set[str] = set()
        self._source = source
        self._code = source.code
        self._unit = unit
        self._bodies = bodies
        self._is_cpp = bodies.is_cpp
        self._region = _Region(0, len(source.code), None, True)
        self._regions = [self._region]
        self._namespace_words: set[str] = set()
        self._generics = generics
        self._local_type = re.compile(("(?:struct|class)" if bodies.is_cpp else "struct") + _LOCAL_TYPE)

    def read(self) -> None:
        while self._regions:
            region = self._region = self._regions.pop()
            position = match_end(_PREAMBLE, self._code, region.start)
            while position < region.end:
                position = match_end(_PREAMBLE, self._code, self._read_declaration(position))

    def _read_declaration(self, start: int) -> int:
        """Returns where the next declaration may start, as the other `_read` methods do."""
        code, head, position = self._code, "", start
        while True:
            stop = match_end(_STRETCH, code, position)
            head = (head + code[position:stop])[-MAX_HEAD:]
            if not code.startswith("(", stop):
                return self._read_data(head, start, stop)
            self._bodies.not_calls.add(stop)
            name, head = _split_name(head)
            end = self._read_declarator(head, name, start, stop)
            if end:
                return end
            position = self._source.after(stop)
            if code.startswith("\n\n", position) and not type_ref(head):
                return position
            if not head.strip():
                if code.startswith(("\n", ";"), position):
                    self._bodies.not_calls.discard(stop)
                    self._bodies.callbacks.read(stop, position)  # `module_init(start);`
                    return position
                head = "auto "  # the macro may wrap the type, as in `API(int) f(void)`

    def _read_declarator(self, head: str, name: str, start: int, opener: int) -> int:
        """Reads on if `name(...)` is what is being declared; returns 0 if it is a macro."""
        source, code = self._source, self._code
        after = source.after(opener)
        following = source.skip_space(after)
        mark = code[following : following + 1]
        if mark in ("(", "[") and (end := self._read_wrapped(head + name, start, opener)):
            return end
        if (
            not name
            or name in self._bodies.style.keywords
            or _LITERAL_ARGUMENT.match(code, opener)
            or name[0].isdigit()
        ):
            return 0
        is_special = "." in name or "~" in name or name == self._region.owner or spelling.is_operator(name)
        if not is_special and not type_ref(head):
            if mark != "{":
                return 0
            if name.isupper():
                return self._read_macro_block(name, start, opener, following)
        elif not is_special and mark != "{" and _is_annotation(head, name, code, after):
            return 0
        elif mark == ";" and self._is_cpp and not is_special and spelling.VALUE_ARGUMENT.match(code, opener):
            self._add_data(head, name, type_ref(head), start, following + 1)
            self._bodies.callbacks.read(opener, after)
            return following + 1
        return self._read_function(head, name, start, opener)

    def _read_wrapped(self, head: str, start: int, opener: int) -> int:
        """`int (*f)(void)`, `int (f)(void)` or `int (*f(void))(int)`."""
        pointer = _POINTER.match(self._code, opener)
        wrapped = pointer or _WRAPPED_NAME.match(self._code, opener)
        if not wrapped or not type_ref(head):
            return 0
        self._bodies.not_calls.update(
            (wrapped.end() - 1, self._source.skip_space(self._source.after(opener)))
        )
        if pointer and pointer[2] != "(":
            end = self._statement_end(opener)
            self._add_data(head, pointer[1], "", start, end, is_callable=True)
            return end
        return self._read_function(head, wrapped[1], start, wrapped.end() - 1, self._source.after(opener))

    def _read_function(self, head: str, name: str, start: int, opener: int, tail: int = 0) -> int:
        source, region = self._source, self._region
        tail = tail or source.after(opener)
        written = spelling.parameters(source.inside(opener))
        body = self._find_body(tail, written)
        has_body = self._code.startswith("{", body)
        end = source.after(body) if has_body else min(body + 1, region.end)
        if has_body:
            self._read_body(written, tail, end)
        if _is_typedef(head):
            self.outline.add(name, "type", start, end)
        elif has_body or not _NO_DEFINITION.search(head):
            if body > tail + 1 and "->" in self._code[tail:body] and type_ref(head) == "?":
                head = self._code[tail:body].partition("->")[2].partition("=")[0].replace("override", "")
            self._add_function(head, name, start, end, written, has_body)
        return end

    def _read_body(self, parameters: list[str], start: int, end: int) -> None:
        """Hands on the statements, and keeps the types that are defined among them."""
        while local := self._local_type.search(self._code, start, end):
            self._bodies.add_function(parameters, start, local.start(), end)
            start = self._source.after(local.end() - 1)
            self._regions.append(_Region(local.start(), start, None, False))
        self._bodies.add_function(parameters, start, end, end)

    def _find_body(self, tail: int, parameters: list[str]) -> int:
        """The `{` of the body, or else the end of the prototype."""
        source, code = self._source, self._code
        body = source.find(BLOCK_OR_SEMICOLON, tail, self._region.end)
        if body <= tail + 1:
            return body
        if not self._is_cpp and parameters and all(name.strip().isidentifier() for name in parameters):
            return max(body, match_end(_OLD_PARAMETERS, code, tail))
        initializes = self._is_cpp and re.search(r"(?<!:):(?!:)", code[tail:body])
        while initializes and code.startswith("{", body) and code[source.trim(body) - 1] not in ")}.":
            self._bodies.not_calls.add(body)
            body = source.find(BLOCK_OR_SEMICOLON, source.after(body), self._region.end)
        # `member_(value)` and `LOCKS_EXCLUDED(mutex)` name no function, but `Base(value)` does.
        while (opener := code.find("(", tail, body)) >= 0:
            if not (initializes and _BASE.search(code, max(tail, opener - 80), opener)):
                self._bodies.not_calls.add(opener)
            tail = source.after(opener)
        return body

    def _add_function(
        self, head: str, name: str, start: int, end: int, parameters: list[str], has_body: bool
    ) -> None:
        region, kind, counts = self._region, "function", (0, ANY_COUNT)
        if self._is_cpp:
            name = spelling.readable(self._without_namespaces(name))
            owner, _, short = name.rpartition(".")
            owner = owner.rpartition(".")[2] or region.owner or ""
            kind = "constructor" if short == owner else "method" if owner else "function"
            least, most = arity(parameters)
            # Default arguments are written only on the prototype, which may be in another file.
            counts = (0 if has_body and region.owner is None else least), most
        exported = region.owner is not None or (region.exported and "static" not in head)
        if region.owner is None:
            (self.defined if has_body else self.prototypes).add(name)
            self._bodies.callbacks.functions.add(name)
        self.outline.add(name, kind, start, end, exported, self._declared(type_ref(head)), None, counts)

    def _read_macro_block(self, macro: str, start: int, opener: int, body: int) -> int:
        """`TEST(Tiles, Save) {` is named `Tiles.Save`, and `SYSCALL(read, ...) {` `SYSCALL.read`."""
        words = _WORD.findall(self._source.inside(opener))
        is_test = "TEST" in macro
        name = ".".join(words[:2] if is_test and words else [macro, *words[:1]])
        end = self._source.after(body)
        self.outline.add(name, "test" if is_test else "handler", start, end, False)
        self._read_body([], body, end)
        return end

    def _read_data(self, head: str, start: int, stop: int) -> int:
        """A namespace, a type, an alias or variables."""
        mark = self._code[stop : stop + 1]
        if namespace := "namespace" in head and _NAMESPACE.search(head):
            return self._read_namespace(namespace[1], stop)
        if mark == "{":
            if head.rstrip().endswith('"'):  # extern "C"
                return self._enter(stop, None, self._region.exported)
            if declared := _TYPE_HEAD.search(_ANGLES.sub("", head)):
                return self._read_type(head, declared, start, stop)
            if head.strip() in ("", "auto"):
                return self._source.after(stop)
        elif mark not in (";", "="):
            return stop + 1
        end = stop + 1 if mark == ";" else self._statement_end(stop)
        if alias := "using" in head and _USING.search(head):
            if mark == "=":
                ref = self._declared(type_ref(self._code[stop + 1 : end - 1]))
                self.outline.add(alias[1], "type", start, end, type=ref)
        elif not (self._is_cpp and _NO_DEFINITION.search(head)):
            self._add_declarators(head, start, end)
            if mark != ";":
                self._bodies.callbacks.read(stop, end)
        return end

    def _read_namespace(self, name: str, stop: int) -> int:
        self._namespace_words.update(name.split("::"))
        if not self._code.startswith("{", stop):
            return stop + 1
        if name:
            self.namespaces[name.replace("::", ".")] = None
        return self._enter(stop, None, self._region.exported and bool(name))

    def _read_type(self, head: str, declared: re.Match[str], start: int, opener: int) -> int:
        source = self._source
        keyword, words, bases = declared.groups()
        names = [word for word in words.split() if word != "final"]
        tag = self._without_namespaces(names[-1].replace("::", ".")) if names else ""
        closed = source.after(opener)
        end = self._trailer_end(closed)
        trailer = self._code[closed : end - 1].partition("=")[0]
        aliases = _typedef_names(trailer) if "typedef" in head else []
        name = tag or "".join(aliases[:1])
        if name:
            kind = {"union": "struct"}.get(keyword, keyword)
            refs = TYPES.bases(
                re.sub(r"\b(?:public|protected|private|virtual)\b", "", bases or "").split(",")
            )
            refs = refs if keyword != "enum" else []
            symbol = self.outline.add(name, kind, start, closed, self._region.exported, "", refs)
            symbol.end = symbol.end if tag else source.line(end - 1)
        if keyword == "enum":
            self._add_enumerators(opener)
        else:
            self._enter(opener, name.rpartition(".")[2], True)
        for alias in aliases:
            if alias != name:
                self.outline.add(alias, "type", source.skip_space(closed), end, type=name)
        if trailer.strip() and "typedef" not in head:
            storage = "static " if "static" in head else ""
            self._add_declarators(f"{storage}{name or 'auto'} {trailer}", closed, end)
            self._bodies.callbacks.read(closed, end)
        return end

    def _trailer_end(self, closed: int) -> int:
        """The end of what follows a type's body, unless that is the next line's own declaration."""
        if self._code.startswith("\n\n", closed):
            return closed
        return self._statement_end(closed)

    def _add_enumerators(self, opener: int) -> None:
        room = self._unit.admit_constants(self._source.count(opener))
        for first, last in self._source.items(opener)[:room] if room else ():
            if name := _ENUMERATOR.match(self._code, first):
                self.outline.add(name[0], "constant", first, last)

    def _add_declarators(self, head: str, start: int, end: int) -> None:
        if ":" in head or "__" in head:
            head = _BIT_WIDTH.sub("", head)
        first, *others = (split_list(head) or [""]) if "," in head else (head,)
        name, ref = typed_name(first)
        if name:
            self._add_data(head, name, ref, start, end)
            for other in others:
                if word := _WORD.search(other):
                    self._add_data(head, word[0], ref, end - 1, end - 1)

    def _add_data(
        self, head: str, name: str, ref: str, start: int, end: int, is_callable: bool = False
    ) -> None:
        region, ref = self._region, self._declared(ref)
        if _is_typedef(head):
            self.outline.add(name, "type", start, end, type="" if ref == name else ref)
        elif region.owner is None:
            kind = "constant" if "const" in head and not is_callable else "variable"
            self.outline.add(name, kind, start, end, region.exported and "static" not in head, ref)
        else:
            self.outline.field(name, start, max(end, start + 1), ref)

    def _enter(self, opener: int, owner: str | None, exported: bool) -> int:
        self._regions.append(_Region(opener + 1, self._source.closers[opener], owner, exported))
        return self._source.after(opener)

    def _statement_end(self, position: int) -> int:
        limit = self._region.end
        return max(position, min(self._source.find(SEMICOLON, position, limit) + 1, limit))

    def _declared(self, ref: str) -> str:
        return "" if ref == "?" or ref.rstrip("*") in self._generics else ref

    def _without_namespaces(self, name: str) -> str:
        while "." in name and name.partition(".")[0] in self._namespace_words:
            name = name.partition(".")[2]
        return name


def _split_name(head: str) -> tuple[str, str]:
    """The dotted name that the head ends in, and the rest: `int A<T>::b` gives `A.b` and `int `."""
    if "<" in head:
        head = re.sub(rf"{ANGLES}(?=\s*::|\s*$)", "", head)
    name = _REVERSED_NAME.match(head[::-1])
    if not name:
        return "", head
    written = name[1][::-1]
    if not written.isidentifier():
        written = "".join(written.split()).replace("::", ".")
    return written, head[: -name.end()]


def _is_annotation(head: str, name: str, code: str, after: int) -> bool:
    """Whether `name(...)` only decorates a function that follows, or a variable that comes before."""
    if not (name.isupper() or name.startswith("__")):
        return False
    if _LATER_DECLARATOR.match(code, after):
        return True
    variable = typed_name(head)[0]
    return variable[:1].islower() and type_ref(variable) not in ("", "!") and not variable.endswith("_t")


def _is_typedef(head: str) -> bool:
    return "typedef" in head and "typedef" in head.split()


def _typedef_names(trailer: str) -> list[str]:
    """In `} PACKED Tile, *TilePointer`, the last word of each declarator that is no attribute."""
    declarators = (
        _WORD.findall(re.sub(r"\w*\([^()]*\)|\[[^\[\]]*\]", "", part)) for part in split_list(trailer)
    )
    return [next((w for w in reversed(words) if w[:2] != "__"), words[-1]) for words in declarators if words]
