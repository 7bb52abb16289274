"""The types of a call's arguments in Java and C# source, where they are plain to see."""

from __future__ import annotations

import re

from coldstart.languages.engine.written_types import ANY, ARRAY, plain
from coldstart.languages.sightings import locals as local_names
from coldstart.languages.sightings.chains import Chains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.registry import Language

    Span = tuple[int, int]  # the marks before and after an argument

NULL, LAMBDA = "null", "->"
OF_MEMBER = "="  # before the ref of a field or a call, whose type the linker knows

_MARK = re.compile(r"[(\[{,)\]}]|<(?<=\w<)")
_ARROW = re.compile(r"(?:[\w, ]*\))?\s*[-=]>")
_MAY_DECLARE = re.compile(r"\s*[-=;,):]| in\b")
_AFTER_TYPE = re.compile(r"(?<=[\w>\].?\s]\s)")
_NESTED = re.compile(r"\([^()]*\)")
_LITERALS = {  # a lambda comes first, since its body may look like any of the rest
    r"(?:\w+|\(\))\s*[-=]>.*|[\w.]+::\w+": LAMBDA,
    r'["\s]+(?:\+.*)?|[^?]*\+\s*"[^?]*|.*\.toString\(\)|String\.(?:format|join|valueOf)\(\)': "String",
    r"-?(?:0x[\da-fA-F_]+|[\d_]+)": "int",
    r"-?(?:0x[\da-fA-F_]+|[\d_]+)[lL]": "long",
    r"-?[\d_]*\.\d+[dD]?": "double",
    r"true|false|![\w.()]+": "boolean",
    r"null": NULL,
    r"[\w.]+\.class": "Class",
    r".*\.(?:getBytes|array)\(\)|new\s+[\w.]+\[.*": ARRAY,
    r"(?:(?:Collections|Arrays)\.)?(?:asList|singletonList|emptyList)\(\)": "List",
    r"(?:Collections\.)?(?:singleton|emptySet)\(\)": "Set",
    r"(?:Collections\.)?(?:singletonMap|emptyMap)\(\)": "Map",
}
_LITERAL = re.compile("|".join(f"({pattern})" for pattern in _LITERALS), re.DOTALL)
_LITERAL_TYPES = ("", *_LITERALS.values())
_NAMES_ITS_TYPE = re.compile(
    r"new\s+([\w.]+)(?:<[^()]*>)?\(\)(?:\s*\{.*\})?"
    r"|(List|Set|Map|Optional\w*|Duration|ByteBuffer)\.(?:of\w*|empty|wrap|allocate)\(\)",
    re.DOTALL,
)
_CAST = re.compile(r"\(\s*([\w.]+)\s*\)\s*-?[\w.]+")
_CHAIN = re.compile(r"\w+(?:\(\))?(?:\s*\.\s*\w+(?:\(\))?)*")


class Arguments:
    """Reads one member's text, and its ``code`` with comments and literals masked."""

    def __init__(self, text: str, code: str, language: Language) -> None:
        self._text = text
        self._declared: dict[str, list[tuple[int, int, str]]] = {}  # the scopes and types of a name's locals
        self._code = Chains(code, language, self._local)

    def of_calls(self, name: str, start: int, end: int) -> list[list[Span]]:
        """The arguments of each call of the name in this range."""
        code, calls = self._code, []
        while (start := code.code.find(name, start, end)) >= 0:
            is_whole = not code.is_letter(start - 1)
            opener = start = start + len(name)
            if code.at(opener) != "(":
                opener = code.skip(code.angle_end(start))
            if is_whole and code.at(opener) == "(":
                calls.append(self._items(opener))
        return calls

    def _items(self, opener: int) -> list[Span]:
        code, cuts, position = self._code, [opener], opener + 1
        while mark := _MARK.search(code.code, position):
            position = mark.end()
            if mark[0] == "<":
                position = max(position, code.angle_end(mark.start()))
            elif mark[0] in "([{":
                position = code.closer(mark.start()) + 1
            else:
                cuts.append(mark.start())
                if mark[0] != ",":
                    break
        return list(zip(cuts, cuts[1:]))

    def type_of(self, argument: Span) -> str:
        start, end = self._code.skip(argument[0] + 1), self._code.trim(argument[1])
        written = flat = self._code.code[start:end]
        if written.isidentifier() and written not in ("null", "true", "false", "this"):
            return self._local(written, start) or OF_MEMBER + written
        if not written:
            return ANY
        if self._text[start] == "'":
            return "char" if not written.strip('"') else ANY
        if cast := _CAST.fullmatch(written):
            return plain(cast[1])
        while "(" in flat and (emptied := _NESTED.sub("\0", flat)) != flat:
            flat = emptied
        flat = flat.replace("\0", "()")
        if literal := _LITERAL.fullmatch(flat):
            return _LITERAL_TYPES[literal.lastindex or 0]
        if named := _NAMES_ITS_TYPE.fullmatch(flat):
            return plain(named[1] or named[2])
        return OF_MEMBER + self._code.ref_before(end) if _CHAIN.fullmatch(flat) else ANY

    def _local(self, name: str, position: int) -> str:
        """The type of the local of this name that is in scope here; "" if there is none."""
        if name not in self._declared:
            self._declared[name] = self._declarations(name)
        for start, end, written in reversed(self._declared[name]):
            if start < position <= end:
                return written
        return ""

    def _declarations(self, name: str) -> list[tuple[int, int, str]]:
        code, found, end = self._code, [], 0
        while (start := code.code.find(name, end)) >= 0:
            end = start + len(name)
            if (
                not _MAY_DECLARE.match(code.code, end)
                or code.is_letter(start - 1)
                or code.at(start - 1) == "."
            ):
                continue
            if _AFTER_TYPE.match(code.code, start) and local_names.declares(code, start, end):
                found.append((start, local_names.end_of_scope(code, start), self._type_before(start)))
            elif arrow := _ARROW.match(code.code, end):  # a lambda's parameter
                found.append((start, code.closer(code.enclosing(arrow.end())), ANY))
        return found

    def _type_before(self, name: int) -> str:
        code = self._code
        end = code.trim(name)
        if code.at(end - 1) in "].":
            return ARRAY
        end = code.angle_start(end) if code.at(end - 1) == ">" else end
        start = code.word_start(end)
        while code.at(start - 1) == ".":
            start = code.word_start(start - 1)
        return plain(code.code[start:end])
