"""Help pages, made from the commands' own descriptions."""

from __future__ import annotations

import textwrap

from coldstart.cli import table
from coldstart.system.command import FLAG, WORDS, Command, Option

_WIDTH = 100


def overview(prefix: str = "") -> str:
    """The commands whose names start with the prefix."""
    names = [name for name in table.COMMANDS if name.startswith(prefix)]
    lines = [f"usage: coldstart {prefix}<command> [options]", ""]
    if not prefix:
        lines += ["Code navigation and a shared notebook for coding agents.", ""]
    lines += _columns([(name, table.load(name).summary) for name in names])
    lines += ["", f"`coldstart {prefix}<command> --help` gives a command's options."]
    if not prefix:
        lines += [
            "With no command and no terminal, coldstart serves MCP on stdio. --version prints the version."
        ]
    return "\n".join(lines)


def of_command(command: Command) -> str:
    options = [option for option in command.options if not option.hidden]
    operands = "".join(f" {_label(option)}" for option in options if option.is_operand)
    lines = [f"usage: coldstart {command.name}{operands} [options]", "", command.summary, ""]
    lines += _columns([(_label(option), option.help) for option in options])
    return "\n".join(lines + (["", command.details] if command.details else []))


def _label(option: Option) -> str:
    if option.is_operand:
        name = option.name + ("..." if option.kind == WORDS else "")
        return f"[{name}]" if option.optional else f"<{name}>"
    names = f"{option.short}, {option.name}" if option.short else option.name
    return names if option.kind == FLAG else f"{names} {option.value or '|'.join(option.choices) or 'VALUE'}"


def _columns(rows: list[tuple[str, str]]) -> list[str]:
    width = min(max((len(label) for label, _ in rows), default=0), 24) + 4
    return [
        textwrap.fill(text, _WIDTH, initial_indent=f"  {label}  ".ljust(width), subsequent_indent=" " * width)
        for label, text in rows
    ]
