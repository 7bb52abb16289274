"""What runs when a variable is called: the function that it is another name for, or its object's method."""

from __future__ import annotations

from coldstart.languages.engine.choices import refs_in
from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.link.surface import TYPED_NAME
from coldstart.link.values import CALLABLE, MODULE, TYPE, VARIABLE, options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from coldstart.link.resolvers.base import Resolver
    from coldstart.link.values import Value

    # What runs, and whether that is sure.
    Invoked = Iterator[tuple[Value, bool]]

_ALIASES = ("constant", "variable", TYPED_NAME)  # a field is mostly set again
_MOST_ALIASES = 3  # of one another


def through_ref(resolver: Resolver, path: str, scope: str, held: str, depth: int = 0) -> Invoked:
    """For a local that holds this ref."""
    refs = resolver.refs
    for ref in refs_in(held):
        is_name = ref[-1] not in ")]*"
        if not is_name and not resolver.call_member:
            continue
        for value in options(refs.evaluate(path, scope, ref)):
            if value.kind == MODULE:
                value = refs.as_one_value(value)
            if value.kind == VARIABLE and is_name:
                if _has_kind(resolver, value, "component"):
                    yield value, True
                yield from through_variable(resolver, value, depth + 1)
            elif value.kind == CALLABLE and is_name and ref != "@" and not resolver.reads_like_calls:
                yield value, True
            elif value.kind == TYPE:
                is_made = ref[-1] == ")" and refs.evaluate(path, scope, ref[:-2]).kind == TYPE
                yield from _through_type(resolver, value, is_name, is_made)


def through_variable(resolver: Resolver, variable: Value, depth: int = 0) -> Invoked:
    definitions = resolver.world.definitions(variable.place, variable.name)
    if len(definitions) != 1 or not definitions[0].type or depth > _MOST_ALIASES or resolver.reads_like_calls:
        return
    scope = variable.name.rpartition(".")[0]
    for value, is_sure in through_ref(resolver, variable.place, scope, definitions[0].type, depth):
        if definitions[0].kind in _ALIASES or value.name.rpartition(".")[2] == resolver.call_member:
            yield value, is_sure


def _through_type(resolver: Resolver, value: Value, is_name: bool, is_made: bool) -> Invoked:
    """A ref does not tell a class from its instance, but an instance without the method cannot be called."""
    method = resolver.call_member and resolver.refs.member(value, resolver.call_member, ANY_COUNT)
    if method and method.kind == CALLABLE:
        yield method, is_made or not resolver.has_class_values
    elif resolver.has_class_values and is_name and _has_kind(resolver, value, "class"):
        yield value, False


def _has_kind(resolver: Resolver, value: Value, kind: str) -> bool:
    return any(it.kind == kind for it in resolver.world.definitions(value.place, value.name))
