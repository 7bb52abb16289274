"""Finds every function, named or not, and binds its parameters."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.calls import extend
from coldstart.languages.engine.braces.source import backwards
from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.languages.javascript.script import NAME, Function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.languages.javascript.script import Script

_AFTER_FUNCTION = r"\b\s*\*?\s*([\w$]*)\s*(?=[(<])"
_ARROW = re.compile("=>")
_RETURN_TYPE = re.compile(r"\)\s*:")
_REVERSED_ARROW_START = re.compile(rf"(?:\s*(>(?!=)[^;]{{1,200}}?<)(?![\w$])|)(?:\s*{backwards('async')}|)")
# Methods that hand their callback an element. `then` hands it the value, since refs see through promises.
_ITERATIONS = "forEach map flatMap filter find findIndex some every then"
_REVERSED_ITERATION = re.compile(rf"\s*\(({backwards(_ITERATIONS)})\.[?!]?\s*")
_PLAIN_PARAMETERS = re.compile(r"[\w$\s,]*")
_PARAMETER = re.compile(
    r"((?:(?:public|private|protected|readonly|override)\s+)*)(\.\.\.|)([\w$]+|[{\[])(\??)"
)
_DECORATOR = re.compile(r"@[\w$.]+\s*")
_PATTERN_ITEM = re.compile(r"(\.\.\.|)(?:([\w$]+|\"+)\s*:\s*|)([\w$]+|[{\[])")

MAX_PATTERN_DEPTH = 6


def find_functions(script: Script) -> None:
    """Fill ``script.functions``, except for methods."""
    for match in script.find_keyword("function", _AFTER_FUNCTION):
        start = match.start()
        if "async" in script.code[max(0, start - 40) : start]:
            first, modifiers = script.modifiers_before(start)
            start = first + modifiers.index("async") if "async" in modifiers else start
        function = Function(start, match[1])
        if read_function(script, function, match.end()):
            script.functions[start] = function
    annotated = _annotated_arrows(script) if script.is_typed else {}
    for match in _ARROW.finditer(script.code):
        if not script.in_type[match.start()]:
            _read_arrow(script, match.start(), annotated.get(match.start()))


def read_function(script: Script, function: Function, position: int) -> bool:
    """Read from the type parameters to the end of the body; False when no parameters stand there."""
    source = script.source
    opener = script.type_parameters(position)
    if script.at(opener) != "(":
        return False
    _read_parameters(script, function, opener)
    function.returns, function.end = script.annotation(source.after(opener))
    body = source.skip_space(function.end)
    if script.at(body) == "{":
        function.body, function.end = body, source.after(body)
        _bind(script, function, opener)
    return True


def declare(script: Script, function: Function, name: str, kind: str, start: int, exported: bool) -> Symbol:
    returns = "" if function.returns == "?" else function.returns
    function.symbol = script.outline.add(
        name, kind, start, function.end, exported, returns, None, function.arity
    )
    for index, ref, colon, end in function.expected:
        prefix, inside = f"{index}.", function.end - 1
        if (
            script.note_callback(prefix, colon, inside)
            or script.note_alternatives(prefix, colon, end, inside)
            or ref[0] != "?"
        ):
            script.outline.typed(str(index), inside, ref)
    return function.symbol


def pattern_names(script: Script, opener: int, depth: int = 0) -> list[tuple[str, str]]:
    """The names that ``{a, b: [c]}`` binds, each with its steps from the whole value."""
    names = []
    is_list = script.code[opener] == "["
    for start, _ in script.source.items(opener):
        item = _PATTERN_ITEM.match(script.code, start)
        if not item:
            continue
        rest, key, name = item.groups()
        steps = "" if rest else "[]" if is_list else "." + (key or name).replace('"', "_")
        if name not in "{[":
            names.append((name, steps))
        elif depth < MAX_PATTERN_DEPTH:
            names += [
                (inner, steps + more) for inner, more in pattern_names(script, item.end() - 1, depth + 1)
            ]
    return names


def skip_decorators(script: Script, position: int) -> int:
    while decorator := _DECORATOR.match(script.code, position):
        position = decorator.end()
        if script.at(position) == "(":
            position = script.source.skip_space(script.source.after(position))
    return position


def _annotated_arrows(script: Script) -> dict[int, int]:
    """The offset of each ``=>`` that follows a return type, and that of the ``)`` before the type."""
    arrows: dict[int, int] = {}
    for match in _RETURN_TYPE.finditer(script.code):
        if script.source.opener(match.start()) in script.scope.not_calls:
            continue
        arrow = script.source.skip_space(script.type_end(match.end()))
        if script.code.startswith("=>", arrow):
            arrows.setdefault(arrow, match.start())
            script.mark_type(match.end(), arrow)
    return arrows


def _read_arrow(script: Script, arrow: int, closer: int | None) -> None:
    source, code = script.source, script.code
    last = source.trim(arrow) - 1 if closer is None else closer
    if script.at(last) == ")":
        start = source.opener(last)
    else:
        word = NAME.match(code[max(0, last - 80) : last + 1][::-1])
        start = last + 1 - word.end() if word else -1
    if start < 0:
        return
    first = script.type_parameter_starts.get(start, start)
    before = code[max(0, first - 220) : first][::-1]
    lead = _REVERSED_ARROW_START.match(before)
    assert lead
    function = Function(first - lead.end())
    if lead[1] or first < start:
        script.type_parameters(first - max(0, lead.end(1)))
    if code[start] == "(":
        _read_parameters(script, function, start)
        function.returns = "" if closer is None else script.annotation(closer + 1)[0]
    else:
        function.parameters = [(code[start : last + 1], "?")]
    function.body = body = source.skip_space(arrow + 2)
    function.end = source.after(body) if script.at(body) == "{" else max(body, script.expression_end(body))
    script.functions[function.start] = function
    _bind(script, function, start)
    iteration = _REVERSED_ITERATION.match(before, lead.end()) if function.parameters else None
    if not iteration:
        return
    steps = "" if iteration[1][::-1] == "then" else "[]"
    names = [(function.parameters[0][0], "")]
    if script.at(start + 1) in "{[":
        names = [] if steps else pattern_names(script, start + 1)
    untyped = {name for name, ref in function.parameters if ref[0] == "?"}
    for name, more in names:
        if name in untyped:
            script.scope.infer_from_receiver(name, first - iteration.end(), body, function.end, steps + more)


def _read_parameters(script: Script, function: Function, opener: int) -> None:
    source, code = script.source, script.code
    script.scope.not_calls.add(opener)
    closer = source.closers[opener]
    if closer == opener + 1 and script.is_typed:
        function.arity = (0, 0)
        return
    if _PLAIN_PARAMETERS.fullmatch(code, opener + 1, closer):
        names = NAME.findall(code, opener + 1, closer)
        if not script.is_typed or (len(names) == source.count(opener) and "this" not in names):
            function.parameters = [(name, "?") for name in names]
            function.arity = (len(names), len(names)) if script.is_typed else function.arity
            return
    _read_marked_parameters(script, function, opener)


def _read_marked_parameters(script: Script, function: Function, opener: int) -> None:
    """Those with types, defaults, patterns or modifiers."""
    source, code = script.source, script.code
    least = most = 0
    for start, _ in source.items(opener):
        match = _PARAMETER.match(code, skip_decorators(script, start))
        if not match:
            continue
        modifiers, rest, name, optional = match.groups()
        is_pattern = name in "{["
        colon = source.after(match.start(3)) if is_pattern else match.end()
        ref, end = script.annotation(colon)
        if ref and ref[0] != "!" and name != "this" and most >= 0:
            function.expected.append((most, ref, colon, end))
        if is_pattern:
            names = pattern_names(script, match.start(3))
            function.parameters += [(inner, extend(ref or "?", steps)) for inner, steps in names]
        elif name == "this":
            function.parameters.append(("@", ref or "?"))
            continue
        else:
            function.parameters.append((name, ref or "?"))
        if modifiers:
            function.properties.append((name, match.start(3), ref))
        most = ANY_COUNT if rest or most == ANY_COUNT else most + 1
        if not (rest or optional or script.at(source.skip_space(end)) == "="):
            least += 1
    if script.is_typed:  # plain JavaScript takes any number of arguments
        function.arity = (least, most)


def _bind(script: Script, function: Function, start: int) -> None:
    for name, ref in function.parameters:
        script.scope.bind(name, ref, start, function.end)
