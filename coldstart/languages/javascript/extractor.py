"""JavaScript and TypeScript, with or without JSX."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.calls import is_named
from coldstart.languages.engine.braces.passed_names import find_mentions
from coldstart.languages.engine.braces.source import Source, backwards, letter
from coldstart.languages.engine.facts import ANY_COUNT, CALLABLE_KINDS, FIELD, Facts
from coldstart.languages.javascript import lexical, members, modules, types, values
from coldstart.languages.javascript.functions import find_functions
from coldstart.languages.javascript.inference import infer_types
from coldstart.languages.javascript.namesakes import separate_namesakes
from coldstart.languages.javascript.script import Script

_TAGGED = re.compile(r"`(?<=\w`)")
# What stands before a name, or a list of them, that is only being imported or exported.
_REVERSED_WIRING = re.compile(
    rf"\{{\s*(?:epyt|,[\w$]+|)\s*{backwards('import export const let var')}|\{{? = [\w$.]*stropxe"
)
# A name that may be the value of its expression: alone, cast, or a side of `||`, `??` or `? :`.
_OPERAND = re.compile(
    rf"[(,:{{\[=|&?>](?<![=!<>]=)(?<![^|]\|)(?<![^&]&)(?<![^=]>)\s{{0,200}}(?=([A-Za-z_$]{letter('$.')}*))\1"
    r"(?=!?[,;)\]}\n]| [\]}:]| ?(?:\|\||\?\?)| (?:as|satisfies) )"
)
_BORROWED = re.compile(r"\.(?:call|apply|bind)\(\s*(?:this|self|null|undefined)\b")

# Minified code has at least this many characters, characters in an average line, and functions.
MINIFIED_SIZE, MINIFIED_LINE_LENGTH, MINIFIED_FUNCTIONS = 10_000, 400, 20


def extract(path: str, text: str, language: str) -> Facts:
    if _is_minified(text):
        facts = Facts()
        facts.problem = "no symbols: it is minified"
        return facts
    script = read_script(
        text, language == "typescript" or "@flow" in text[:1000], lexical.has_jsx(path, text)
    )
    if "angular" in script.code or "$scope" in script.code or "$inject" in script.code:
        from coldstart.languages.javascript import angularjs

        angularjs.read(script)
    return finish(script)


def read_script(text: str, is_typed: bool, has_jsx: bool = False) -> Script:
    """Find the declarations. A caller may add its own to ``script.outline`` before ``finish``."""
    code = (lexical.WITH_JSX if has_jsx else lexical.WITHOUT_JSX).mask(text)
    script = Script(Source(text, code, spread="..."), is_typed)
    if is_typed:
        types.read_typescript_declarations(script)
    find_functions(script)
    modules.read_imports(script)
    types.read_classes(script)
    objects = values.read_variables(script)
    values.read_object_methods(script)
    values.name_functions(script)
    values.name_local_objects(script, objects)
    if has_jsx:
        _read_component_tags(script)
    return script


def finish(script: Script) -> Facts:
    """Name the symbols, and read what needs the locals: inferred types, calls and exports."""
    facts, scope = script.facts, script.scope
    script.variables.follow()
    infer_types(script)
    script.outline.finish(facts)
    members.lift_assigned_methods(script)
    members.merge_fields(script)
    separate_namesakes(script)
    members.read_object_members(script)
    facts.calls += scope.calls()
    _read_borrowed_calls(script)
    _read_template_tags(script)
    _read_mentions(script)
    modules.read_exports(script)
    facts.locals = scope.by_line()
    return facts


def _is_minified(text: str) -> bool:
    """Its names say nothing and its lines locate nothing. Long lines of data do not count."""
    if len(text) < MINIFIED_SIZE:
        return False
    lines = text.count("\n") + 1
    if len(text) < MINIFIED_LINE_LENGTH * lines:
        return False
    return text.count("function(") + text.count("=>") > max(MINIFIED_FUNCTIONS, 2 * lines)


def _read_component_tags(script: Script) -> None:
    for tag in lexical.COMPONENT_TAG.finditer(script.code):
        head, dot, rest = tag[1].partition(".")
        _add_call(script, script.scope.lookup(head, tag.start()) + dot + rest, tag.start())


def _read_borrowed_calls(script: Script) -> None:
    """``Base.prototype.save.call(this)`` calls ``Base.save``."""
    for match in _BORROWED.finditer(script.code):
        _add_call(script, script.scope.ref_before(match.start()).replace(".prototype.", "."), match.start())


def _read_template_tags(script: Script) -> None:
    """A name before a template is called with it."""
    for match in _TAGGED.finditer(script.source.text) if "`" in script.source.text else ():
        if script.at(match.start() - 1) not in '" ' and script.at(match.start()) == '"':
            _add_call(script, script.scope.ref_before(match.start()), match.start())


def _read_mentions(script: Script) -> None:
    facts, code = script.facts, script.code
    functions = {symbol.short_name for symbol in facts.symbols if symbol.kind in CALLABLE_KINDS}
    imported = {entry.alias.partition("~")[0] for entry in facts.imports}

    def is_known(head: str, member: str) -> bool:
        name = member[1:] or head
        is_listed = head in imported or name in functions or (head == "this" and name not in own_fields)
        return is_listed and name != "this" and not name.isupper()

    def is_value(head: str, member: str, start: int) -> bool:
        return not (
            script.in_type[start] or follows_wiring(script.source.block(start) + 1) or follows_wiring(start)
        )

    def follows_wiring(position: int) -> bool:
        return bool(_REVERSED_WIRING.match(code[max(0, position - 60) : position][::-1]))

    own_fields = {symbol.short_name for symbol in facts.symbols if symbol.kind == FIELD}
    facts.calls += find_mentions(script.scope, is_value, is_known, _OPERAND)


def _add_call(script: Script, ref: str, position: int) -> None:
    if is_named(ref):
        script.facts.calls.append((ref, script.source.line(position), ANY_COUNT))
