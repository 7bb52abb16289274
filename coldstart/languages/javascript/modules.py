"""Imports and exports: ES modules, CommonJS and AMD."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.source import backwards
from coldstart.languages.engine.facts import Import
from coldstart.languages.javascript.functions import pattern_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.javascript.script import Function, Script

_CLAUSE = r"(?:\*\s*(?:as\s+([\w$]+)\s+)?|\{([^{}]*)\}\s*)"
_AFTER_IMPORT = rf"\b\s*(?:(?:type\s+(?!from\s*\"))?(?:([\w$]+)\s*(?:,\s*|\s))?{_CLAUSE}?from\s*)?(\"+)"
_EXPORT_LIST = rf"\b\s*(?:type\s+)?{_CLAUSE}(?:from\s*(\"+))?"
_SPECIFIER = re.compile(r"(?:type\s+(?!as\b))?([\w$]+)(?:\s+as\s+([\w$]+))?")
_LOAD = r"\s*\(\s*(\"+)\s*[,)](?:\.(?!then\b)([\w$]+))?(\s*[(.]|)"
_REVERSED_DECLARATOR = re.compile(
    rf"(?:\s*{backwards('await')}|)\s*=\s*(?:([\w$]+)(?=\s*,|\s+{backwards('const let var import')})|(\}}))"
)
_REVERSED_VAR = re.compile(r"(?:[^{}]*\{)?\s*rav\b")
_DECLARED = re.compile(r"\b(?:function\*?|class|const|let|var) +([\w$]+)")
_REVERSED_EXPORTS = re.compile(rf"\s*=\s*(?:([\w$]+)\.|){backwards('exports')}")
_DEFAULT = r"\s*(?:default\b|=)\s*(?:abstract\s+|async\s+|interface\s+)?"
_COMMON_EXPORT = re.compile(r"exports(?:\.([\w$]+))?\s*=(?![=>])\s*(?:(?:module\.)?exports\s*=\s*)?")
_NAMED_VALUE = re.compile(r"(?:async\s+)?(?:function\b\s*\*?\s*|class\s+(?!extends\b))([\w$]+)")
_WRAPPED_NAME = re.compile(r"(?:React\.)?(?:memo|forwardRef|observer|defineComponent)\(\s*([\w$]+)\s*\)")
_SHORTHAND = re.compile(r"([\w$]+)(?:\s*:\s*([\w$.]+))?")
_AMD = r"\s*\(\s*(?:\"+\s*,\s*)?(?=\[|function\b|\()"
_FACTORY = re.compile(r"\s*,?\s*")
_RETURN = re.compile(r"return\b[ \t]*")
_QUOTED = re.compile(r'"+')
_IMMEDIATE = re.compile(r"\s*\)?\s*(?:\(|\.call\(|\.apply\()")
_AMD_BUILTINS = ("require", "exports", "module")


def read_imports(script: Script) -> None:
    """Runs after functions are found and before variables, some of which turn out to be imports."""
    for match in script.find_keyword("import", _AFTER_IMPORT):
        default, whole, names, _ = match.groups()
        bindings = [("default", default)] if default else []
        bindings += [("", whole)] if whole else _specifiers(names or "")
        _add(script, match.span(4), bindings or [("", "")])
    for keyword in ("define", "require"):
        for match in script.find_keyword(keyword, _AMD):
            _read_amd(script, match.end(), keyword == "define")
    for start, function in script.functions.items():
        is_wrapper = not function.name and script.at(script.source.trim(start) - 1) in ("(", "!")
        if is_wrapper and _is_called_at_once(script, function):
            script.module_blocks.add(function.body)
    loads = [match for keyword in ("require", "import") for match in script.find_keyword(keyword, _LOAD)]
    local = [each for match in loads for each in _read_load(script, match)]
    if local:
        _confine(script, local)


def _confine(script: Script, local: list[tuple[Import, int]]) -> None:
    """Within its block, a name means what was loaded there, whatever it means elsewhere."""
    own = {entry for entry, _ in local}
    taken = {entry.alias for entry in script.facts.imports if entry not in own}
    taken.update(it[1] for it in _DECLARED.finditer(script.code) if script.is_top_level(it.start()))
    meanings: dict[str, dict[tuple[str, str], int]] = {}
    for entry, block in local:
        name = entry.alias
        known = meanings.setdefault(name, {})
        number = known.setdefault((entry.module, entry.name), len(known) + (2 if name in taken else 1))
        entry.alias += f"~{number}" if number > 1 else ""
        script.scope.bind(name, entry.alias, block + 1, script.source.closers[block])


def read_exports(script: Script) -> None:
    """Runs last, since what is exported is given as refs."""
    exports: dict[str, str] = {}
    for match in script.find_keyword("export", _EXPORT_LIST):
        whole, names, module = match.groups()
        if module:
            bindings = _specifiers(names) if names is not None else [("", whole) if whole else ("*", "")]
            _add(script, match.span(3), bindings or [("", "")], "export")
        else:
            exports.update((alias, name) for name, alias in _specifiers(names or ""))
    for match in script.find_keyword("export", _DEFAULT):
        _export_value(script, exports, "default", match.end())
    for match in _COMMON_EXPORT.finditer(script.code) if "exports" in script.code else ():
        if script.starts_word(match.start()) or script.code.endswith("module.", 0, match.start()):
            _export_value(script, exports, match[1] or "default", match.end())
    if script.factories:
        for match in _RETURN.finditer(script.code):
            if script.source.block(match.start()) in script.factories:
                _export_value(script, exports, "default", match.end())
    script.facts.imports.sort(key=lambda entry: entry.line)
    _mark_exported(script, exports)
    renamed = {name: ref for name, ref in exports.items() if name != ref}
    if renamed:
        script.facts.config["exports"] = renamed


def _add(script: Script, span: tuple[int, int], bindings: list[tuple[str, str]], kind: str = "") -> None:
    module, line = script.source.string(*span), script.source.line(span[0])
    script.facts.imports += [Import(module, name, alias, line, kind) for name, alias in bindings if module]


def _specifiers(text: str) -> list[tuple[str, str]]:
    return [(name, alias or name) for name, alias in _SPECIFIER.findall(text)]


def _read_load(script: Script, match: re.Match[str]) -> list[tuple[Import, int]]:
    """``require("./a")`` or ``import("./a")``. Returns the names that it gives in a block, with that block."""
    module = script.source.string(*match.span(1))
    if module:
        head = f"~{len(script.loads)}"
        script.loads[script.code.index("(", match.start())] = head
        script.facts.config.setdefault("loads", {})[head] = module
    start, member, goes_on = match.start(), match[2] or "", match[3].strip()
    before = script.code[max(0, start - 120) : start][::-1]
    declarator = None if goes_on else _REVERSED_DECLARATOR.match(before)
    exported = None if goes_on else _REVERSED_EXPORTS.match(before)
    if exported:
        name = (exported[1] or "")[::-1]
        _add(script, match.span(1), [(member, name)] if name else [("*", "")], "export")
        return []
    bindings = []
    if declarator and declarator[1]:
        script.imported.add(start - declarator.end())
        bindings = [(member, declarator[1][::-1])]
    elif declarator and not member and (opener := script.source.opener(start - declarator.end())) >= 0:
        script.imported.add(opener)
        bindings = [
            (steps[1:], name) for name, steps in pattern_names(script, opener) if steps.count(".") < 2
        ]
    _add(script, match.span(1), bindings or [("", "")])
    if not bindings or not module or script.is_top_level(start):
        return []
    block = script.source.block(start)
    if _REVERSED_VAR.match(before, declarator.end() if declarator else 0) and not script.is_function_body(
        block
    ):
        return []  # it outlasts its block
    return [(entry, block) for entry in script.facts.imports[-len(bindings) :]]


def _read_amd(script: Script, position: int, defines: bool) -> None:
    source, modules = script.source, []
    if script.at(position) == "[":
        modules = [_QUOTED.fullmatch(script.code, start, end) for start, end in source.items(position)]
        gap = _FACTORY.match(script.code, source.after(position))
        position = gap.end() if gap else position
    factory = script.functions.get(position)
    names = [name for name, _ in factory.parameters] if factory else []
    for module, name in zip(modules, names + [""] * len(modules)):
        if module and source.string(*module.span()) not in _AMD_BUILTINS:
            _add(script, module.span(), [("", name)])
            if factory and name:
                script.scope.bind(name, name, factory.body, factory.end)
    if factory:
        script.module_blocks.add(factory.body)
        if defines:
            script.factories.add(factory.body)


def _is_called_at_once(script: Script, function: Function) -> bool:
    """Whether it is the wrapper of an old-style script: ``(function () { ... })()``."""
    opener = script.source.trim(function.start) - 1
    starts_statement = script.at(script.source.trim(opener) - 1) in ("", ";", '"', "}")
    return (
        starts_statement and script.is_top_level(opener) and bool(_IMMEDIATE.match(script.code, function.end))
    )


def _export_value(script: Script, exports: dict[str, str], name: str, position: int) -> None:
    code = script.code
    if named := _NAMED_VALUE.match(code, position) or _WRAPPED_NAME.match(code, position):
        exports[name] = named[1] if name == "default" else name
    elif script.at(position) == "{" and name == "default":
        for start, end in script.source.items(position):
            if item := _SHORTHAND.fullmatch(code, start, end):
                exports.setdefault(item[1], item[2] or item[1])
    elif (
        position in script.functions
        or position in script.exported_results
        or code.startswith("class", position)
    ):
        exports[name] = name
    else:
        ref = script.scope.value(position)
        if ref[0] not in "?!@^":
            exports[name] = ref


def _mark_exported(script: Script, exports: dict[str, str]) -> None:
    """In a script that is no module, everything at the top is global."""
    is_module = bool(
        script.facts.imports or exports or script.module_blocks != {-1} or "export" in script.code
    )
    names = {ref.rstrip("()") for ref in exports.values()}
    for symbol in script.facts.symbols:
        if symbol.name in names or not (is_module or "." in symbol.name):
            symbol.exported = True
