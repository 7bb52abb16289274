"""What Django reads from the strings and URL patterns of a Python file.

kind       value
url        the view of a URL pattern, as a ref
template   the name of a template
model      ``Model`` or ``app.Model``, where a relation or `get_model` names it in a string
dotted     an import path in a settings file, a URL configuration or `import_string`
"""

from __future__ import annotations

import re

from coldstart.languages.engine.line_outline import LineCounter
from coldstart.languages.python.repair import STRING_OR_COMMENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from coldstart.languages.engine.facts import Hint

_STRING = r"""[rf]{0,2}(?:"[^"\n]{0,300}"|'[^'\n]{0,300}')"""
_ROUTE = rf"(?:{_STRING}\s*){{1,8}}(?:%\s*(?:\w+|\([^()]{{0,200}}\))|\.format\([^()]{{0,200}}\))?"
_DECORATORS = r"(?:(?!include)[a-z_]+\(\s*){0,3}"
_URL = rf"(?:path|url|register)\(\s*{_ROUTE}\s*,\s*{_DECORATORS}([A-Za-z_][\w.]*)(?![\w.]*\(\s*[\"'])"
_TEMPLATE_SUFFIX = r"""\.(?:html?|txt|xml|jinja2?|j2)["']"""
_TEMPLATE_NAME = r"""["']([\w/.-]+)$"""
# What comes before a string that is a template's name, not that of some other file.
_TAKES_A_TEMPLATE = (
    r"(?i)(?:(?:render\w*|TemplateResponse|TemplateUsed)\(\s*(?:[\w.=]+\s*,\s*)?(?:\w+=)?"
    r"""|template\w*["']?\s*[=:(]\s*[(\[]?\s*(?:["'][\w/.-]+["'],\s*)*|inclusion_tag\(\s*)$"""
)
_RELATION = r"""(?:ForeignKey|OneToOneField|ManyToManyField)\(\s*(?:to=)?["']([\w.]+)["']"""
_KEYWORD_MODEL = r"""(?:through|to|sender)=["']((?:\w+\.)?[A-Z]\w*)["']"""
_GET_MODEL = r"""get_model\(\s*["']([\w.]+)["'](?:\s*,\s*["'](\w+)["'])?"""
_DOTTED = r"""["']([A-Za-z_]\w*(?:\.\w+)+)["']"""
_IMPORTED = r"(?:include|import_string)\(\s*\(?" + _DOTTED
_OPENING_QUOTES = ('"', "'", '"' * 3, "'" * 3)
LOOK_BACK = 200  # characters


def hints(path: str, text: str) -> list[Hint]:
    """Patterns are compiled only when a substring shows that the file may need them."""
    found: list[tuple[int, str, str]] = []
    if "urlpatterns" in text or "router.register(" in text:
        views = ((view.start(1), view[1].removesuffix(".as_view")) for view in re.finditer(_URL, text))
        found += [
            (start, "url", view)
            for start, view in views
            if view != "include" and not view.startswith("self.")
        ]
    if ".htm" in text or "emplate" in text or "render" in text:
        found += _templates(text)
    if "ForeignKey(" in text or "OneToOneField(" in text or "ManyToManyField(" in text:
        found += _all(_RELATION, "model", text) + _all(_KEYWORD_MODEL, "model", text)
    if "get_model(" in text:
        found += _all(_GET_MODEL, "model", text)
    if "settings" in path:
        found += _all(_DOTTED, "dotted", text)
    elif "include(" in text or "import_string(" in text:
        found += _all(_IMPORTED, "dotted", text)
    lines = LineCounter(text)
    meant = _in_code(text, sorted(set(found)))
    return [(kind, value, lines.at(start)) for start, kind, value in meant if value != "self"]


def _all(pattern: str, kind: str, text: str) -> list[tuple[int, str, str]]:
    matches = re.finditer(pattern, text)
    return [(found.start(1), kind, ".".join(filter(None, found.groups()))) for found in matches]


def _templates(text: str) -> list[tuple[int, str, str]]:
    found = []
    for suffix in re.finditer(_TEMPLATE_SUFFIX, text):
        end = suffix.end() - 1
        name = re.compile(_TEMPLATE_NAME).search(text, max(0, end - LOOK_BACK), end)
        if not name:
            continue
        is_page = "/" in name[1] and ".htm" in suffix[0]
        if is_page or re.compile(_TAKES_A_TEMPLATE).search(
            text, max(0, name.start() - LOOK_BACK), name.start()
        ):
            found.append((name.start(1), "template", name[1]))
    return found


def _in_code(text: str, found: list[tuple[int, str, str]]) -> Iterator[tuple[int, str, str]]:
    """Those that are code or begin a string. One amid a comment or a string is only being talked about."""
    spans = (token.span() for token in re.finditer(STRING_OR_COMMENT, text))
    start = end = 0
    for entry in found:
        position = entry[0]
        while end <= position:
            start, end = next(spans, (len(text), len(text) + 1))
        if position < start or (position - start <= 3 and text[start:position] in _OPENING_QUOTES):
            yield entry
