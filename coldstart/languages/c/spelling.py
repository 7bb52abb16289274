"""How C and C++ write types and parameters, and rewritings that leave fewer forms to recognise."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.nesting import nested
from coldstart.languages.engine.braces.signatures import MAX_MEMO, MAX_TYPE_LENGTH, Types, split_list
from coldstart.system.memo import Memo

PRIMITIVES = (
    "void bool char short int long float double signed unsigned size_t ssize_t wchar_t uint8_t uint16_t "
    "uint32_t uint64_t int8_t int16_t int32_t int64_t uintptr_t u8 u16 u32 u64 s8 s16 s32 s64"
)
SPECIFIERS = (
    "static extern inline virtual explicit friend constexpr consteval constinit const volatile mutable "
    "register thread_local typedef typename struct class union enum restrict"
)
TYPES = Types(
    builtins=PRIMITIVES + " std.string std.string_view",
    unknowns="auto std.pair",  # a library's type, but its members may be of ours
    wrappers="unique_ptr shared_ptr optional scoped_refptr intrusive_ptr scoped_ptr StatusOr QPointer",
    containers="vector list deque queue stack set multiset unordered_set map unordered_map span "
    "initializer_list flat_hash_map flat_hash_set QList QVector",
)

ANGLES = nested("<", ">", r"[^<>;{}]*", 5)
_PARENTHESES = nested(r"\(", r"\)", r"[^();{}]*", 5)
_ATTRIBUTES = {
    "__attribute": rf"__attribute(?:__)?\s*{_PARENTHESES}",
    "__declspec": rf"__declspec\s*{_PARENTHESES}",
    "alignas": rf"alignas(?<!\walignas)\s*{_PARENTHESES}",
    "[[": r"\[\[[^\[\]]*\]\]",
}
# (what the code must contain for the rule to be tried, pattern, replacement)
_CPP_REWRITINGS = (
    ("decltype", rf"decltype\s*{_PARENTHESES}", "auto "),
    ("::", r"::(?<![\w>]::)(?<![\w>] ::)|::(?<=return ::)", ""),
    (
        "_cast<",
        rf"(?:std::|\b)(?:static|dynamic|reinterpret|const)(?:_pointer)?_cast({ANGLES})\s*\(",
        "(({})",
    ),
    ("make_", rf"(?:std::|absl::|\b)make_(?:unique|shared)({ANGLES})", " {}"),
    ("{}", r"\{\}(?=[,)>.])", "()"),
    (".get()", r"\.get\(\)(?=->)", ""),
)
_OPERATOR = (
    r"operator(?<!\woperator)\b\s*"
    r"(\(\s*\)|(?:new|delete)?\s*\[\s*\]|[^\w\s(){};]{1,3}|\"\s*\w+|[\w:][\w\s:<>,*&]{0,80}?)(?=\s*\()"
)
_ENCODED = "operator0x"

_TEMPLATE = re.compile(r"template(?<!\wtemplate)\s*<")
_TEMPLATE_MARK = re.compile(r"->|<=|>=|\{\}|[<>();{]")
_TYPE_PARAMETER = re.compile(r"(?:class|typename)[\s.]+(\w+)\s*(?=[,>=])")
_NOT_IN_TYPE = re.compile(rf"\b(?:{SPECIFIERS.replace(' ', '|')}|__[a-z]\w*)\b|[*&]")
_LAST_TYPE = re.compile(rf"(?<![\w:])[\w:]+(?=\s*(?:{ANGLES})?\s*$)")
# What `->` reaches through one of these is an element's member, not its own.
_ITERATORS = (".iterator", ".const_iterator", ".reverse_iterator", ".const_reverse_iterator")
_NAMED_PARAMETER = re.compile(r"(.*[\s*&>.])(\w+)\s*(\[.*)?", re.DOTALL)
# An argument, where a prototype would have a type: `&kiln`, `kiln.size`, `build(1)`, `kName`, `true`.
VALUE_ARGUMENT = re.compile(
    r"\(\s*(?:&\w|\w+(?:\.|->)\w|(?:k[A-Z]\w*|true|false|nullptr)[,)]|[a-z][\w:]*\([\d\"])"
)
_POINTER_PARAMETER = re.compile(r"\([\w\s:]*[*&^]\s*(\w+)\)")


def simplified(code: str, is_cpp: bool) -> str:
    """Without attributes; in C++, with casts as in C, operators as names, and `make_unique<T>` as `T`."""
    for sign, pattern in _ATTRIBUTES.items():
        if sign in code:
            code = re.sub(pattern, lambda match: " " + "\n" * match[0].count("\n"), code)
    if not is_cpp:
        return code
    for sign, pattern, replacement in _CPP_REWRITINGS:
        if sign in code:
            code = _rewrite(code, pattern, replacement)
    if "operator" in code:
        code = re.sub(_OPERATOR, _encode_operator, code)
    return code.replace("<<", "+")  # so that a shift opens no template arguments


def without_templates(code: str) -> tuple[str, set[str]]:
    """The code with a plain specifier for each `template <...>`, and the types that those declare."""
    pieces: list[str] = []
    generics, position = set(), 0
    while template := _TEMPLATE.search(code, position):
        end = _template_end(code, template.end())
        written = code[template.start() : end]
        generics.update(_TYPE_PARAMETER.findall(written))
        pieces += code[position : template.start()], "inline ", "\n" * written.count("\n")
        position = end
    return "".join(pieces) + code[position:], generics


def _template_end(code: str, position: int) -> int:
    angles, parentheses = 1, 0
    for mark in _TEMPLATE_MARK.finditer(code, position):
        if mark[0] in "()":
            parentheses += 1 if mark[0] == "(" else -1
        elif mark[0] in ";{":
            return mark.start()
        elif not parentheses and mark[0] in "<>":
            angles += 1 if mark[0] == "<" else -1
            if not angles:
                return mark.end()
    return len(code)


def _rewrite(code: str, pattern: str, replacement: str) -> str:
    def keeping_lines(match: re.Match[str]) -> str:
        written = replacement.format(*(angles[1:-1] for angles in match.groups()))
        return written + "\n" * (match[0].count("\n") - written.count("\n"))

    return re.sub(pattern, keeping_lines, code)


def _encode_operator(match: re.Match[str]) -> str:
    symbol = "".join(match[1].split())
    if symbol[0].isalpha() or symbol[0] in "_:":
        converted = _NOT_IN_TYPE.sub(" ", match[1]).partition("<")[0].rpartition(":")[2].split()
        symbol = " " + (symbol if "[" in symbol else " ".join(converted))
    return _ENCODED + symbol.encode("utf-8", "replace").hex() + "\n" * match[0].count("\n")


def is_operator(name: str) -> bool:
    return _ENCODED in name


def readable(name: str) -> str:
    """The name with its operator written out again."""
    head, _, encoded = name.partition(_ENCODED)
    try:
        return f"{head}operator{bytes.fromhex(encoded).decode()}" if encoded else name
    except ValueError:
        return name


def _type_ref(written: str) -> str:
    plain = _NOT_IN_TYPE.sub(" ", written[-MAX_TYPE_LENGTH:]).strip()
    if ">::" in plain:
        plain = re.sub(ANGLES + "(?=::)", "", plain)
    last = _LAST_TYPE.search(plain)
    ref = TYPES.ref(plain[last.start() :]) if last else "?" if plain or "__" in written else ""
    return "?" if ref.endswith(_ITERATORS) else ref


# The ref of the type that these specifiers end in; "" when they name no type, as `static` does.
type_ref = Memo(_type_ref, MAX_MEMO).__getitem__


def parameters(text: str) -> list[str]:
    if "(" in text or "<" in text or "{" in text:
        return split_list(text)
    return [] if text.strip() in ("", "void") else text.split(",")


def typed_name(declaration: str) -> tuple[str, str]:
    """The name that a parameter or variable declares, or "", and its ref."""
    declaration = declaration.partition("=")[0].strip()[-MAX_TYPE_LENGTH:]
    if declaration.endswith(")") and (pointer := _POINTER_PARAMETER.search(declaration)):
        return pointer[1], "?"
    named = _NAMED_PARAMETER.fullmatch(declaration)
    ref = named and type_ref(named[1])
    return (named[2], ref + "*" if named[3] else ref) if named and ref else ("", "")
