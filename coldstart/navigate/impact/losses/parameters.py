"""The calls that no longer fit: they pass by name a parameter that is gone, or too few or too many arguments."""

from __future__ import annotations

import re
from itertools import product

from coldstart.languages.engine.facts import ANY_COUNT, CALLABLE_KINDS, Symbol
from coldstart.languages.engine.passed_names import NOT_CALLED
from coldstart.languages.registry import LANGUAGES, family_of, language_of
from coldstart.navigate.graph.callers import CallFinder
from coldstart.navigate.graph.holders import numbers_of, offsets_of
from coldstart.navigate.graph.relations import Relations, Site
from coldstart.navigate.graph.unlinked_calls import calls_of_former, misfitting_calls
from coldstart.navigate.impact.file_change import FileChange, opening_of
from coldstart.navigate.impact.losses.loss import (
    ARITY,
    DOUBTFUL,
    PARAMETER,
    STRING,
    SURE,
    Left,
    Loss,
    is_telling,
)
from coldstart.navigate.uses.occurrence import MENTION
from coldstart.text.terms import parts

_BY_POSITION_ONLY = ("java", "go", "rust", "c", "cpp", "shell")
_LONGEST_CALL = 60  # lines
_WORD = re.compile(r"\w+")
_PROP = re.compile(
    r"""(?:[{,;\[]|^)\s*["']?([a-z]\w*)(?:\??:|["']\s*[,\]])|\bexport let (\w+)""", re.MULTILINE
)
_EMITTED = re.compile(r"""\bemit\(["']([\w-]+)["']""")
_VALUE = re.compile(r'"[^"]*"|\{(?:[^{}]|\{[^{}]*\})*\}')
_TO_BRACKET = re.compile(r"[^()\n]*\(")
_BRACKET = re.compile(rf"{STRING.pattern}|(?:#|//) .*|[(\[{{]|[)\]}}]")


def lost_parameters(
    relations: Relations, finder: CallFinder, file: FileChange, old_texts: dict[str, str]
) -> list[Loss]:
    """``old_texts`` are those of the change's files, by today's paths."""
    losses = []
    for old, new in file.edited if relations.is_indexed(file.path) else ():
        names = _lost_names(relations, file, old, new)
        is_narrower = old.kind in CALLABLE_KINDS and not (new.accepts(old.min_args) and _takes_most(new, old))
        if not (names or is_narrower):
            continue
        callers = finder.callers(file.path, new)
        sites = dict.fromkeys(callers.possible + calls_of_former(relations, file.path, old), DOUBTFUL)
        sites |= dict.fromkeys(callers.resolved, SURE)
        called = [new.short_name, *new.name.split(".")[-2:-1]]  # a constructor is called by its type's name
        is_script = family_of(language_of(file.path)) == "javascript"
        for name, least in sorted(names.items()):
            left = [
                Left(site[0], line, max(level, least), MENTION)
                for site, level in sorted(sites.items())
                for line in _passing(relations, site, called, name, is_script)
            ]
            losses.append(Loss(name, name, file.path, old.start, f"{PARAMETER} from {new.name}", left))
        if is_narrower:
            sites |= dict.fromkeys(_unlinked_misfits(relations, file.path, new), SURE)
            listed = {it[:2] for loss in losses[len(losses) - len(names) :] for it in loss.left}
            unlisted = {site: sites[site] for site in sorted(sites) if site not in listed}
            left = _miscounted(relations, file, (old, new), unlisted, old_texts)
            losses.append(Loss(new.name, new.short_name, file.path, old.start, ARITY, left))
    return losses


def _takes_most(new: Symbol, old: Symbol) -> bool:
    return new.max_args == ANY_COUNT or ANY_COUNT != old.max_args <= new.max_args


def _unlinked_misfits(relations: Relations, path: str, method: Symbol) -> set[Site]:
    """Where there are overloads, a call that fits none is not linked. Only a base could still take it."""
    owners = relations.named(path, method.name.rpartition(".")[0])
    if owners and LANGUAGES[language_of(path)].has_overloads and not any(it.bases for it in owners):
        return misfitting_calls(relations, path, relations.named(path, method.name))
    return set()


def _lost_names(relations: Relations, file: FileChange, old: Symbol, new: Symbol) -> dict[str, int]:
    """Those that a call can pass by name, each with how sure it is at best that such a call is broken."""
    if old.kind == "component":  # its props and events; what is none may still fall through to an element
        props = {it[1] or it[2] for it in _PROP.finditer(file.old_text)} - set(_WORD.findall(file.new_text))
        props |= {name for name in _EMITTED.findall(file.old_text) if not numbers_of(file.new_text, name)}
        return {name: SURE if is_telling(name) else DOUBTFUL for name in props}
    if old.kind not in CALLABLE_KINDS or language_of(file.path) in _BY_POSITION_ONLY:
        return {}
    before = _parameters(old, file.old_lines)
    after = " ".join(_parameters(it, file.new_lines) for it in relations.named(file.path, new.name))
    names = set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", before)) - set(_WORD.findall(after))
    if family_of(language_of(file.path)) == "javascript":  # only the keys of an object that is taken apart
        names = {name for name in names if re.search(rf"[{{,]\s*{name}\b[^{{]*\}}", before)}
    return dict.fromkeys(names, DOUBTFUL if "**" in after or "..." in after else SURE)


def _miscounted(
    relations: Relations,
    file: FileChange,
    versions: tuple[Symbol, Symbol],
    sites: dict[Site, int],
    old_texts: dict[str, str],
) -> list[Left]:
    """The calls that fitted, have not been edited, and fit no longer."""
    old, new = versions
    overloads, language = relations.named(file.path, new.name), LANGUAGES[language_of(file.path)]
    is_constructor = new.kind == "constructor" or new.short_name in language.constructors
    called = new.name.split(".")[-2:] if is_constructor else [new.short_name]
    is_its_own = is_telling(called[0]) and relations.defining(called[0]) == [file.path]
    # A new decorator may supply arguments, and so may a declaration's defaults in C++.
    added = {line.strip() for line in opening_of(new, file.new_lines).split("\n")} - file.bare_old_lines
    is_lenient = language.name in ("cpp", "javascript") or any(line.startswith("@") for line in added)
    written: dict[Site, list[int]] = {}  # the numbers of arguments
    for path, name in product({path for path, _ in sites}, called):
        for _, line, count in relations.written_calls(path, name):
            written.setdefault((path, line), []).extend([count] if count != NOT_CALLED else [])
    left = []
    for (path, line), level in sites.items():
        counts = written.get((path, line), [])
        misfits = [n for n in counts if old.accepts(n) and not any(it.accepts(n) for it in overloads)]
        is_meant = level == SURE or is_its_own
        if (
            misfits
            and is_meant
            and (path not in old_texts or _call_at(relations, path, line) in old_texts[path])
        ):
            left.append(Left(path, line, DOUBTFUL if is_lenient or misfits != counts else level, MENTION))
    return left


def _call_at(relations: Relations, path: str, line: int) -> str:
    """The lines from this one to where its brackets close."""
    lines, depth = [], 0
    for text in relations.source(path)[line : line + _LONGEST_CALL]:
        lines.append(text)
        depth += text.count("(") - text.count(")")
        if depth <= 0:
            break
    return "\n".join(lines)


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
    attribute = re.compile(rf"[\s:@](?:{name}|{'-'.join(parts(name))})(?=[\s=/.]|\Z)")
    for word in [*called, "-".join(parts(called[0]))]:
        for at in offsets_of(first, word):
            rest, is_tag = text[at + len(word) :], first[:at].endswith("<")
            opened = re.match(r"(?:\.new)?\s*(?:<[^()]*>)?\(", rest)
            if opened:
                own = _arguments(rest, opened.end(), deepest=1 + is_script)
            elif is_tag:  # its attributes, without their values
                own = _VALUE.sub(lambda value: "\n" * value[0].count("\n"), rest).partition(">")[0]
            else:  # Ruby needs no brackets
                own = rest.partition("\n")[0]
            if found := (attribute if is_tag else named).search(own):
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
