"""Protocol Buffers: messages with their fields, enums, services, their HTTP rules, and imports.

Naming a type is recorded as a call, so that a message's callers are the fields and methods that use it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.outline import Outline
from coldstart.languages.engine.braces.source import Source, stop_at
from coldstart.languages.engine.facts import ANY_COUNT, Facts, Import, Symbol
from coldstart.languages.routes.declarations import ROUTE, ROUTES

_SCANNER = scanner.Scanner(
    scanner.LINE_COMMENT, scanner.BLOCK_COMMENT, scanner.DOUBLE_QUOTED, scanner.SINGLE_QUOTED
)
_STATEMENT = re.compile(
    r"""\s*(?:package\s+(?P<package>[\w.]+)
      |import\s+(?:(?P<public>public)\s+|weak\s+)?(?P<file>"+)
      |(?P<keyword>message|enum|service|oneof|extend)\s+(?P<block>[\w.]+)\s*\{
      |rpc\s+(?P<rpc>\w+)\s*\((?:\s*stream\s)?\s*(?P<request>[\w.]+)\s*\)
        \s*returns\s*\((?:\s*stream\s)?\s*(?P<response>[\w.]+)
      |(?!option\b|syntax\b|edition\b)(?:(?:repeated|optional|required)\s+)?
        (?:map\s*<\s*\w+\s*,\s*(?P<value>[\w.]+)\s*>\s*|(?P<type>[\w.]+)\s+)?(?P<field>\w+)\s*=\s*-?\d
      |)""",
    re.VERBOSE,
)
_KINDS = {"message": "struct", "enum": "enum", "service": "interface"}
_SCALARS = re.compile(r"double|float|bool|string|bytes|[su]?(?:int|fixed)(?:32|64)")
_RULE = re.compile(r'\b(get|put|post|delete|patch)\s*[:=]\s*("+)')
_BOUND_FIELD = re.compile(r"\{[\w.]+=([^{}]*)\}")  # `{name=shelves/*}`
_END = stop_at(r";|\{")


def extract(path: str, text: str, language: str) -> Facts:
    source = Source(text, _SCANNER.mask(text))
    facts, outline = Facts(), Outline(source)
    bindings: list[tuple[Symbol, int, str, str]] = []
    position = 0
    while position < len(text) and (statement := _STATEMENT.match(source.code, position)):
        start = source.skip_space(position)
        if statement["block"]:
            position = statement.end()
            if statement["keyword"] in _KINDS:
                outline.add(
                    statement["block"], _KINDS[statement["keyword"]], start, source.after(position - 1)
                )
            continue
        stop = source.find(_END, start, len(text))
        position = source.after(stop) if stop in source.closers else min(stop + 1, len(text))
        written = statement["response"] or statement["value"] or statement["type"] or ""
        ref = "" if _SCALARS.fullmatch(written) else written.strip(".")
        for used in filter(None, ((statement["request"] or "").strip("."), ref)):
            facts.calls.append((used, source.line(start), ANY_COUNT))
        if statement["rpc"]:
            method = outline.add(statement["rpc"], "method", start, position, type=ref)
            bindings += [(method, *it) for it in _http_rules(source, start, position)]
        elif statement["field"]:
            outline.add(statement["field"], "field" if written else "constant", start, position, type=ref)
        elif statement["package"]:
            facts.namespaces.append(statement["package"])
        elif statement["file"]:
            kind = "export" if statement["public"] else ""
            facts.imports.append(
                Import(source.string(*statement.span("file")), "*", "", source.line(start), kind)
            )
    outline.finish(facts)
    if bindings:
        facts.config[ROUTES] = [
            (ROUTE, line, line, "=", f'"{pattern}"', verb, ["=" + method.name])
            for method, line, verb, pattern in bindings
        ]
    return facts


def _http_rules(source: Source, start: int, end: int) -> Iterator[tuple[int, str, str]]:
    """The line, method and path of each rule by which a gateway serves a method over HTTP."""
    for rule in _RULE.finditer(source.code, start, end) if "api.http" in source.code[start:end] else ():
        path = _BOUND_FIELD.sub(r"\1", source.string(*rule.span(2)))
        yield source.line(rule.start()), rule[1].upper(), path.replace("**", "{...}").replace("*", "{}")
