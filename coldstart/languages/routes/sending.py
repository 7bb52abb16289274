"""What the code around a path does with it: sends it, with some method, or keeps it under a name."""

from __future__ import annotations

import re

from coldstart.languages.routes.declarations import VERBS
from coldstart.languages.routes.expressions import BINDS
from coldstart.text.terms import parts

VISIT = "VISIT"  # in place of GET, where a browser goes there

_BOUND = re.compile(rf"(?<![\w$-])([\w$-]+){BINDS}(?:await |new )?[\"']?\Z")
_ATTRIBUTE = re.compile(r"""(?:\b(?:href|to|src|routerLink\]?)|(action)|hx-(\w+))=["{]?\Z""")
# A call without parentheses.
_COMMAND = re.compile(r"(?:^\s*|\w\s*= |[{;] )(?!return )(\w+) \Z", re.MULTILINE)
_CALLEE = re.compile(r"([\w$]+)!?(?:<[^()]*>)?\Z")
_FETCHERS = re.compile(
    r"(?i)fetch|request|^(ajax|axios|ky|got|urlopen|open|uri|json|call|useSWR|EventSource|WebSocket)$"
)
_VISITORS = re.compile(r"(?i)(visit|goto|navigate(To|ByUrl)?|redirect\w*|push)$")
_VERB = rf"""(?:["':]|Method\.?|Method::)({"|".join(VERBS)})\b(?![/:-])"""
_NAMED_VERB, _KEYED_VERB = re.compile("(?i)" + _VERB), re.compile(r"(?i)(?:method|type)\W+(?:\w+)??" + _VERB)
_URL_KEYS = ("url", "uri", "path", "href", "endpoint")
_MOST_CALLS = 2  # around a path: the inner one may only format it


def name_before(before: str) -> str:
    """The variable or key that is given what follows, or ""."""
    bound = _BOUND.search(before[-400:])
    return bound[1] if bound else ""


def method_between(before: str, after: str) -> str | None:
    """That with which the path between these is sent: "" if it is not known, and None if it is not sent."""
    if attribute := _ATTRIBUTE.search(before[-40:]):
        named = _KEYED_VERB.search(before.rpartition("<")[2] + after.partition(">")[0])
        return (named[1].upper() if named else "") if attribute[1] else (attribute[2] or VISIT).upper()
    if name_before(before).lower() not in ("", *_URL_KEYS):
        return None
    command, later = _COMMAND.search(before[-40:]), _to_closer(after)
    for name, earlier in [(command[1], "")] if command else _calls_around(before):
        words = [word.upper() for word in parts(name)]
        if verbs := [word for word in words if word in (VERBS if len(words) == 1 else VERBS[:5])]:
            return verbs[0]
        if _VISITORS.match(name):
            return VISIT
        if _FETCHERS.search(name):
            named = _NAMED_VERB.search(earlier) or _KEYED_VERB.search(later)
            has_options = earlier.strip("( \n") or re.search(r"method|\.\.\.|^\s*, *\w", later)
            return named[1].upper() if named else "GET" if "FETCH" in words and not has_options else ""
    return None


def _calls_around(before: str) -> list[tuple[str, str]]:
    """The name of each open call of this statement, the innermost first, and its arguments so far."""
    depth = 0
    calls: list[tuple[str, str]] = []
    for mark in reversed([*re.finditer(r"[();]|(?<==> |.\) )\{", before)]):
        at, depth = mark.start(), depth + (mark[0] == ")") - (mark[0] == "(")
        if mark[0] == ";" or (mark[0] == "{" and not depth) or len(calls) == _MOST_CALLS:
            break
        if depth < 0 and (callee := _CALLEE.search(before[max(at - 120, 0) : at])):
            calls.append((callee[1], before[at:]))
        depth = max(depth, 0)
    return calls


def _to_closer(after: str) -> str:
    depth = 0
    for mark in re.finditer("[()]", after):
        depth += 1 if mark[0] == "(" else -1
        if depth < 0:
            return after[: mark.start()]
    return after
