"""How Java writes types, the headers of members, and parameters."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.signatures import MAX_MEMO, MAX_TYPE_LENGTH, Types, split_list
from coldstart.languages.engine.braces.source import letter, match_end
from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    # The name and written type of each parameter, and the least and most arguments.
    Parameters = tuple[list[tuple[str, str]], tuple[int, int]]

BUILTINS = (
    "void boolean byte char short int long float double String Object Boolean Byte Character "
    "Short Integer Long Float Double Void StringBuilder"
)
TYPES = Types(
    builtins=BUILTINS,
    unknowns="var",
    containers="Iterable Iterator Collection List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet "
    "SortedSet NavigableSet Queue Deque ArrayDeque PriorityQueue BlockingQueue Map HashMap LinkedHashMap "
    "TreeMap SortedMap NavigableMap ConcurrentMap ConcurrentHashMap Optional Stream Supplier Future "
    "CompletableFuture AtomicReference ThreadLocal",
    modifiers="final extends super",
)

LETTER = letter("$")
WRITTEN_TYPE = rf"{letter('$.')}+(?:<[\w\s.,?<>\[\]&@]{{0,300}}>|)(?:\[\]\[\]|\[\]|)"
NAME = re.compile(f"{LETTER}+")
ANNOTATION = re.compile(r"@(?!interface\b)[\w.]+\s*")

_MODIFIERS = re.compile(
    r"(?:(?:public|protected|private|static|final|abstract|default|synchronized|native|transient|volatile"
    r"|strictfp|sealed|non-sealed)\s+)*"
)
_TYPE_HEADER = re.compile(r"@?(class|interface|enum|record)\s+([\w$]+)\s*")
_BASES = re.compile(r"\b(?:extends|implements)\b")
_PERMITS = re.compile(r"\bpermits\b")
_COMMA_IN_ANGLES = re.compile(r"<[^<>,]*[<,]")
_TYPED_NAME = re.compile(r"(?:(.*[\s>\].])|)([\w$]+)((?:\s*\[\])*)", re.DOTALL)

# A header longer than this is not Java, and is not worth the search for its name.
MAX_HEADER = 5000


class Header:
    """What stands before the first ``(``, ``{``, ``=`` or ``;`` of a member."""

    __slots__ = ("modifiers", "exported", "keyword", "name", "type", "generics", "bases", "more_names")

    def __init__(self, text: str) -> None:
        text = ANNOTATION.sub("", text).rstrip() if len(text) < MAX_HEADER else ""
        rest = text[match_end(_MODIFIERS, text, 0) :]
        self.modifiers = text[: len(text) - len(rest)]
        self.exported = "private" not in self.modifiers
        self.keyword = self.name = self.type = ""
        self.bases: list[str] = []
        self.more_names: list[str] = []
        declared = _TYPE_HEADER.match(rest)
        self.generics, rest = _take_generics(rest[declared.end() :] if declared else rest)
        if declared:
            self.keyword, self.name = declared.groups()
            self.bases = bases(rest)
            return
        if "," in rest:
            rest, *more = split_list(rest) or [""]
            self.more_names = [name[0] for name in map(NAME.match, more) if name]
        self.name, self.type = _typed_name(rest)


_headers: Memo[str, Header] = Memo(lambda lead: Header(f"{lead} _".lstrip()), MAX_MEMO)


def header_and_name(text: str) -> tuple[Header, str]:
    """Members differ mostly in their last word, so the rest of a header is parsed only once."""
    lead, _, name = text.rstrip().rpartition(" ")
    if name.isidentifier():
        header = _headers[lead]
        if header.name == "_" and not header.keyword:
            return header, name
    header = Header(text)
    return header, header.name


def bases(clauses: str) -> list[str]:
    return TYPES.bases(split_list(_BASES.sub(",", _PERMITS.split(clauses, maxsplit=1)[0])))


def _parameters(text: str) -> Parameters:
    has_inner_commas = "(" in text or ("<" in text and _COMMA_IN_ANGLES.search(text))
    parts = split_list(text) if has_inner_commas or not text.strip() else text.split(",")
    arity = (len(parts) - 1, ANY_COUNT) if "..." in text else (len(parts), len(parts))
    return [_typed_name(part.strip()) for part in parts], arity


parameters = Memo(_parameters, MAX_MEMO).__getitem__


def _typed_name(text: str) -> tuple[str, str]:
    written, _, name = text.rpartition(" ")
    if name.isidentifier():
        return name, written
    match = _TYPED_NAME.fullmatch(text[-MAX_TYPE_LENGTH:])
    return (match[2], (match[1] or "").strip() + match[3]) if match else ("", "")


def _take_generics(text: str) -> tuple[dict[str, str], str]:
    """The type parameters at the start of the text, and the rest of it."""
    if text.startswith("<"):
        depth = 0
        for index, character in enumerate(text):
            depth += (character == "<") - (character == ">")
            if not depth:
                return TYPES.generics(text[1:index]), text[index + 1 :].lstrip()
    return {}, text
