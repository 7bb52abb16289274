"""A Rails routes file: its routes, and as hints the controller actions that it names.

kind        value
route       ``admin/users#show``
resources   the same, for each action that `resources` or `resource` implies
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from coldstart.languages.engine.inflection import camelize, plural, singular
from coldstart.languages.routes.declarations import ROUTE, ROUTES, VERBS
from coldstart.languages.ruby.source import Arguments, Source, literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Facts
    from coldstart.languages.ruby.blocks import Block

MAX_DEPTH = 20  # of nested scopes

_SCOPES = ("namespace", "scope", "controller", "with_options", "member", "collection", "shallow")
_STATEMENT = re.compile(
    rf"[\n{{;][ \t]*(resources?|root|match|get|post|put|patch|delete|{'|'.join(_SCOPES)})(?=[ (])"
)
_BRACED_BLOCK = re.compile(r"(?P<arguments>\([^()]*\))? *(?=\{(?:[^{}]|\{[^{}]*\}){0,2000}(?P<end>\}))")
# Action -> its methods, whether it is on one member, and the rest of its path.
_REST_ACTIONS = {
    "index": ("GET", False, ""), "show": ("GET", True, ""), "new": ("GET", False, "new"),
    "create": ("POST", False, ""), "edit": ("GET", True, "edit"), "update": ("PATCH PUT", True, ""),
    "destroy": ("DELETE", True, ""),
}  # fmt: skip
_OPTIONAL = re.compile(r"\([^()]*\)")


class _Scope(NamedTuple):
    end: int
    module: str = ""
    controller: str = ""
    path: str = ""
    member: str = ""
    collection: str = ""
    base: str = ""  # the path without the resources around it
    is_shallow: bool = False


def add_routes(source: Source, blocks: list[Block], facts: Facts) -> None:
    block_ends = {source.line_at(block.start): block.end for block in blocks if block.keyword == "do"}
    scopes, position, rows = [_Scope(len(source.code) + 1)], 0, []
    while found := _STATEMENT.search(source.code, position):
        while scopes[-1].end <= found.end():
            scopes.pop()
        verb, line, arguments = found[1], source.line_at(found.end()), source.arguments(found.end())
        braced = _BRACED_BLOCK.match(source.code, found.end())
        arguments = Arguments() if braced and not braced["arguments"] else arguments
        position, scope = braced.end() if braced else arguments.end, _entered(scopes[-1], verb, arguments)
        routes: list[tuple[str, str, str]] = []  # methods, path, controller#action
        if verb.startswith("resource"):
            outer = scope
            for name in arguments.names():
                scope = _resource(outer, verb, name, arguments)
                routes += _rest_routes(scope, verb, arguments)
        elif verb not in _SCOPES:
            methods = arguments.listed("via") if verb == "match" else ["get" if verb == "root" else verb]
            target = _target(verb, arguments, scope.module, scope.controller)
            routes = [(" ".join(methods).upper(), _path(scope, verb, arguments), target)]
        for methods_taken, path, target in routes:
            controller, _, action = target.partition("#")
            handlers = [f"::{camelize(controller)}Controller.{action}"] if action.isidentifier() else []
            facts.hints += (
                [(verb if verb.startswith("resource") else "route", target, line)] if target else []
            )
            facts.calls += [(handler, line, 0) for handler in handlers]
            rows += [
                (
                    ROUTE,
                    line,
                    source.line_at(position),
                    "=",
                    f'"{variant}"',
                    method,
                    ["?" + it for it in handlers],
                )
                for variant in _variants(path)
                for method in [it for it in methods_taken.split() if it in VERBS] or [""]
            ]
        end = braced.end("end") if braced else block_ends.get(source.line_at(position))
        if end and len(scopes) < MAX_DEPTH:
            scopes.append(scope._replace(end=end))
    facts.config |= {ROUTES: rows} if rows else {}


def _entered(scope: _Scope, verb: str, arguments: Arguments) -> _Scope:
    """The scope with what this statement says of module, controller and path."""
    first, is_namespace = arguments.first(), verb == "namespace"
    module = _within(scope.module, arguments.option("module") or (first if is_namespace else ""))
    named = arguments.option("controller") or (first if verb == "controller" else "")
    controller = "" if is_namespace else _within(module, named) if named else scope.controller
    place = arguments.option("on") or verb
    path = scope.member if place == "member" else scope.collection if place == "collection" else scope.path
    own = (arguments.option("path") or first) if verb in ("namespace", "scope") else ""
    is_shallow = scope.is_shallow or verb == "shallow" or arguments.options.get("shallow") == "true"
    return scope._replace(
        module=module,
        controller=controller,
        path=f"{path}/{own}",
        base=f"{scope.base}/{own}",
        is_shallow=is_shallow,
    )


def _resource(scope: _Scope, verb: str, name: str, arguments: Arguments) -> _Scope:
    is_many, key = verb == "resources", arguments.option("param") or "id"
    own = arguments.option("path") if "path" in arguments.options else name
    collection = f"{scope.path}/{own}"
    members = f"{scope.base}/{own}" if scope.is_shallow and is_many else collection
    return scope._replace(
        controller=_within(
            scope.module, arguments.option("controller") or (name if is_many else plural(name))
        ),
        path=f"{members}/:{singular(name)}_{key}" if is_many else collection,
        member=f"{members}/:{key}" if is_many else collection,
        collection=collection,
    )


def _rest_routes(scope: _Scope, verb: str, arguments: Arguments) -> Iterator[tuple[str, str, str]]:
    wanted = arguments.listed("only") if "only" in arguments.options else _REST_ACTIONS
    unwanted = arguments.listed("except") + (["index"] if verb == "resource" else [])
    for action, (methods, is_on_member, rest) in _REST_ACTIONS.items():
        if action in wanted and action not in unwanted:
            yield (
                methods,
                f"{scope.member if is_on_member else scope.collection}/{rest}",
                f"{scope.controller}#{action}",
            )


def _path(scope: _Scope, verb: str, arguments: Arguments) -> str:
    by_path = [literal(key) for key in arguments.options if key[0] in "\"'"]
    return f"{scope.path}/{'' if verb == 'root' else arguments.option('path') or arguments.first() or ''.join(by_path)}"


def _variants(path: str) -> list[str]:
    """With all of its optional parts, and with none. Any route may end in a format."""
    path = re.sub(r"\(\.:format\)", "", path).rstrip("/")
    return list(dict.fromkeys([re.sub("[()]", "", path), _OPTIONAL.sub("", _OPTIONAL.sub("", path))]))


def _within(module: str, name: str) -> str:
    return name[1:] if name.startswith("/") else "/".join(filter(None, (module, name)))


def _target(verb: str, arguments: Arguments, module: str, controller: str) -> str:
    by_path = [value for key, value in arguments.options.items() if key[0] in "\"'"]
    written = arguments.options.get("to") or "".join(by_path)
    target = literal(written) if written else arguments.first() if verb == "root" else ""
    if "#" in target:
        return _within(module, target)
    if written and not target:
        return ""  # a redirect or a Rack application
    action = target or arguments.option("action") or arguments.first().strip("/").replace("-", "_")
    if "/" in action and not controller:  # `get "photos/search"`
        controller, _, action = _within(module, action).rpartition("/")
    return f"{controller}#{action}" if controller and action.isidentifier() else ""
