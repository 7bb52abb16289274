"""What Laravel reads from the calls in a PHP file.

kind                 value
route                the router's method, a space, the controller: a class name or ``Name@action``
hasMany and others   the related model's class name
view                 a view's dotted name
binding              an abstract class name and, if it is written, a space and the concrete one
"""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import ANY_COUNT, Facts
from coldstart.languages.php.syntax import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.source import Source

RELATIONS = (
    "belongsTo", "belongsToMany", "hasOne", "hasMany", "hasOneThrough", "hasManyThrough",
    "morphOne", "morphMany", "morphToMany", "morphedByMany",
)  # fmt: skip
MAX_ARGUMENT_LENGTH = 300

_VERBS = "get|post|put|patch|delete|options|any|match|fallback"
_ROUTE = rf"(?:Route::|\)\s*->)({_VERBS}|resource|apiResource|controller|(?<=::)(?:apiS|s)ingleton)\("
_CLASS = rf"""(?:({NAME})::class|["']({NAME})["'])"""
_CONTROLLER = rf"""\[?\s*({NAME})::class|(?:\[.*uses["']\s*=>\s*)?["']({NAME}@\w+|[\w\\]+Controller)["']"""
_RELATION = rf"->({'|'.join(RELATIONS)})\(\s*(?:related: *)?{_CLASS}"
_VIEW = r"""(?:view(?<![\w$]view)|View::make|markdown(?<![\w$]markdown))[(:]\s*["']([\w./:-]+)["']\s*[,)\n]"""
_ROUTED_VIEW = r"""Route::view\(\s*["'][^"'\n]*["']\s*,\s*["']([\w./:-]+)["']"""
_BINDING = (
    rf"(?:->|App::)(?:(?:bind|singleton|scoped)(?:If)?|instance|needs)\(\s*({NAME})::class"
    rf"(?:(?:\s*,|\)\s*->give\()\s*(?:({NAME})::class|(?:static )?fn ?\([^()]{{0,99}}\) *=> *new ({NAME})))?"
)
_BINDING_TABLE = r"\$(?:bindings|singletons) *= *\["
_BOUND_PAIR = rf"({NAME})::class\s*=>\s*({NAME})::class"


def add_hints(source: Source, facts: Facts) -> None:
    """Patterns are compiled only when a substring shows that the file may need them."""
    code, found = source.code, []
    if "Route::" in code:
        found += _routes(source, facts)
        found += [(view.start(), "view", view[1]) for view in _in_code(_ROUTED_VIEW, source)]
    if "->has" in code or "->belongsTo" in code or "->morph" in code:
        found += [(it.start(), it[1], it[2] or _qualified(it[3])) for it in _in_code(_RELATION, source)]
    if "view" in code or "View::" in code or "markdown" in code:
        views = (view for view in _in_code(_VIEW, source) if not code.endswith("Route::", 0, view.start()))
        found += [(view.start(), "view", view[1]) for view in views]
    if "app->" in code or "app()->" in code or "App::" in code or "ServiceProvider" in code:
        found += _bindings(source)
    facts.hints += [(kind, value, source.line(start)) for start, kind, value in sorted(found)]


def _in_code(pattern: str, source: Source) -> list[re.Match[str]]:
    """The matches in the text that do not start in a comment or a literal."""
    return [found for found in re.finditer(pattern, source.text) if source.code[found.start()] not in ' "']


def _qualified(written: str) -> str:
    """A class name in a string is never relative."""
    return "\\" + written.replace("\\\\", "\\").lstrip("\\")


def _routes(source: Source, facts: Facts) -> list[tuple[int, str, str]]:
    routes = []
    for call in re.finditer(_ROUTE, source.code):
        verb, arguments = call[1], source.items(call.end() - 1)
        if not arguments or (len(arguments) == 1 and verb not in ("controller", "fallback")):
            continue
        start, end = arguments[1 if len(arguments) > 1 and verb != "match" else -1]
        controller = re.match(_CONTROLLER, source.text[start : min(end, start + MAX_ARGUMENT_LENGTH)], re.S)
        if not controller:
            continue
        routes.append((call.start(1), "route", f"{verb} {controller[1] or _qualified(controller[2])}"))
        if controller[1] and source.code[start] != "[":
            actions = ["__invoke"] if verb in _VERBS.split("|") else []
            if verb.endswith("esource"):
                actions = _resource_actions(verb, source, source.after(call.end() - 1))
            facts.calls += [(f"{controller[1]}.{name}", source.line(start), ANY_COUNT) for name in actions]
    return routes


def _resource_actions(verb: str, source: Source, end: int) -> list[str]:
    actions = ["index", "store", "show", "update", "destroy"] + (
        ["create", "edit"] if verb == "resource" else []
    )
    limit = re.match(r"[^;]*?->(only|except)\(([^()]*)\)", source.text[end : end + MAX_ARGUMENT_LENGTH])
    return [name for name in actions if not limit or (name in limit[2]) == (limit[1] == "only")]


def _bindings(source: Source) -> list[tuple[int, str, str]]:
    pairs = list(re.finditer(_BINDING, source.code))
    table = re.search(_BINDING_TABLE, source.code)
    if table:
        pairs += re.compile(_BOUND_PAIR).finditer(source.code, table.end(), source.closers[table.end() - 1])
    return [(pair.start(), "binding", " ".join(filter(None, pair.groups()))) for pair in pairs]
