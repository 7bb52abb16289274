"""Patterns and type tests, which look like calls or change what a name stands for."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.source import stop_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.members.reader import Reader

# A longer pattern is cut short, so that patterns within patterns cannot make the work quadratic.
MAX_PATTERN = 400

_SWITCH = re.compile(r"switch(?<![\w.]switch)\s*([({])")
_CASE = re.compile(r"case(?<![\w.]case) +(?!const\b)")
_ARM_END = stop_at(r"=>|;|when\b(?<!\wwhen)")
_CASE_END = stop_at(r":|;|when\b(?<!\wwhen)")
_COMMA = stop_at(",|;")
_OBJECT = re.compile(r"\((?<=[\w>]\()")
_VARIABLE = re.compile(r"(?<![\w.])(?:(?:final|var) +)?(final|var|[A-Z][\w.]*)\?? +([a-z_]\w*)(?![\w.]| \w)")
_DESTRUCTURING = re.compile(r"(?:var|final) \(([\w ,:?<>()]{1,200}\)) (?:=|in\b)")
_LAST_NAMES = re.compile(r"\b[a-z]\w*(?=[,)])")
_TYPE_TEST = re.compile(r"if \((\w+) is ([A-Z][\w.]*)(?:<[\w<>*?, ]{1,80}>)?(?=\)| &&)")
_STATEMENT_END = stop_at(r";|,|\n|else\b")


def read_patterns(reader: Reader) -> None:
    """In Dart and C#, ``Tile(size: var n)`` after ``case`` or before ``=>`` constructs nothing."""
    source, code = reader.source, reader.code
    for case in _CASE.finditer(code):
        stop = source.find(_CASE_END, case.end(), min(len(code), case.end() + MAX_PATTERN))
        if code.startswith(")", stop):  # `if (shape case Tile tile)`
            _read_pattern(reader, case.end(), stop, _branch_end(reader, stop))
            continue
        end = source.block_end(stop)
        following = _CASE.search(code, stop, min(end, stop + 5 * MAX_PATTERN))
        is_next = following and source.block(following.start()) == source.block(stop)
        _read_pattern(reader, case.end(), stop, following.start() if following and is_next else end)
    for parts in _DESTRUCTURING.finditer(code):
        reader.bind_all(
            [(it, "") for it in _LAST_NAMES.findall(parts[1])], parts.end(), source.block_end(parts.end())
        )
    for switch in _SWITCH.finditer(code):
        opener = switch.start(1) if switch[1] == "{" else source.skip_space(source.after(switch.start(1)))
        if not code.startswith("{", opener):
            continue
        start, closer = source.skip_space(opener + 1), source.closers[opener]
        while start < closer and not code.startswith(("case ", "default"), start):
            stop = source.find(_ARM_END, start, closer)
            end = source.find(_COMMA, stop, closer)
            if not code.startswith(("=>", "when"), stop) or source.is_overworked:
                break
            _read_pattern(reader, start, min(stop, start + MAX_PATTERN), end)
            start = _next_arm(reader, end, closer)


def _next_arm(reader: Reader, comma: int, closer: int) -> int:
    """A comma among type arguments ends no arm."""
    rest = reader.code[comma : min(closer, comma + 80)].partition("=>")[0].partition("\n")[0]
    if rest.count(">") > rest.count("<"):
        comma = reader.source.find(_COMMA, comma + rest.rfind(">"), closer)
    return comma + 1


def _read_pattern(reader: Reader, start: int, stop: int, end: int) -> None:
    reader.scope.not_calls.update(it.start() for it in _OBJECT.finditer(reader.code, start, stop))
    for variable in _VARIABLE.finditer(reader.code, start, stop):
        ref = reader.ref(variable[1]) if variable[1][0].isupper() else "?"
        reader.scope.bind(variable[2], ref, stop, end)


def bind_type_tests(reader: Reader) -> None:
    """Under ``if (shape is Tile)``, Kotlin and Dart take ``shape`` for a ``Tile``."""
    source, code = reader.source, reader.code
    for test in _TYPE_TEST.finditer(code):
        opener = test.start() + 3
        closer = source.closers[opener]
        if closer - opener > MAX_PATTERN or "||" in code[opener:closer] or test[1] == "this":
            continue
        reader.scope.bind(test[1], reader.ref(test[2]), test.end(), _branch_end(reader, closer))


def _branch_end(reader: Reader, condition_closer: int) -> int:
    source = reader.source
    body = source.skip_space(condition_closer + 1)
    if reader.code.startswith("{", body):
        return source.after(body)
    return source.find(_STATEMENT_END, body, len(reader.code))
