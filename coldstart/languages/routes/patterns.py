"""The path of a route or a request in one spelling, and whether the two fit.

In that spelling ``{name}`` is one segment or a part of one, ``{name?}`` may be left out, and ``{name...}`` is any
number of segments. The name may be empty.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

UNKNOWN = "{...}"
FIXED, PARTLY_FIXED = 10, 5  # what a segment that fits is worth

_GROUP = re.compile(r"\((?:\?P?<(\w+)>)?((?:[^()\\]|\\.|\((?:[^()\\]|\\.|\([^()]*\))*\))*)\)(\?)?")
_PARAMETER = re.compile(
    r"\{(?P<stars>\**)(?P<braced>\w*)(?P<rule>(?:[^{}]|\{[^{}]*\})*)\}"
    r"|<(?:(?P<converter>\w+)(?:\([^()]*\))?:)?(?P<angled>\w+)(?P<dots>\.\.)?>"
    r"|(?<![\w:]):(?P<marked>[A-Za-z_]\w*)(?:\([^()]*\))?(?P<sign>[?*+]?)"
    r"|\*+(?P<starred>\w*)"
)
_HOLE = re.compile(r"\{[^{}]*\}")
_HOST = re.compile(r"(?:[a-z]+:)?//([^/]*)")
_LOCAL = re.compile(r"localhost|127\.0\.0\.1|0\.0\.0\.0|testserver|.*\{|test\b|(www\.)?example\.")


def spelled(path: str) -> str:
    """A piece of a route's path, from the spelling of any framework."""
    if path.startswith("^") or path.endswith("$") or "(?P<" in path:
        return _of_regex(path)
    return _PARAMETER.sub(_parameter, path.removesuffix("{$}"))


def _parameter(found: re.Match[str]) -> str:
    name = found["braced"] or found["angled"] or found["marked"] or found["starred"] or ""
    rule = found["rule"] or found["sign"] or ""
    is_long = found["stars"] or found["dots"] or found["starred"] is not None or found["converter"] == "path"
    is_long = is_long or rule in (":path", "...", "*", "+", ":.*", ":.+")
    return f"{{{name}{'...' if is_long else '?' if rule.endswith('?') else ''}}}"


def _of_regex(path: str) -> str:
    def group(found: re.Match[str]) -> str:
        is_long = re.search(r"(?<!\\)\.[*+]", found[2])
        return (
            f"{{{found[1] or ''}{'...' if is_long else '?' if found[3] or found[2].endswith('|') else ''}}}"
        )

    path = re.sub(r"\.[*+]", UNKNOWN, _GROUP.sub(group, path.lstrip("^").rstrip("$")).replace("...", "\0"))
    return re.sub(r"\\(.)|(?<=/)[?*]", lambda escape: escape[1] or "", path).replace("\0", "...")


def joined(*pieces: str) -> str:
    return re.sub("//+", "/", "/" + "/".join(piece for piece in pieces if piece))


def shape(path: str) -> str:
    """Without the names of its holes, or a slash at its end."""
    return _HOLE.sub("{}", path).rstrip("/")


def segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]


def requested(written: str) -> tuple[tuple[str, ...], bool] | None:
    """The segments of a request, and whether they are known to start at the root. None for another host's."""
    host = _HOST.match(written)
    if host and not _LOCAL.match(host[1]):
        return None
    path = re.split("[?#]", _HOLE.sub("{}", written[host.end() if host else 0 :]))[0]
    rest = re.sub(r"^(\{\})+", "", path)
    if ("/" not in path and not host) or " " in path or rest.startswith("."):
        return None
    found = segments(rest)
    if found and found[-1] != "{}":  # what is added at the very end is mostly a query
        found[-1] = found[-1].removesuffix("{}") if re.search(r"\w\{\}$", found[-1]) else found[-1]
    return tuple(re.sub(r"^:\w+$", "{}", segment) for segment in found), path.startswith("/") and not host


def fit(route: Sequence[str], request: Sequence[str]) -> int | None:
    """How well, the higher the better: a fixed segment is worth most, and a hole that takes several least."""
    if not route:
        return None if request else 0
    first, rest = route[0], route[1:]
    if first.startswith("{") and first.endswith(("...}", "?}")):
        most = len(request) if first.endswith("...}") else min(len(request), 1)
        if any(segment.endswith("...}") for segment in rest[1:]):
            most = min(most, 3)  # several of these would otherwise try every way to share the segments
        scores = [score for skip in range(most + 1) if (score := fit(rest, request[skip:])) is not None]
        return max(scores) - 1 if scores else None
    own = _segment_fit(first, request[0]) if request else None
    further = None if own is None else fit(rest, request[1:])
    return None if own is None or further is None else own + further


def _segment_fit(route: str, request: str) -> int | None:
    if "{" not in route:
        return FIXED if route.lower() == request.lower() else None
    pieces = _HOLE.split(route)
    if not any(pieces):
        return 2 if "{" in request else 1
    at = 0
    for piece in pieces[:-1]:
        at = request.find(piece, at) + len(piece) if piece in request[at:] else len(request) + 1
    return (
        PARTLY_FIXED
        if request.startswith(pieces[0]) and request[at:].endswith(pieces[-1]) and at < len(request)
        else None
    )
