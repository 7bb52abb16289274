"""How Rust is written: its literals, attributes, types and call chains.

The code that the extractor reads keeps the lines of the text but not its offsets, since it is
rewritten into what the engine knows:

    #[derive(A)]    #            a mark, so that an item still starts at its first attribute
    task::spawn     task$::spawn so that a local named `task` does not hide the module
    open()?         open()[]     a `Result<T>` or `Option<T>` is treated as a collection of `T`
    f::<T>().await  f()
    <A as B>::f()   A$::f()
"""

from __future__ import annotations

import re

from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.nesting import nested
from coldstart.languages.engine.braces.signatures import MAX_TYPE_LENGTH, Types, split_list
from coldstart.languages.engine.line_outline import LineCounter
from coldstart.languages.engine.passed_names import NOT_CALLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Call

PATH_MARK = "$"
EXPORTED_MACRO = "#exported"

_SCANNER = scanner.Scanner(
    scanner.LINE_COMMENT,
    scanner.nested_comment(),
    scanner.literal(r'r(?<![^\Wbc]r)(?P<hashes>#{0,255})"(?s:.*?)(?:"(?P=hashes)|\Z)'),
    scanner.literal(r'"[^"\\]*(?:\\[\s\S][^"\\]*)*"?'),
    scanner.literal(r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"),
)
_TYPES = Types(
    builtins="bool char str String u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64",
    unknowns="_ Fn FnMut FnOnce",
    wrappers="Box Rc Arc Pin Cow Ref RefMut MutexGuard Mutex RwLock RefCell ManuallyDrop NonNull",
    containers="Option Vec VecDeque HashSet BTreeSet HashMap BTreeMap BinaryHeap Weak",
    modifiers="mut const dyn impl",
    selves="Self",
)
STYLE = CallStyle(
    keywords="if while for in match return else break as let mut ref move fn pub dyn impl where unsafe "
    "Fn FnMut FnOnce Some Ok Err assert assert_eq assert_ne debug_assert debug_assert_eq panic println "
    "eprintln format unreachable matches cfg vec",
    separators=". ::",
    selves="self Self Self$",
    supers="",
    prefixes="mut unsafe & *",
    suffixes="!",
    name_characters=PATH_MARK,
    type_arguments=False,
)

ANGLES = nested("<", r"(?<!-)>", r"[^<>;{}]*(?:(?<=-)>[^<>;{}]*)*", 6)

_ATTRIBUTE = re.compile(r"\#(!?)" + nested(r"\[", r"\]", r"[^\[\]]*", 3))
_PATH_ATTRIBUTE = re.compile(r'\#\[path\s*=\s*"([^"\n]+)"')
# The keys under which serde, clap and their like are given a function.
_FUNCTION_IN_ATTRIBUTE = re.compile(
    r'\b(?:default|(?:de)?serialize_with|skip_serializing_if|value_parser|function|custom)\s*=\s*"?((?:\w+::){0,9}[a-z_]\w*)"?\s*[,)]'
)
_AS_TRAIT = re.compile(r"<(?<![\w>]<)(\w+) as [\w:]+(?:<[^<>\n]{0,100}>)?>(?=::\w+\()")
_NOISE = re.compile(rf"::{ANGLES}|\.await\b|r\#(?<!\wr\#)")
_EXTRA_BOUND = re.compile(r"\+\s*[?']?[\w:]+|\bfor<[^<>]*>")
_RESULT = re.compile(r"\s*(?:\w+::)*\w*Result<(.*)>\s*", re.DOTALL)
_WHERE_BOUND = re.compile(r"(\w+)\s*:(?!:)\s*([\w:$]+)")


def visible(path: str, text: str) -> str:
    return _SCANNER.mask(text)


def rewritten(text: str) -> tuple[str, list[str], list[Call]]:
    """The code, the files of `#[path]` (each leaves `#` and its index), and functions that attributes name."""
    paths: list[str] = []
    named: list[re.Match[str]] = []

    def mark(attribute: re.Match[str]) -> str:
        if "=" in attribute[0]:
            named.extend(_FUNCTION_IN_ATTRIBUTE.finditer(text, *attribute.span()))
        written = "" if attribute[1] else EXPORTED_MACRO if attribute[0].startswith("#[macro_export") else "#"
        if path := _PATH_ATTRIBUTE.match(text, attribute.start()):
            written += str(len(paths))
            paths.append(path[1])
        return written + " " + "\n" * attribute[0].count("\n")

    code = _ATTRIBUTE.sub(mark, _SCANNER.mask(text))
    code = _NOISE.sub(lambda match: "\n" * match[0].count("\n"), code)
    if ">::" in code:
        code = _AS_TRAIT.sub(r"\1", code)
    lines = LineCounter(text)
    mentions = [
        (function[1].replace("::", "."), lines.at(function.start(1)), NOT_CALLED) for function in named
    ]
    return ";" + code.replace("::", PATH_MARK + "::").replace(")?", ")[]"), paths, mentions


def type_ref(written: str, generics: dict[str, str]) -> str:
    if len(written) > MAX_TYPE_LENGTH:
        return "?"
    written = written.replace(PATH_MARK, "")
    if "+" in written or "for<" in written:
        written = _EXTRA_BOUND.sub("", written)
    if result := "Result<" in written and _RESULT.fullmatch(written):
        return type_ref("".join(split_list(result[1])[:1]), generics) + "*"
    ref = _TYPES.ref(written, generics)
    return "?" if ref.partition(".")[0] in generics else ref


def bounds(parameters: str, where: str = "") -> dict[str, str]:
    """The ref of each type parameter: its first bound, written beside it or in the `where` clause."""
    generics = _TYPES.generics(parameters.replace(PATH_MARK, "").replace("::", "."))
    for name, bound in _WHERE_BOUND.findall(where[:MAX_TYPE_LENGTH]):
        if generics.get(name) == "?":
            generics[name] = type_ref(bound, {})
    return generics


def trait_names(written: str) -> list[str]:
    """The traits in `A<T> + b::C + 'static`."""
    plain = re.sub(ANGLES, "", written[:MAX_TYPE_LENGTH]).replace(PATH_MARK, "")
    return _TYPES.bases(part for part in plain.split("+") if part.strip()[:1].isalpha())
