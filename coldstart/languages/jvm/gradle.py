"""Gradle build scripts, in Groovy or Kotlin: tasks as symbols, and hints of the scripts that they name."""

from __future__ import annotations

import re

from coldstart.languages.engine.members.lines import find_end, indentation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.members.reader import Reader

# A pattern's group is a name, or a string as it is masked.
_TASK = re.compile(r'\btask(?: +(\w+)|[ (]+("+))|\btasks\.(?:register|create)(?:<[\w.]+>)?[ (]+("+)')
_HINTS = {
    "project": re.compile(r'\bproject\(\s*(?:path\s*[:=]\s*)?("+)'),
    "plugin": re.compile(r'\b(?:id[ (]+|apply[ (]+plugin\s*[:=]\s*)("+)'),
    "script": re.compile(r'\bapply[ (]+from\s*[:=]\s*(?:(?:rootProject\.)?file\()?(["(][\w."()]*")'),
}
_ACCESSOR = re.compile(r"\bprojects\.(\w+(?:\.(?!path\b|name\b|dependencyProject\b)\w+)*)")
_INCLUDE = re.compile(r'\binclude(Build)?[ (]\s*("+(?:\s*,\s*"+)*)')
_FOLDER = re.compile(r'\bproject\(("+)\)\.projectDir\s*=[^"\n]{0,80}("+)')
_RENAME = re.compile(r'\bproject\(("+)\)\.name *= *("+)')
_STRING = re.compile('"+')


def read_build_script(path: str, reader: Reader) -> None:
    source, code, hints = reader.source, reader.code, reader.facts.hints
    for task in _TASK.finditer(code):
        name = source.string(*task.span(task.lastindex or 0))
        if name.replace("-", "_").isidentifier():
            end = find_end(source, task.start(), indentation(source, task.start()), ";")
            reader.outline.add(name, "task", task.start(), source.trim(end))
    for kind, pattern in _HINTS.items():
        hints += [
            (kind, source.string(*it.span(1)), source.line(it.start())) for it in pattern.finditer(code)
        ]
    hints += [("accessor", it[1], source.line(it.start())) for it in _ACCESSOR.finditer(code)]
    if path.rpartition("/")[2].startswith("settings."):
        _read_settings(reader)


def _read_settings(reader: Reader) -> None:
    source, facts = reader.source, reader.facts
    for include in _INCLUDE.finditer(reader.code):
        for name in _STRING.finditer(reader.code, *include.span(2)):
            kind = "includeBuild" if include[1] else "include"
            facts.hints.append((kind, source.string(*name.span()), source.line(name.start())))
    for rename in _RENAME.finditer(reader.code):
        letters = "".join(filter(str.isalnum, source.string(*rename.span(2)))).lower()
        facts.config.setdefault("renamed", {})[letters] = source.string(*rename.span(1))
    for moved in _FOLDER.finditer(reader.code):
        folders = facts.config.setdefault("folders", {})
        folders[source.string(*moved.span(1)).strip(":")] = source.string(*moved.span(2))
