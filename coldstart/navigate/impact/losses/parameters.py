"""Parameters that a function has lost, and the calls that still pass them by name."""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import CALLABLE_KINDS, Symbol
from coldstart.languages.registry import family_of, language_of
from coldstart.navigate.graph.callers import CallFinder
from coldstart.navigate.graph.holders import offsets_of
from coldstart.navigate.graph.relations import Relations, Site
from coldstart.navigate.graph.unlinked_calls import calls_of_former
from coldstart.navigate.impact.file_change import FileChange, opening_of
from coldstart.navigate.impact.losses.loss import DOUBTFUL, PARAMETER, STRING, SURE, Left, Loss
from coldstart.navigate.uses.occurrence import MENTION

_BY_POSITION_ONLY = ("java", "go", "rust", "c", "cpp", "shell")
_LONGEST_CALL = 60  # lines
_TO_BRACKET = re.compile(r"[^()\n]*\(")
_BRACKET = re.compile(rf"{STRING.pattern}|(?:#|//) .*|[(\[{{]|[)\]}}]")


def lost_parameters(relations: Relations, finder: CallFinder, file: FileChange) -> list[Loss]:
    if language_of(file.path) in _BY_POSITION_ONLY or not relations.is_indexed(file.path):
        return []
    losses = []
    for old, new in file.edited:
        if old.kind not in CALLABLE_KINDS:
            continue
        before = _parameters(old, file.old_lines)
        after = " ".join(_parameters(it, file.new_lines) for it in relations.named(file.path, new.name))
        names = set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", before)) - set(re.findall(r"\w+", after))
        if not names:
            continue
        callers = finder.callers(file.path, new)
        sites = dict.fromkeys(callers.possible + calls_of_former(relations, file.path, old), DOUBTFUL)
        takes_any = "**" in after or "..." in after
        sites |= dict.fromkeys(callers.resolved, DOUBTFUL if takes_any else SURE)
        called = [new.short_name, *new.name.split(".")[-2:-1]]  # a constructor is called by its type's name
        is_script = family_of(language_of(file.path)) == "javascript"
        for name in sorted(names):
            if is_script and not re.search(rf"[{{,]\s*{name}\b[^{{]*\}}", before):
                continue  # only the keys of an object that is taken apart are passed by name
            left = [
                Left(site[0], line, level, MENTION)
                for site, level in sorted(sites.items())
                for line in _passing(relations, site, called, name, is_script)
            ]
            losses.append(Loss(name, name, file.path, old.start, f"{PARAMETER} from {new.name}", left))
    return losses


def _parameters(symbol: Symbol, lines: list[str]) -> str:
    own, name = opening_of(symbol, lines), symbol.short_name
    starts = (at for at in offsets_of(own, name) if own[at - 1 : at] not in ("@", "."))
    found = next(filter(None, (_TO_BRACKET.match(own, at + len(name)) for at in starts)), None)
    return _arguments(own, found.end(), deepest=9) if found else ""


def _passing(relations: Relations, site: Site, called: list[str], name: str, is_script: bool) -> list[int]:
    """The lines of a call that name the parameter."""
    path, line = site
    text = "\n".join(relations.source(path)[line : line + _LONGEST_CALL])
    first = text.partition("\n")[0]
    named = re.compile(rf"(?:^|[,{{\s]){name}\s*(?:=(?![=>])|:(?!:){'|[,}]' if is_script else ''})")
    for word in called:
        for at in offsets_of(first, word) if name in text else ():
            rest = text[at + len(word) :]
            opened = re.match(r"(?:\.new)?\s*(?:<[^()]*>)?\(", rest)
            if opened:
                own = _arguments(rest, opened.end(), deepest=1 + is_script)
            else:  # Ruby needs no brackets, and JSX has attributes
                own = rest.partition(">" if first[:at].endswith("<") else "\n")[0]
            if found := named.search(own):
                return [line + own.count("\n", 0, found.start() + 1)]
    return []


def _arguments(text: str, start: int, deepest: int) -> str:
    """From after a bracket to its end, with strings and what is nested deeper left out, but for its newlines."""
    pieces, depth, at = [], 1, start
    for token in _BRACKET.finditer(text, start):
        between = text[at : token.start()]
        pieces.append(between if depth <= deepest else "\n" * between.count("\n"))
        at = token.end()
        depth += token[0] in ("(", "[", "{")
        if len(token[0]) == 1 and depth <= deepest:
            pieces.append(token[0])
        depth -= token[0] in (")", "]", "}")
        if not depth:
            break
    return "".join(pieces)
