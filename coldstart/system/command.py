"""How a command describes itself, once, for the command line, MCP and the manual."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # Option.key -> value. Every option of the command is present.
    Arguments = dict[str, Any]

FLAG = "flag"  # bool
TEXT = "text"  # str, "" when absent
NUMBER = "number"  # int, not negative
LIST = "list"  # list[str]: a flag that may be repeated, each value split at commas outside braces
WORDS = "words"  # list[str]: all remaining operands


class Option:
    """A flag (``--max``) or, when its name has no dashes in front, an operand (``file``)."""

    __slots__ = (
        "name",
        "kind",
        "help",
        "value",
        "default",
        "choices",
        "short",
        "hidden",
        "piped",
        "optional",
    )

    def __init__(
        self,
        name: str,
        kind: str,
        help: str,
        value: str = "",
        default: Any = None,
        choices: tuple[str, ...] = (),
        short: str = "",
        hidden: bool = False,
        piped: int = 0,
        optional: bool = False,
    ) -> None:
        self.name = name
        self.kind = kind
        self.help = help
        self.value = value  # what stands for the value in the help, such as "GLOB"
        self.default = default
        self.choices = choices
        self.short = short  # such as "-m"
        self.hidden = hidden  # accepted, but not shown
        self.piped = piped  # if not 0, the word - on a command line stands for up to so many bytes of stdin
        self.optional = optional  # an operand that may be left out

    @property
    def key(self) -> str:
        return self.name.lstrip("-").replace("-", "_")

    @property
    def is_operand(self) -> bool:
        return not self.name.startswith("-")

    def initial(self) -> Any:
        if self.default is not None:
            return self.default
        return {FLAG: False, TEXT: "", NUMBER: 0}.get(self.kind, [])


class Answer:
    """What a command has to say. With ``--json`` only ``data`` is printed, otherwise only ``text``."""

    __slots__ = ("text", "data", "code", "warnings")

    def __init__(
        self, text: str, data: dict[str, Any] | None = None, code: int = 0, warnings: list[str] | None = None
    ) -> None:
        self.text = (
            text  # without a final newline; whoever prints it passes it through text.display.printable
        )
        self.data = data
        self.code = code  # the exit status
        self.warnings = warnings or []  # lines for stderr


class Command:
    """``run`` prints nothing to stdout: it returns an Answer or raises a Refusal."""

    __slots__ = ("name", "summary", "options", "run", "details")

    def __init__(
        self,
        name: str,
        summary: str,
        options: list[Option],
        run: Callable[[Arguments], Answer],
        details: str = "",
    ) -> None:
        self.name = name  # as typed, such as "kb search"
        self.summary = summary
        self.options = options
        self.run = run
        self.details = details  # more for --help, such as examples

    def defaults(self) -> Arguments:
        return {option.key: option.initial() for option in self.options}

    def call(self, **given: Any) -> Answer:
        return self.run({**self.defaults(), **given})


ROOT = Option("--root", TEXT, "the repository (default: the one that holds the working folder)", "DIR")
JSON = Option("--json", FLAG, "print one JSON object")


def split_list(value: str) -> list[str]:
    """Split at commas, except inside braces, so that ``*.{js,ts},docs`` is two items."""
    items: list[str] = []
    for piece in value.split(","):
        if items and items[-1].count("{") > items[-1].count("}"):
            items[-1] += "," + piece
        else:
            items.append(piece)
    return [item.strip() for item in items if item.strip()]
