"""The types of a call's arguments in Java and C# source, where they are plain to see."""

from __future__ import annotations

import re

from coldstart.languages.engine.written_types import ANY, ARRAY, plain
from coldstart.languages.sightings import locals as local_names
from coldstart.languages.sightings.chains import Chains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.registry import Language

NULL, LAMBDA = "null", "->"
OF_MEMBER = "="  # before the ref of a field or a call, whose type the linker knows

_MOST_SEARCHED = 50  # earlier occurrences of a name, for its declaration

_MARK = re.compile(r"[(\[{,)\]}]|<(?<=\w<)")
_ARROW = re.compile(r"(?:[\w, ]*\))?\s*[-=]>")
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
        self._code = Chains(code, language, self._local)

    def of_calls(self, name: str, start: int, end: int) -> list[list[str]]:
        """For each call of the name in this range."""
        code, calls = self._code, []
        while (start := code.code.find(name, start, end)) >= 0:
            is_whole = not code.is_letter(start - 1)
            start += len(name)
            opener = code.skip(code.angle_end(start))
            if is_whole and code.at(opener) == "(":
                calls.append([self._type(*span) for span in self._items(opener)])
        return calls

    def _items(self, opener: int) -> list[tuple[int, int]]:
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
        spans = [(code.skip(start + 1), code.trim(end)) for start, end in zip(cuts, cuts[1:])]
        return [(start, end) for start, end in spans if start < end]

    def _type(self, start: int, end: int) -> str:
        written = flat = self._code.code[start:end]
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
        if flat.isidentifier() and (local := self._local(flat, start)):
            return local
        return OF_MEMBER + self._code.ref_before(end) if _CHAIN.fullmatch(flat) else ANY

    def _local(self, name: str, position: int) -> str:
        """The type of the local of this name that is in scope here; "" if there is none."""
        code, start = self._code, position
        for _ in range(_MOST_SEARCHED):
            start = code.code.rfind(name, 0, start)
            end = start + len(name)
            if start < 0:
                return ""
            if code.is_letter(start - 1) or code.is_letter(end) or code.at(start - 1) == ".":
                continue
            if local_names.declares(code, start, end):
                if position <= local_names.end_of_scope(code, start):
                    return self._type_before(start)
            elif _ARROW.match(code.code, end) and position <= code.closer(
                code.enclosing(code.enclosing(start))
            ):
                return ANY
        return ANY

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
