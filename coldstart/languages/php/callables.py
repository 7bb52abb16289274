"""Functions and methods that PHP names in strings, for whoever receives them to call."""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.languages.engine.passed_names import NOT_CALLED
from coldstart.languages.engine.spelling import qualified
from coldstart.languages.php.syntax import NAME, type_ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from coldstart.languages.engine.braces.calls import Scope
    from coldstart.languages.engine.braces.source import Source
    from coldstart.languages.engine.facts import Call

_CALLABLE_PAIR = rf'\s*(?:({NAME})::class|__CLASS__|&?\$this|(\$\w+(?:->\w+)?))\s*,\s*("+)\s*'
_CALLABLE_ARRAYS = re.compile(rf"\[{_CALLABLE_PAIR}\]"), re.compile(rf"array\({_CALLABLE_PAIR}\)")
# The functions that take a callable, by its place among their arguments; the hooks are WordPress's.
_CALLABLE_AT = {
    **dict.fromkeys(("array_map", "call_user_func", "call_user_func_array", "spl_autoload_register"), 0),
    **dict.fromkeys(
        ("register_shutdown_function", "set_error_handler", "set_exception_handler", "ob_start"), 0
    ),
    **dict.fromkeys(("array_filter", "array_reduce", "array_walk", "usort", "uasort", "uksort"), 1),
    **dict.fromkeys(("preg_replace_callback", "add_action", "add_filter", "add_shortcode"), 1),
}
_CALLABLE_STRING = re.compile(rf"({NAME})(?:::(\w+))?")


def in_arrays(scope: Scope) -> Iterator[Call]:
    """``[Tile::class, 'save']``"""
    source = scope.source
    for found in (found for array in _CALLABLE_ARRAYS for found in array.finditer(source.code)):
        method, line = source.string(*found.span(3)), source.line(found.start(3))
        if not method.isidentifier():
            continue
        if not found[2]:
            yield f"{type_ref(found[1] or 'self')}.{method}", line, ANY_COUNT
        elif "$" not in (ref := scope.read(found.start(2))[0]) and ref[0] not in "?!":
            # With a variable it may be a mere pair, so it counts only if its type has the method.
            yield f"{ref}.{method}", line, NOT_CALLED


def in_arguments(source: Source, called: set[str]) -> Iterator[Call]:
    """``array_map('tidy', $names)``. Such a name is always a full one."""
    code = source.code
    for taker in sorted(_CALLABLE_AT.keys() & called):
        for call in re.finditer(rf"{taker}(?<![\w$>:]{taker})\(", code):
            for start, end in source.items(call.end() - 1)[_CALLABLE_AT[taker] :][:1]:
                is_string = code[start] == '"' and end - start < 200 and not code[start:end].strip('"')
                if is_string and (named := _CALLABLE_STRING.fullmatch(source.string(start, end))):
                    ref = qualified(named[1]) + (f".{named[2]}" if named[2] else "")
                    yield ref, source.line(start), NOT_CALLED
