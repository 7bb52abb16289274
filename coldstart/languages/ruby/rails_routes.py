"""The controller actions that a Rails routes file names.

kind        value
route       ``admin/users#show``
resources   the same, for each action that `resources` or `resource` implies
"""

from __future__ import annotations

import re

from coldstart.languages.engine.inflection import plural
from coldstart.languages.ruby.source import Arguments, Source, literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Hint
    from coldstart.languages.ruby.blocks import Block

MAX_DEPTH = 20  # of nested scopes

_STATEMENT = re.compile(
    r"\n[ \t]*(resources?|namespace|scope|controller|with_options|root|match|get|post|put|patch|delete)(?=[ (])"
)
_REST_ACTIONS = ("index", "show", "new", "create", "edit", "update", "destroy")


def read_routes(source: Source, blocks: list[Block]) -> list[Hint]:
    block_ends = {source.line_at(block.start): block.end for block in blocks if block.keyword == "do"}
    hints: list[Hint] = []
    scopes = [(len(source.code) + 1, "", "")]  # (end, module, controller)
    position = 0
    while found := _STATEMENT.search(source.code, position):
        while scopes[-1][0] <= found.end():
            scopes.pop()
        _, module, controller = scopes[-1]
        verb, line, arguments = found[1], source.line_at(found.end()), source.arguments(found.end())
        position = arguments.end
        module = _within(
            module, arguments.option("module") or (arguments.first() if verb == "namespace" else "")
        )
        named = arguments.option("controller") or (arguments.first() if verb == "controller" else "")
        if verb.startswith("resource"):
            for name in arguments.names():
                controller = _within(module, named or (name if verb == "resources" else plural(name)))
                hints += [(verb, f"{controller}#{action}", line) for action in _rest_actions(verb, arguments)]
        else:
            controller = _within(module, named) if named else controller
            if verb not in ("namespace", "scope", "controller", "with_options"):
                target = _target(verb, arguments, module, controller)
                hints += [("route", target, line)] if target else []
        end = block_ends.get(source.line_at(arguments.end))
        if end and len(scopes) < MAX_DEPTH:
            scopes.append((end, module, "" if verb == "namespace" else controller))
    return hints


def _within(module: str, name: str) -> str:
    return name[1:] if name.startswith("/") else "/".join(filter(None, (module, name)))


def _rest_actions(verb: str, arguments: Arguments) -> list[str]:
    wanted = arguments.listed("only") if "only" in arguments.options else _REST_ACTIONS
    unwanted = arguments.listed("except") + (["index"] if verb == "resource" else [])
    return [action for action in wanted if action not in unwanted]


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
