"""Packages and imports as Kotlin and Groovy write them: Java's, with aliases and without semicolons."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.members.reader import Reader

_PACKAGE = re.compile(r"package(?<![^\n]package) +([\w.]+)")
_IMPORT = re.compile(r"import(?<![^\n ;]import) +(static +)?([\w.$]+\*?)(?: +as +(\w+))?")


def read_jvm_imports(reader: Reader) -> None:
    if package := _PACKAGE.search(reader.code):
        reader.facts.namespaces.append(_written(reader, package, 1))
        reader.header_end = package.end()
    for match in _IMPORT.finditer(reader.code):
        # The members of a companion object are listed as those of its class.
        module, _, name = _written(reader, match, 2).replace(".Companion.", ".").rpartition(".")
        reader.add_import(module, name, match[3] or name.strip("*"), match, "static" if match[1] else "")


def _written(reader: Reader, match: re.Match[str], group: int) -> str:
    return reader.spelling(*match.span(group)).replace("`", "")
