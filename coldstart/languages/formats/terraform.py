"""Terraform and other HCL: top-level blocks, named as references spell them, and those references.

`resource "aws_vpc" "main"` is `aws_vpc.main`, `variable "region"` is `var.region`, and a local is
`local.name`. A reference is recorded as a call, so that a block's callers are the lines that use it.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.blanking import QUOTE
from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.source import Source, stop_at
from coldstart.languages.engine.facts import ANY_COUNT, Facts, Import, Symbol

_SCANNER = scanner.Scanner(
    scanner.comment(r"\#.*"),
    scanner.LINE_COMMENT,
    scanner.BLOCK_COMMENT,
    scanner.interpolated('"', r'"|(?=\n)', r"[$%]\{", r"\\[\s\S]|\$\$\{|%%\{"),
    scanner.Rule(r"<<-?(?P<tag>\w+)\n", lambda scan, match: _skip_heredoc(scan, match)),
)
_ENTRY = re.compile(r'\s*([\w-]+)((?:[ \t]*(?:"+(?!")|(?<=[ \t])[\w-]+)){0,4})[ \t]*([{=])')
_LABEL = re.compile(r'"+|[\w-]+')
_REFERENCE = re.compile(r"(?<![\w.-])(?:data\.[\w-]+|var|local|module|[a-z\d]+_\w+)\.[A-Za-z_][\w-]*")
_LINE_END = stop_at(r"\n(?![^\S\n]*\")")
_PREFIXES = {"resource": [], "variable": ["var"]}


def extract(path: str, text: str, language: str) -> Facts:
    source = Source(text, _SCANNER.mask(text))
    facts = Facts()
    for entry, end in _entries(source, 0, len(text)):
        if entry[3] == "{":
            _add_block(facts, source, entry, end)
        else:
            facts.symbols.append(_symbol(source, entry[1], "key", entry, end))
    for reference in _REFERENCE.finditer(source.code):
        facts.calls.append((reference[0], source.line(reference.start()), ANY_COUNT))
    return facts


def _skip_heredoc(scan: scanner.Scan, match: re.Match[str]) -> None:
    stops = re.compile(rf"\$\$\{{|(\$\{{)|(\n[ \t]*{match['tag']}\b)")
    position = match.end() - 1
    while (stop := stops.search(scan.text, position)) and not stop[2]:
        if stop[1]:
            scan.hole(stop.end(), "}")
        position = max(stop.end(), scan.position)
    scan.hide(stop.end() if stop else len(scan.text), QUOTE)


def _entries(source: Source, position: int, limit: int) -> list[tuple[re.Match[str], int]]:
    """The blocks and attributes directly in a range, each with its end."""
    entries = []
    while (position := source.skip_space(position)) < limit:
        entry = _ENTRY.match(source.code, position, limit)
        end = source.find(_LINE_END, position, limit)
        if entry:
            entries.append((entry, source.trim(end)))
        position = end + 1
    return entries


def _symbol(source: Source, name: str, kind: str, entry: re.Match[str], end: int) -> Symbol:
    return Symbol(name, kind, source.line(entry.start(1)), source.line(end - 1))


def _add_block(facts: Facts, source: Source, block: re.Match[str], end: int) -> None:
    keyword, opener = block[1], block.start(3)
    if keyword == "locals":
        for entry, last in _entries(source, opener + 1, source.closers[opener]):
            facts.symbols.append(_symbol(source, "local." + entry[1], "variable", entry, last))
        return
    labels = [source.string(*label.span()) for label in _LABEL.finditer(source.code, *block.span(2))]
    name = ".".join(_PREFIXES.get(keyword, [keyword]) + labels) or keyword
    # Not "module", which elsewhere is a kind of type.
    kind = keyword if keyword in ("resource", "variable", "output") else "block"
    facts.symbols.append(_symbol(source, name, kind, block, end))
    if keyword == "module":
        for entry, last in _entries(source, opener + 1, source.closers[opener]):
            if entry[1] == "source":
                folder = source.string(source.skip_space(entry.end()), last)
                # An address of a remote module may hold a token.
                if folder.startswith("."):
                    facts.imports.append(Import(folder, "", "", source.line(entry.end())))
