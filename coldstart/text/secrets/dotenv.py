"""The one reader of ``.env`` syntax.

A value may run over several lines, and a line of Base64 can look like an assignment. So a value is
consumed with its name, and where its end is in doubt, too much is consumed.
"""

from __future__ import annotations

_QUOTES = ('"', "'", "`")


class Variable:
    __slots__ = ("name", "value", "start", "end", "is_comment")

    def __init__(self, name: str, value: str, line: int, is_comment: bool) -> None:
        self.name = name
        self.value = value  # its first line, without quotes or a trailing comment
        self.start = self.end = line
        self.is_comment = is_comment  # people leave old values in comments


def variables(text: str) -> list[Variable]:
    found: list[Variable] = []
    closer = ""  # what ends the multi-line value that we are in
    continued = is_own = False  # whether this line goes on from the last; and that, from a variable's
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        name, equals, value = line.lstrip("# \t").removeprefix("export ").partition("=")
        name, value = name.strip().removeprefix("$env:"), value.strip()
        is_comment = line.lstrip().startswith("#")
        if closer or continued:
            if is_own:
                found[-1].end = number
        else:
            is_name = name.replace(".", "_").replace("-", "_").isidentifier()
            is_own = bool(equals) and is_name and not _is_padding(name, value)
            if is_own:
                found.append(Variable(name, _bare(value), number, is_comment))
        if closer:
            closer = "" if closer in line.replace("\\" + closer, "") else closer
        elif not is_comment:
            closer = _closer(line, value)
        continued = line.endswith("\\")
    return found


def names_only(text: str) -> str:
    """Each variable's name on its line, with the ``${NAMES}`` that its value refers to, and nothing else."""
    lines = [""] * (text.count("\n") + 1)
    for variable in variables(text):
        named = (piece.partition("}")[0].partition(":")[0] for piece in variable.value.split("${")[1:])
        references = "".join(f"${{{name}}}" for name in named if name.isidentifier() and name.isupper())
        lines[variable.start - 1] = f"{'# ' if variable.is_comment else ''}{variable.name}={references}"
    return "\n".join(lines)


def _closer(line: str, value: str) -> str:
    if value[:1] in _QUOTES and value[0] not in value[1:].replace("\\" + value[0], ""):
        return value[0]
    if value.startswith("<<"):
        return value.strip("<-~'\" ") or "\0"
    return "-----END" if "-----BEGIN" in line and "-----END" not in line else ""


def _bare(value: str) -> str:
    if value[:1] in _QUOTES:
        return value[1:].replace("\\" + value[0], "\0").partition(value[0])[0].replace("\0", value[0])
    return value.replace("\t#", " #").partition(" #")[0].strip()


def _is_padding(name: str, value: str) -> bool:
    """Whether ``name=`` is rather the last line of a Base64 value."""
    return value == "=" or (not value and name.isalnum() and not (name.isalpha() and name.isupper()))
