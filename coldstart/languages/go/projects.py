"""What linking needs from go.mod and go.work: the module's path, and where others lie in the tree."""

from __future__ import annotations

from coldstart.languages.engine.facts import Facts, Import


def extract(path: str, text: str, language: str) -> Facts:
    facts = Facts()
    block = ""
    for number, line in enumerate(text.split("\n"), 1):
        words = [word.strip('"`') for word in line.partition("//")[0].replace("(", " ( ").split()]
        if words[1:] == ["("] or words == [")"]:
            block = words[0].strip(")")
        elif words:
            directive, *arguments = [block, *words] if block else words
            _read_directive(facts, directive, arguments, number)
    return facts


def _read_directive(facts: Facts, directive: str, arguments: list[str], line: int) -> None:
    if directive == "module" and arguments:
        facts.config["module"] = arguments[0]
    elif directive == "use" and arguments:
        facts.imports.append(Import(arguments[0], "", "", line, "folder"))
    elif directive == "replace" and arguments[-2:-1] == ["=>"] and arguments[-1].startswith("."):
        facts.config.setdefault("replace", {})[arguments[0]] = arguments[-1]
        facts.imports.append(Import(arguments[-1], "", "", line, "folder"))
