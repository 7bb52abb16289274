"""What Rails reads between the lines of Ruby code: associations, callbacks, helpers and templates.

kind                        value
has_many and the like       ``name Class``, or ``name Class through source`` where the class is a guess
helper                      the helper's name
partial, template, layout   as written
render                      a template or a partial, depending on who renders it
record                      the variable in ``render @tiles``
"""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import ANY_COUNT, Facts
from coldstart.languages.engine.inflection import camelize, singular
from coldstart.languages.ruby.source import Arguments, Source, literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.ruby.blocks import Block

ASSOCIATIONS = frozenset({"belongs_to", "has_one", "has_many", "has_and_belongs_to_many"})
_EVENTS = (
    "action", "filter", "validation", "save", "create", "update", "destroy", "commit", "rollback", "initialize",
    "find", "touch", "perform", "create_commit", "update_commit", "destroy_commit", "save_commit",
)  # fmt: skip
# Their symbols name methods that the framework will call.
_CALLBACKS = frozenset(
    [f"{when}_{event}" for when in ("before", "after", "around") for event in _EVENTS]
    + ["validate", "prepend_before_action", "helper_method"]
)
_CONDITIONAL = frozenset({"validates", "validates_presence_of", "validates_length_of", "rescue_from"})
MACROS = ASSOCIATIONS | _CALLBACKS | _CONDITIONAL | {"helper", "layout"}

_CLASS_NAME = re.compile(r"(?:::)?[A-Z][\w:]*")
_RENDER = re.compile(r"render(?<![\w:@]render)(?:_to_string)?(?=[ (])|partial!")
# Partials are also named in tables of tabs, in Turbo streams and the like.
_PARTIAL = re.compile(r'partial(?<!\wpartial)(?::| *=>) *("[ ]*")(?! *[+.%])')
_RECORD = re.compile(r"@?(?:[a-z_]+\.)*([a-z_]+)")
_TEMPLATE_OPTIONS = {"template": "template", "action": "render", "layout": "layout"}


def add_hints(path: str, source: Source, blocks: list[Block], facts: Facts) -> None:
    if path.endswith("routes.rb") or "config/routes/" in path:
        from coldstart.languages.ruby.rails_routes import add_routes

        add_routes(source, blocks, facts)
    elif "render" in source.code or "partial" in source.code:
        read_renders(source, facts)


def read_renders(source: Source, facts: Facts) -> None:
    for found in _PARTIAL.finditer(source.code):
        name = literal(source.text[found.start(1) : found.end(1)])
        facts.hints += [("partial", name, source.line_at(found.start()))] if name else []
    done = 0
    for found in _RENDER.finditer(source.code):
        if found.start() < done:
            continue
        arguments, line = source.arguments(found.end()), source.line_at(found.start())
        done = arguments.end
        named = [(kind, arguments.option(key)) for key, kind in _TEMPLATE_OPTIONS.items()]
        if source.code[found.start() - 1] != "." or found.group() == "partial!":
            named.append(("render", arguments.first()))
            record = _RECORD.fullmatch("".join(arguments.positional[:1]))
            named.append(("record", record[1] if record else ""))
        facts.hints += [(kind, name, line) for kind, name in named if name]


def read_macro(macro: str, arguments: Arguments, line: int, facts: Facts) -> None:
    if macro in ASSOCIATIONS:
        model = held_by(macro, arguments).removesuffix(".all")
        words = [arguments.first(), model]
        if arguments.option("through") and not arguments.options.keys() & {"class_name", "source_type"}:
            words += arguments.option("through"), arguments.option("source") or arguments.first()
        if model:
            facts.hints.append((macro, " ".join(words), line))
    elif macro in ("helper", "layout"):
        is_method = macro == "layout" and "".join(arguments.positional).startswith(":")
        facts.hints += [(macro, name, line) for name in arguments.names() if not is_method]
    else:
        methods = arguments.names() if macro in _CALLBACKS else []
        methods += arguments.listed("if") + arguments.listed("unless") + arguments.listed("with")
        facts.calls += [
            (f"@.{name}", line, ANY_COUNT) for name in methods if name.rstrip("?!").isidentifier()
        ]


def held_by(macro: str, arguments: Arguments) -> str:
    """The ref of what an association holds; "" when only the running program knows."""
    many = macro.endswith("many")
    key = next((key for key in ("class_name", "source_type", "source") if key in arguments.options), "")
    name = arguments.option(key) if key else arguments.first()
    if not name or "polymorphic" in arguments.options:
        return ""
    if key in ("", "source"):
        name = camelize(singular(name) if many else name)
    return name + (".all" if many else "") if _CLASS_NAME.fullmatch(name) else ""
