"""TOML: tables and keys, and from a Cargo manifest what linking Rust needs."""

from __future__ import annotations

from coldstart.languages.engine.facts import Facts, Symbol
from coldstart.languages.engine.line_outline import MAX_NAME_LENGTH, LineCounter, Outline
from coldstart.text import toml

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


def extract(path: str, text: str, language: str) -> Facts:
    facts = _outline(text).facts()
    if path.rpartition("/")[2] == "Cargo.toml":
        try:
            facts.config = _cargo_config(toml.parse(text))
        except ValueError as error:
            facts.problem = f"its crates are not linked: {error}"
    return facts


def _outline(text: str) -> Outline:
    """A statement that does not parse costs only itself."""
    outline, lines = Outline(), LineCounter(text)
    table: Symbol | None = None
    unnamed = False  # an element of an array of tables takes the name that its `name` key gives
    position = toml.skip_blank(text, 0)
    while position < len(text):
        try:
            kind, key, value, end = toml.parse_statement(text, position)
        except toml.MalformedError as error:
            position = toml.skip_blank(text, _resumption(text, position, error.reached))
            continue
        start_line, end_line = lines.at(position), lines.at(end)
        if kind != toml.PAIR:
            table = outline.add(0, None, ".".join(key), "table", start_line)
            unnamed = kind == toml.ARRAY_TABLE
        elif table and unnamed and key == ("name",) and isinstance(value, str) and value.isprintable():
            table.name += "." + value[:MAX_NAME_LENGTH]
        else:
            outline.add(1 if table else 0, table, ".".join(key), "key", start_line).end = end_line
        if table:
            table.end = end_line
        unnamed = unnamed and kind != toml.PAIR
        position = toml.skip_blank(text, end)
    return outline


def _resumption(text: str, start: int, reached: int) -> int:
    """Where to go on: the line on which a statement broke, unless it also began there."""
    return text.rfind("\n", start, reached) + 1 or text.find("\n", reached) + 1 or len(text)


def _cargo_config(manifest: dict[str, Any]) -> dict[str, Any]:
    """Paths stay relative to the manifest. Crates are spelled as code spells them."""
    package, library, workspace = (_table(manifest, key) for key in ("package", "lib", "workspace"))
    owners = [manifest, workspace, *_table(manifest, "target").values()]
    dependencies = {
        _crate(name): entry
        for owner in owners
        for key in _DEPENDENCY_TABLES
        for name, entry in _table(owner, key).items()
    }
    config = {
        "crate": _crate(_string(library, "name") or _string(package, "name")),
        "lib": _string(library, "path"),
        "paths": {name: path for name, entry in dependencies.items() if (path := _string(entry, "path"))},
        "renamed": {
            name: _crate(real) for name, entry in dependencies.items() if (real := _string(entry, "package"))
        },
    }
    return {key: value for key, value in config.items() if value}


def _crate(name: str) -> str:
    return name.replace("-", "_")


def _table(table: Any, key: str) -> dict[str, Any]:
    value = table.get(key) if isinstance(table, dict) else None
    return value if isinstance(value, dict) else {}


def _string(table: Any, key: str) -> str:
    value = table.get(key) if isinstance(table, dict) else None
    return value if isinstance(value, str) else ""
