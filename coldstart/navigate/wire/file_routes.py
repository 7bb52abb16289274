"""The routes that a file declares by its path."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from coldstart.languages.engine.facts import Symbol
from coldstart.languages.routes.declarations import VERBS
from coldstart.navigate.graph.relations import Relations

PAGE = "PAGE"  # in place of a method
_SCRIPT = r"\.[cm]?[jt]sx?"
# Its name and its package -> patterns for a path in its project, each with the route's method. The
# route is the group "path". Where the method is "exports", each exported function named as one is a route.
_FRAMEWORKS = {
    ("next", "next"): (
        (rf"(?:src/)?app/(?P<path>.*/)?route{_SCRIPT}", "exports"),
        (rf"(?:src/)?app/(?P<path>.*/)?page{_SCRIPT}", PAGE),
        (rf"(?:src/)?pages/(?P<path>api/.*){_SCRIPT}", ""),
        (rf"(?:src/)?pages/(?!_)(?P<path>.*){_SCRIPT}", PAGE),
    ),
    ("nuxt", "nuxt"): (
        (
            rf"server/(?:routes/|(?=api/))(?P<path>.*?)(?:\.(?P<method>{'|'.join(VERBS).lower()}))?{_SCRIPT}",
            "",
        ),
        (r"(?:app/|src/)?pages/(?P<path>.*)\.vue", PAGE),
    ),
    ("svelte", "@sveltejs/kit"): (
        (rf"src/routes/(?P<path>.*/)?\+server{_SCRIPT}", "exports"),
        (r"src/routes/(?P<path>.*/)?\+page(?:@\w*)?\.svelte", PAGE),
    ),
}
_ENDINGS = ("js", "mjs", "cjs", "ts", "mts")
_PARAMETER = re.compile(r"\[(\[)?(\.\.\.)?(\w*)(?:=\w+)?\]\]?|(?<![^/])_(\w+)(?![^/])")


def file_routes(
    relations: Relations, paths: Iterable[str], symbols: Callable[[str], list[Symbol]]
) -> Iterator[tuple[str, str, str, Symbol | None]]:
    """(file, method, path, handler)."""
    projects = [(it, rules) for names, rules in _FRAMEWORKS.items() for it in _projects(relations, *names)]
    for file in sorted(paths) if projects else ():
        for folder, rules in projects:
            for pattern, method in rules if file.startswith(folder) and not _is_a_test(file) else ():
                if found := re.fullmatch(pattern, file[len(folder) :]):
                    yield from _routes(file, found, method, symbols(file))
                    break


def _projects(relations: Relations, name: str, package: str) -> list[str]:
    """The folders that have its configuration file, which is optional, or that depend on it."""
    marks = [path for ending in _ENDINGS for path in relations.called(f"{name}.config.{ending}")]
    manifests = set(relations.called("package.json"))
    for path in manifests.intersection(relations.mentioning(package.rpartition("/")[2])) if manifests else ():
        marks += [path] if re.search(rf'"{package}"\s*:', relations.texts[path]) else []
    return sorted({path[: path.rfind("/") + 1] for path in marks})


def _routes(
    file: str, found: re.Match[str], method: str, symbols: list[Symbol]
) -> Iterator[tuple[str, str, str, Symbol | None]]:
    names = [it for it in (found["path"] or "").split("/") if not it.startswith(("(", "@"))]
    path = "/" + _PARAMETER.sub(
        _parameter, "/".join(names[:-1] if names[-1:] in (["index"], [""]) else names)
    )
    if method == "exports":
        yield from ((file, it.name, path, it) for it in symbols if it.name in VERBS)
    else:
        handler = next(
            (it for it in symbols if it.name in ("default", "handler") or it.kind == "component"), None
        )
        yield file, (found.groupdict().get("method") or method).upper(), path, handler


def _parameter(found: re.Match[str]) -> str:
    return f"{{{found[3] or found[4] or ''}{'...' if found[2] else '?' if found[1] else ''}}}"


def _is_a_test(file: str) -> bool:
    return ".test." in file or ".spec." in file or "/__tests__/" in file
