"""``gs`` on a folder: its parts, where to start reading, and what the rest leans on."""

from __future__ import annotations

import posixpath
from collections import Counter

from coldstart.index.store import keys, roles
from coldstart.index.store.snapshot import LINKS
from coldstart.languages.registry import language_of
from coldstart.navigate.graph.relations import Relations
from coldstart.notebook.read.opening import open_notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ENOUGH_PARTS = 14
_DOMINANT_SHARE = 0.25  # a part with more of the code than this is shown as its own parts
_CENTRAL_FILES, _ENTRY_POINTS, _NOTES = 30, 30, 20
_ENTRY_NAMES = frozenset(
    {
        "main",
        "__main__",
        "manage",
        "cli",
        "app",
        "application",
        "server",
        "program",
        "wsgi",
        "asgi",
        "urls",
        "routes",
    }
)
_FACADE_NAMES = frozenset({"index", "lib", "__init__", "mod"})
_WRITTEN = (roles.CODE, roles.MARKUP)


def survey(relations: Relations, folder: str) -> dict[str, Any]:
    """The map, which is also its JSON. Every list has the most important first."""
    catalog, prefix = relations.snapshot.catalog, folder + "/" if folder else ""
    paths = sorted(
        p for p in map(relations.paths.__getitem__, relations.snapshot.files()) if p.startswith(prefix)
    )
    lines = {path: catalog.lines[relations.ids[path]] for path in paths}
    weights = {path: lines[path] + 1 if relations.role(path) in _WRITTEN else 0 for path in paths}
    parts = _divide(paths, prefix, weights)
    users = _users(relations)
    uses = _uses_between(parts, users)
    central = [path for path in paths if weights[path] and users.get(path)]
    central = sorted(central, key=lambda path: -len(users[path]))[:_CENTRAL_FILES]
    return {
        "path": folder or ".",
        "folder": True,
        "files": len(paths),
        "lines": sum(lines.values()),
        "languages": _languages(paths),
        "parts": [
            {
                "path": name,
                "files": len(members),
                "lines": sum(map(lines.__getitem__, members)),
                "tests": sum(map(relations.is_test, members)),
                "languages": _languages(members),
                "uses": [{"path": other, "links": count} for other, count in _by_count(uses[name])],
            }
            for name, members in sorted(
                parts.items(), key=lambda p: (-sum(map(weights.__getitem__, p[1])), -len(p[1]))
            )
        ],
        "entryPoints": _entry_points(relations, paths, prefix),
        "centralFiles": [{"path": path, "importers": len(users[path])} for path in central],
        "centralSymbols": _central_symbols(relations, central),
        "notes": _notes(relations, sorted(paths, key=lambda path: -len(users.get(path, ())))),
    }


def _divide(paths: list[str], prefix: str, weights: dict[str, int]) -> dict[str, list[str]]:
    """Name -> files. A name is a folder and ``/``, one file, or ``folder/*`` for the files directly in it."""
    parts = _children(paths, prefix)
    total = sum(weights.values())
    while True:
        heavy = {name: sum(map(weights.__getitem__, members)) for name, members in parts.items()}
        candidates = [n for n in parts if n.endswith("/") and heavy[n] > _DOMINANT_SHARE * total]
        inner = {name: _children(parts[name], name) for name in candidates}
        candidates = [name for name in candidates if any(child.endswith("/") for child in inner[name])]
        significant = sum(weight > total / 100 for weight in heavy.values())
        if not candidates or significant >= _ENOUGH_PARTS:
            break
        largest = max(candidates, key=heavy.__getitem__)
        del parts[largest]
        parts.update(inner[largest])
    loose = prefix + "*"
    if len(parts) <= 3 and loose in parts:  # a folder of mostly files: they are its parts
        parts.update({path: [path] for path in parts.pop(loose)})
    return dict(sorted(parts.items()))


def _children(paths: list[str], prefix: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        name, slash, _ = path[len(prefix) :].partition("/")
        found.setdefault(prefix + (name + "/" if slash else "*"), []).append(path)
    return found


def _users(relations: Relations) -> dict[str, list[str]]:
    """File -> those that link to it, tests aside."""
    paths, file_roles = relations.paths, relations.snapshot.catalog.roles
    return {
        paths[int(key[1:])]: [paths[file] for file, _ in rows if file_roles[file] != roles.TEST]
        for key, rows in relations.snapshot.postings_from(keys.IMPORTERS, LINKS).items()
    }


def _uses_between(parts: dict[str, list[str]], users: dict[str, list[str]]) -> dict[str, Counter[str]]:
    part_of = {path: name for name, members in parts.items() for path in members}
    uses: dict[str, Counter[str]] = {name: Counter() for name in parts}
    for target, sources in users.items():
        used = part_of.get(target) or target[: target.rfind("/") + 1] or target
        for source in sources:
            if part_of.get(source, used) != used:
                uses[part_of[source]][used] += 1
    return uses


def _by_count(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))


def _languages(paths: list[str]) -> dict[str, int]:
    """Language -> files."""
    return dict(_by_count(Counter(map(language_of, paths))))


def _entry_points(relations: Relations, paths: list[str], prefix: str) -> list[dict[str, str]]:
    declared = {
        posixpath.normpath(manifest.removesuffix("package.json") + entry)
        for manifest in relations.called("package.json")
        for entry in relations.facts(manifest).config.get("entries", ())
        if not entry.endswith(".d.ts")
    }
    with_main = set(relations.defining("main"))
    found: list[tuple[float, int, str, str]] = []
    for path in paths:
        if relations.role(path) != roles.CODE:
            continue
        *folders, name = path[len(prefix) :].split("/")
        stem = name.partition(".")[0].lower()
        depth = len([folder for folder in folders if folder not in ("src", "cmd", "lib", "packages")])
        is_parsed = language_of(path) != "text"
        if path in declared:
            found.append((depth - 1, 0, path, "in package.json"))
        elif stem in _ENTRY_NAMES and is_parsed and depth < 3:
            found.append((depth, 0, path, "defines main" if path in with_main else "by its name"))
        elif path in with_main and name != "build.rs":
            found.append((depth + 1, 1, path, "defines main"))
        elif stem in _FACADE_NAMES and depth < 3 and relations.imports(path):
            found.append((depth + 0.5, 2, path, "the package's front"))
        elif folders in (["bin"], ["exe"]):
            found.append((2.5, 3, path, "a command"))
    return [{"path": path, "reason": reason} for *_, path, reason in sorted(found)[:_ENTRY_POINTS]]


def _central_symbols(relations: Relations, central: list[str]) -> list[dict[str, Any]]:
    found = []
    for path in central:
        calling = [
            calls for caller, calls in relations.calls_to(path).items() if not relations.is_test(caller)
        ]
        counts = Counter(name for calls in calling for name in calls)
        found += [(-count, path, name) for name, count in _by_count(counts)[:2] if count > 1]
    return [{"path": path, "name": name, "callingFiles": -count} for count, path, name in sorted(found)]


def _notes(relations: Relations, paths: list[str]) -> list[dict[str, str]]:
    notebook = open_notebook(relations.snapshot.root)
    if notebook is None:
        return []
    noted = notebook.noted_paths()
    found: dict[str, dict[str, str]] = {}
    for path in [path for path in paths if path in noted][:_NOTES]:
        claim = notebook.summary_for(path)
        if claim and claim.id not in found:
            text = claim.text if claim.type == "file" else f"{claim.title}: {claim.text}"
            found[claim.id] = {"id": claim.id, "path": path, "text": text, "freshness": claim.label}
    return list(found.values())
