"""Variables, and the functions that take their names from where they stand."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.calls import extend
from coldstart.languages.engine.braces.source import backwards
from coldstart.languages.engine.braces.variables import MAX_BLOCKS
from coldstart.languages.javascript.functions import declare, pattern_names, read_function
from coldstart.languages.javascript.script import NAME, STYLE, Function
from coldstart.languages.javascript.types import note_own_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.calls import Value
    from coldstart.languages.javascript.script import Script

_DECLARATION = r"(?:\s+(?=[\w$])(?!enum\b)|\s*(?=[{\[]))"
_REVERSED_TYPE_LEAD = re.compile(r"[ \t]+sa(?![\w$.])|\s*[<,]")
_DECLARATOR = re.compile(r"([\w$]+)!?|[{\[]")
_PLAIN_LOCAL = re.compile(r"(?:(?<=\sconst )|(?<=\s(?:let|var) ))([\w$]+) = (?![\s{]|class\b)")
_INITIALISER = re.compile(r"\s*(?:(=)|(of|in)\b)\s*")
_EXTENDED = re.compile(r"((?:[\w$]+\.)*[A-Z][\w$]*)\.extend\(\s*\{")  # a class, in Backbone and its kin
_EXPORTED_RESULT = re.compile(r"exports\.([\w$]+)\s*=\s*(?=(?:new )?(?!require\b)[\w$.]+\()")
_NEXT_DECLARATOR = re.compile(r"\s*,\s*")
_COMPONENT = re.compile(r"\s*:\s*(?:\w+\.)?(?:FC|FunctionComponent)<(\w+)>")
_CATCH = r"\s*\(\s*([\w$]+|\{[^(){}]{0,200}\})[^(){}]{0,40}\)\s*\{"
_SIGNATURE_END = re.compile(r"\)\s*[{:]")
_REVERSED_METHOD = re.compile(
    rf'(>[^;]*?<|) ?([\w$]+|"+)(?:\s*\*|)(?:\s*{backwards("async")}|\s+({backwards("get set")})|)'
)
_REVERSED_KEY = re.compile(r"\s*:\s*([\w$]+|\"+)(?=\s*[{,]|\s*\Z)")
_REVERSED_TARGET = re.compile(r"\s*=\s*([\w$][\w$.#]*)")
_PROTOTYPE_OBJECT = re.compile(r"\.prototype\s*[=,]\s*\{")
_TYPE_BODY = re.compile(r"(?:void|any|unknown|string|number|boolean)\s*[;,}\n]|Promise<")
_NOT_METHODS = STYLE.keywords - {
    "delete",
    "default",
    "import",
    "require",
    "catch",
    "return",
    "throw",
    "of",
    "in",
}
_OWN = ("this", "self", "that", "exports", "module.exports")

LOOK_AHEAD = 3000  # characters in which the first assignment to a variable is looked for
LOOK_BACK = 200  # characters in which a key or an assignment's target is looked for


def read_object_methods(script: Script) -> None:
    source, code, not_calls = script.source, script.code, script.scope.not_calls
    for match in _SIGNATURE_END.finditer(code):
        opener = source.opener(match.start())
        if opener > 0 and opener not in not_calls and not code.endswith(("if ", "for "), 0, opener):
            _read_object_method(script, opener)
    for match in _PROTOTYPE_OBJECT.finditer(code) if "prototype" in code else ():
        owner = NAME.match(_before(script, match.start()))
        if owner:
            script.outline.prefix(owner[0][::-1], match.end() - 1, source.after(match.end() - 1))


def _read_object_method(script: Script, opener: int) -> None:
    source = script.source
    head = _REVERSED_METHOD.match(_before(script, opener))
    if not head:
        return
    start, name = opener - head.end(), source.string(opener - head.end(2), opener - head.start(2))
    if name in _NOT_METHODS or script.at(source.trim(start) - 1) not in ("{", ","):
        return
    function = Function(start)
    if read_function(script, function, opener - head.end(1)) and function.body >= 0 and NAME.fullmatch(name):
        declare(script, function, name, "property" if head[3] else "method", start, True)
        script.objects.add(source.block(start))
        script.methods.append(function)


def read_variables(script: Script) -> list[tuple[str, int, int, int]]:
    """Returns the local object literals, as (name, start, ``{``, end of scope)."""
    objects: list[tuple[str, int, int, int]] = []
    for keyword in ("const", "let", "var"):
        for match in script.find_keyword(keyword, _DECLARATION):
            is_fixed = keyword == "const" or (script.is_typed and keyword == "let")
            if _declares(script, match.start()) and not (is_fixed and _bind_plain_local(script, match.end())):
                _Declaration(script, match.start(), objects).read(match.end())
    for match in script.find_keyword("catch", _CATCH):
        for name in NAME.findall(match[1]):
            script.scope.bind(name, "?", match.start(), script.source.closers[match.end() - 1])
    for match in _EXPORTED_RESULT.finditer(script.code) if "exports." in script.code else ():
        start = match.start()
        start -= len("module.") if script.code.endswith("module.", 0, start) else 0
        if script.starts_word(start) and script.is_top_level(start) and match.end() not in script.functions:
            symbol = script.outline.add(match[1], "constant", start, script.expression_end(match.end()))
            script.pending_types.append((symbol, match.end(), ""))
            script.exported_results.add(match.end())
    return objects


def _declares(script: Script, keyword: int) -> bool:
    """The keyword declares nothing in ``[] as const`` or ``<T, const U>``."""
    return not (
        script.in_type[keyword]
        or _REVERSED_TYPE_LEAD.match(script.code[max(0, keyword - 40) : keyword][::-1])
    )


def _bind_plain_local(script: Script, start: int) -> bool:
    """The short way for most declarations: one local, with no type, that is no function, class or object."""
    source, code = script.source, script.code
    match = _PLAIN_LOCAL.match(code, start)
    if not match or start in script.imported:
        return False
    value, block = match.end(), source.block(start)
    if block in script.module_blocks or value in script.functions or _EXTENDED.match(code, value):
        return False
    if _NEXT_DECLARATOR.match(code, script.expression_end(value)):
        return False
    script.scope.bind(match[1], (value, ""), start, source.closers[block])
    return True


def _function_around(script: Script, block: int) -> int:
    """The body of the function that has this block, or -1."""
    for _ in range(MAX_BLOCKS):
        if block < 0 or script.is_function_body(block):
            return block
        block = script.source.block(block)
    return -1


def name_local_objects(script: Script, objects: list[tuple[str, int, int, int]]) -> None:
    """A local object is a symbol only when it has methods, which need it for their names."""
    for name, start, opener, scope_end in objects:
        if opener in script.objects:
            symbol = script.outline.add(name, "constant", start, script.source.after(opener), False)
            script.note_local(symbol, start)
        else:
            script.scope.bind(name, (opener, ""), start, scope_end)


def name_functions(script: Script) -> None:
    """Declare the functions that no variable or class has claimed."""
    for start, function in script.functions.items():
        # Type parameters are a type, but the function that starts with them need not be in one.
        if function.symbol or script.in_type[function.body if script.at(start) == "<" else start]:
            continue
        if not function.name and script.code.endswith(("(", ", "), 0, start):  # a callback
            continue
        before = _before(script, start)
        if _is_used_at_once(script, function):
            _name_by_itself(script, function)
        elif key := _REVERSED_KEY.match(before):
            _name_by_key(script, function, start - key.end(), start - key.start(1))
        elif (target := _REVERSED_TARGET.match(before)) and not _is_default(script, start - target.end()):
            _name_by_target(script, function, target[1][::-1], start - target.end())
        else:
            _name_by_itself(script, function)


def _is_used_at_once(script: Script, function: Function) -> bool:
    """In ``App = function () { ... }()`` the name is for the result."""
    return script.at(function.end) == "("


def _is_default(script: Script, target: int) -> bool:
    """Whether the assignment is a default, as in ``{ onSave = () => {} } = props``."""
    source = script.source
    last = source.trim(target) - 1
    if script.at(last) == "{":
        is_parameter = script.at(source.trim(last) - 1) in ("(", ",")
        return is_parameter or script.at(source.skip_space(source.after(last))) in ("=", ":")
    following = _DECLARATOR.match(script.code, target)
    return script.at(last) in (",", "(") and bool(following and script.at(following.end()) != ".")


def _before(script: Script, position: int) -> str:
    return script.code[max(0, position - LOOK_BACK) : position][::-1]


def _name_by_key(script: Script, function: Function, start: int, end: int) -> None:
    name = script.source.string(start, end)
    if NAME.fullmatch(name) and not _TYPE_BODY.match(script.code, max(0, function.body)):
        declare(script, function, name, "method", start, True)
        script.objects.add(script.source.block(start))
    else:
        _name_by_itself(script, function)


def _name_by_target(script: Script, function: Function, target: str, start: int) -> None:
    owner, _, name = target.rpartition(".")
    is_top_level = script.is_top_level(start)
    if target == "module.exports":
        declare(script, function, function.name or "default", "function", start, True)
        _note_constructor(script, function)
    elif owner.endswith(".prototype"):
        declare(script, function, f"{owner.split('.')[-2]}.{name}", "method", start, True)
    elif owner and owner not in _OWN and is_top_level:
        declare(script, function, f"{owner.rpartition('.')[2]}.{name}", "method", start, True)
    elif name:
        kind = "method" if owner and "exports" not in owner else "function"
        symbol = declare(script, function, name, kind, start, bool(owner) and not name.startswith("#"))
        if owner == "this":
            script.assigned_to_this.add(symbol)


def _name_by_itself(script: Script, function: Function) -> None:
    start, modifiers = script.modifiers_before(function.start)
    name = function.name or ("default" if "default" in modifiers else "")
    if name:
        script.note_local(declare(script, function, name, "function", start, "export" in modifiers), start)
        _note_constructor(script, function)


def _note_constructor(script: Script, function: Function) -> None:
    if function.symbol and function.symbol.name[0].isupper() and not script.is_typed:
        note_own_fields(script, function, function.body)


class _Declaration:
    """One ``const``, ``let`` or ``var`` statement."""

    def __init__(self, script: Script, keyword: int, objects: list[tuple[str, int, int, int]]) -> None:
        source = script.source
        self.script = script
        self.objects = objects
        self.kind = "constant" if script.code[keyword] == "c" else "variable"
        block = source.block(keyword)
        self.scope_end = source.closers.get(block, len(script.code))
        self.is_symbol = block in script.module_blocks
        self.start, modifiers = script.modifiers_before(keyword) if self.is_symbol else (keyword, "")
        self.exported = "export" in modifiers
        if script.at(keyword - 1) == "(":
            body = source.skip_space(source.after(keyword - 1))
            self.scope_end = source.after(body) if script.at(body) == "{" else script.statement_end(body)
            self.is_symbol = False
        self.hoisted_to = _function_around(script, block) if script.code[keyword] == "v" else -1
        if self.hoisted_to == block and script.at(keyword - 1) != "(":
            self.hoisted_to = -1

    def read(self, position: int) -> None:
        script = self.script
        while declarator := _DECLARATOR.match(script.code, position):
            end = self._read_declarator(declarator)
            following = _NEXT_DECLARATOR.match(script.code, end)
            if not following:
                return
            self.start = position = following.end()

    def _read_declarator(self, declarator: re.Match[str]) -> int:
        script, name, start = self.script, declarator[1], declarator.start()
        ref, end = script.annotation(declarator.end() if name else script.source.after(start))
        initialiser = _INITIALISER.match(script.code, end)
        value = initialiser.end() if initialiser else -1
        function = script.functions.get(value)
        if function and _is_used_at_once(script, function):
            function = None
        if initialiser:
            end = function.end if function else script.expression_end(value)
        if start in script.imported or value in script.classes:
            return end
        if name and not ref and not initialiser:
            value = self._first_assignment(name, end)
        if name and self.hoisted_to >= 0 and not function:
            script.scope.bind(name, "?", self.hoisted_to, script.source.closers[self.hoisted_to])
        takes_any_type = initialiser and initialiser[1] and not script.is_typed
        if name and function:
            if not function.expected and (properties := _COMPONENT.match(script.code, declarator.end())):
                function.expected.append((0, properties[1], start, start))
            script.note_local(declare(script, function, name, "function", self.start, self.exported), start)
            _note_constructor(script, function)
            if function.name not in ("", name):
                script.scope.bind(function.name, name, function.body, function.end)
        elif name and (extended := _EXTENDED.match(script.code, value, end) if value >= 0 else None):
            symbol = script.outline.add(name, "class", self.start, end, self.exported, bases=[extended[1]])
            script.note_local(symbol, start)
        elif name and self.is_symbol:
            symbol = script.outline.add(
                name, self.kind, self.start, end, self.exported, "" if ref == "?" else ref
            )
            script.note_value(symbol, value, bool(ref))
        elif name and not ref and initialiser and initialiser[1] and script.at(value) == "{":
            self.objects.append((name, self.start, value, self.scope_end))
        elif name and not ref and self.kind == "variable" and (not initialiser or takes_any_type):
            first: Value = (value, "") if value >= 0 else "?"
            script.variables.declare(name, start, self.scope_end, first, bool(initialiser))
        else:
            steps = "" if not initialiser or initialiser[1] else "[]"
            if initialiser and initialiser[2] == "in":
                ref = "!"
            for local, more in [(name, "")] if name else pattern_names(script, start):
                if not self.exported:
                    self._bind(local, ref, value, steps + more, start)
                    continue
                at = start + script.code[start:end].find(local)
                symbol = script.outline.add(local, self.kind, at, at + 1)
                if value >= 0:
                    script.pending_types.append((symbol, value, more))
        return end

    def _first_assignment(self, name: str, position: int) -> int:
        """The value that ``let server`` is given later, as tests do in ``beforeEach``; or -1."""
        found = self.script.code.find(f" {name} = ", position, min(self.scope_end, position + LOOK_AHEAD))
        return found + len(f" {name} = ") if found >= 0 else -1

    def _bind(self, name: str, ref: str, value: int, steps: str, start: int) -> None:
        if ref or value < 0:
            self.script.scope.bind(
                name, extend(ref or "?", steps if ref != "!" else ""), start, self.scope_end
            )
        else:
            self.script.scope.bind(name, (value, steps), start, self.scope_end)
