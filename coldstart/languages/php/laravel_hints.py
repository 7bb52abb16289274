"""What Laravel reads from the calls in a PHP file. Its routes are read by ``languages.routes``.

kind                 value
hasMany and others   the related model's class name
view                 a view's dotted name
binding              an abstract class name and, if it is written, a space and the concrete one
"""

from __future__ import annotations

import re

from coldstart.languages.engine.spelling import qualified
from coldstart.languages.php.syntax import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.source import Source
    from coldstart.languages.engine.facts import Facts

RELATIONS = (
    "belongsTo", "belongsToMany", "hasOne", "hasMany", "hasOneThrough", "hasManyThrough",
    "morphOne", "morphMany", "morphToMany", "morphedByMany",
)  # fmt: skip

_CLASS = rf"""(?:({NAME})::class|["']({NAME})["'])"""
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
        found += [(view.start(), "view", view[1]) for view in _in_code(_ROUTED_VIEW, source)]
    if "->has" in code or "->belongsTo" in code or "->morph" in code:
        found += [(it.start(), it[1], it[2] or qualified(it[3])) for it in _in_code(_RELATION, source)]
    if "view" in code or "View::" in code or "markdown" in code:
        views = (view for view in _in_code(_VIEW, source) if not code.endswith("Route::", 0, view.start()))
        found += [(view.start(), "view", view[1]) for view in views]
    if "app->" in code or "app()->" in code or "App::" in code or "ServiceProvider" in code:
        found += _bindings(source)
    facts.hints += [(kind, value, source.line(start)) for start, kind, value in sorted(found)]


def _in_code(pattern: str, source: Source) -> list[re.Match[str]]:
    """The matches in the text that do not start in a comment or a literal."""
    return [found for found in re.finditer(pattern, source.text) if source.code[found.start()] not in ' "']


def _bindings(source: Source) -> list[tuple[int, str, str]]:
    pairs = list(re.finditer(_BINDING, source.code))
    table = re.search(_BINDING_TABLE, source.code)
    if table:
        pairs += re.compile(_BOUND_PAIR).finditer(source.code, table.end(), source.closers[table.end() - 1])
    return [(pair.start(), "binding", " ".join(filter(None, pair.groups()))) for pair in pairs]
