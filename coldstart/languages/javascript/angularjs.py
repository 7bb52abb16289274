"""AngularJS 1.x: registrations as symbols, and hints for what is wired by name.

====================  ==========================================================================
hint                  from
====================  ==========================================================================
``ng-provides``       ``.factory("Phone", ...)`` and the like
``ng-declares``       ``angular.module("core", [...])``
``ng-requires``       the modules in that list; ``angular.module("core")``, which extends one
``ng-injects``        ``["Phone", function (Phone) {}]``, ``$inject``, bare parameters, ``controller:``
``ng-template``       ``templateUrl: "list.html"``
====================  ==========================================================================
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.javascript.script import Function, Script

_KINDS = "controller|service|factory|provider|directive|component|filter|constant|value|animation"
_MODULE = re.compile(r'angular\s*\.\s*module\s*\(\s*("+)\s*(?:,\s*(\[))?')
_REGISTRATION = re.compile(rf'\.\s*({_KINDS})\s*(\()\s*("+)\s*,\s*([\w$]*)')
_INJECTED_FUNCTION = re.compile(r"(?:\.\s*(?:config|run)\s*\(|controller\s*:|inject\()\s*([\w$]*)")
_INJECTED_LIST = re.compile(r'\$inject\s*=\s*(\[)|(\[)(?:\s*"+\s*,){1,100}\s*[\w$(]')
_NAMED_CONTROLLER = re.compile(r'controller\s*:\s*("+)')
_TEMPLATE = re.compile(r'templateUrl\s*:\s*("+)')
_INLINE_TEMPLATE = re.compile(r'template\s*:\s*("["\n]*)')
_ELEMENT = re.compile(r"<([a-z]\w*(?:-\w+)+)")
_QUOTED = re.compile('"+')


def read(script: Script) -> None:
    source, code = script.source, script.code
    by_name = {function.symbol.name: function for function in script.functions.values() if function.symbol}
    for match in _MODULE.finditer(code):
        _hint(script, "ng-declares" if match[2] else "ng-requires", match.span(1))
        if match[2]:
            _hint_each(script, "ng-requires", match.start(2))
    for match in _REGISTRATION.finditer(code):
        name = source.string(*match.span(3))
        _hint(script, "ng-provides", match.span(3))
        if name not in by_name:
            script.outline.add(name.replace(".", "_"), match[1], match.start(1), source.after(match.start(2)))
        if match[1] not in ("constant", "value"):
            _inject(script, script.functions.get(match.start(4)) or by_name.get(match[4]))
    for match in _INJECTED_FUNCTION.finditer(code):
        _inject(script, script.functions.get(match.start(1)) or by_name.get(match[1]))
    for match in _INJECTED_LIST.finditer(code):
        _hint_each(script, "ng-injects", match.start(match.lastindex or 0))
    for match in _NAMED_CONTROLLER.finditer(code):
        _hint(script, "ng-injects", match.span(1))
    for match in _TEMPLATE.finditer(code):
        _hint(script, "ng-template", match.span(1))
    for match in _INLINE_TEMPLATE.finditer(code):
        for element in _ELEMENT.finditer(source.text, *match.span(1)):
            first, *others = element[1].split("-")
            name = first + "".join(word.capitalize() for word in others)
            script.facts.hints.append(("ng-injects", name, source.line(element.start())))
    script.facts.hints.sort(key=lambda hint: hint[2])


def _hint(script: Script, kind: str, span: tuple[int, int]) -> None:
    name = script.source.string(*span).partition(" as ")[0]
    script.facts.hints.append((kind, name, script.source.line(span[0])))


def _hint_each(script: Script, kind: str, opener: int) -> None:
    for span in script.source.items(opener):
        if _QUOTED.fullmatch(script.code, *span):
            _hint(script, kind, span)


def _inject(script: Script, function: Function | None) -> None:
    """Without a list of names, the parameters' own are injected. Tests write ``_Phone_`` for ``Phone``."""
    if function:
        line = script.source.line(function.start)
        script.facts.hints += [("ng-injects", name.strip("_"), line) for name, _ in function.parameters[:100]]
