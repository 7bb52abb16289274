"""What linking needs from tsconfig.json, package.json and composer.json. Other JSON has no facts."""

from __future__ import annotations

from coldstart.languages.engine.facts import Facts, Import
from coldstart.text import jsonc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Table = dict[str, Any]

_ENTRY_FIELDS = ("source", "types", "typings", "module", "main")  # the likeliest to name source first
_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def extract(path: str, text: str, language: str) -> Facts:
    facts = Facts()
    name = path.rpartition("/")[2]
    # A base configuration may have any name.
    is_tsconfig = "tsconfig" in path or "jsconfig" in name or '"compilerOptions"' in text
    if not is_tsconfig and name not in ("package.json", "composer.json"):
        return facts
    try:
        project = _table(jsonc.parse(text))
    except ValueError as error:
        facts.problem = f"its settings are not used: {error}"
        return facts
    read = {"package.json": _package, "composer.json": _composer}.get(name, _tsconfig)
    facts.config = {key: value for key, value in read(project).items() if value}
    for module in facts.config.get("extends", []):
        line = text.count("\n", 0, max(0, text.find(module))) + 1
        facts.imports.append(Import(module, "", "", line, "extends"))
    return facts


def _tsconfig(project: Table) -> Table:
    options = _table(project.get("compilerOptions"))
    references = project.get("references")
    return {
        "extends": _strings(project.get("extends")),
        "references": [path for entry in _list(references) for path in _strings(_table(entry).get("path"))],
        "baseUrl": "".join(_strings(options.get("baseUrl"))[:1]),
        "paths": {pattern: _strings(targets) for pattern, targets in _table(options.get("paths")).items()},
    }


def _package(project: Table) -> Table:
    exports = project.get("exports")
    if exports and not any(key.startswith(".") for key in _table(exports)):
        exports = {".": exports}
    versions = {
        name: wanted for field in _DEPENDENCY_FIELDS for name, wanted in _table(project.get(field)).items()
    }
    return {
        "name": "".join(_strings(project.get("name"))[:1]),
        "entries": [entry for field in _ENTRY_FIELDS for entry in _strings(project.get(field))],
        "subpaths": {
            pattern: _leaves(targets)
            for pattern, targets in {**_table(exports), **_table(project.get("imports"))}.items()
        },
        # name -> the folder of a `file:` or `link:` dependency, else ""
        "dependencies": {name: _linked_folder(wanted) for name, wanted in versions.items()},
        "renamed": {name: real for name, wanted in versions.items() if (real := _real_name(wanted))},
    }


def _linked_folder(version: object) -> str:
    protocol, _, folder = str(version).partition(":")
    is_path = protocol in ("file", "link", "portal") or (protocol == "workspace" and folder[:1] == ".")
    return folder if is_path else ""


def _real_name(version: object) -> str:
    """That of the package which ``workspace:@shop/money@*`` or ``npm:money@2`` installs under another."""
    protocol, _, wanted = str(version).partition(":")
    name = wanted[:1] + wanted[1:].partition("@")[0]
    return name if protocol == "npm" or (protocol == "workspace" and name != wanted) else ""


def _composer(project: Table) -> Table:
    folders: dict[str, list[str]] = {}
    for section in ("autoload", "autoload-dev"):
        for prefix, targets in _table(_table(project.get(section)).get("psr-4")).items():
            folders.setdefault(prefix, []).extend(_strings(targets))
    return {"psr4": folders}


def _leaves(targets: object) -> list[str]:
    """The paths under every condition of an ``exports`` entry, in the order written."""
    if isinstance(targets, str):
        return [targets]
    branches = _list(targets) or _table(targets).values()
    return list(dict.fromkeys(leaf for branch in branches for leaf in _leaves(branch)))


def _table(value: object) -> Table:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _strings(value: object) -> list[str]:
    return [item for item in _list(value) or [value] if isinstance(item, str)]
