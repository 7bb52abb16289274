"""Pick the command, run it, print its answer, and turn failures into one line."""

from __future__ import annotations

import os
import sys

from coldstart import __version__
from coldstart.cli import table
from coldstart.cli.arguments import COMMON_FLAGS, is_set, parse
from coldstart.repo import tally
from coldstart.system import portable
from coldstart.system.errors import Refusal, explain
from coldstart.text.display import printable


def run_command_line(words: list[str]) -> int:
    portable.use_utf8_when_piped()
    as_json = False
    try:
        as_json = is_set(words, "--json")
        return _dispatch(words, as_json)
    except BrokenPipeError:
        raise
    except Exception as error:
        if os.environ.get("COLDSTART_DEBUG") and not isinstance(error, Refusal):
            raise
        if as_json:
            _print_json({"error": explain(error)})
        _warn(explain(error))
        return error.code if isinstance(error, Refusal) else 1


def _dispatch(words: list[str], as_json: bool) -> int:
    if is_set(words[:1], "--version", "-v"):
        print(__version__)
        return 0
    name, rest = _split_command(words)
    wants_help = is_set(words, "--help", "-h")
    if name in table.COMMANDS:
        return _print_help(name) if wants_help else _run_command(name, rest, as_json)
    if name in ("", "kb") and wants_help:
        return _print_help(name)
    if name == "":
        rest = [word for word in rest if word.partition("=")[0] != "--daemon"]
        if is_set(words, "--daemon"):
            return _run_command("--daemon", rest, False)
        return (
            _print_help("") if sys.stdin is None or sys.stdin.isatty() else _run_command("mcp", rest, False)
        )
    raise _unknown_command(name)


def _split_command(words: list[str]) -> tuple[str, list[str]]:
    """The command's name, which common flags may precede, and the other words."""
    name, rest, at = "", [], 0
    while at < len(words) and name in ("", "kb"):
        if words[at].startswith("-"):
            step = 2 if COMMON_FLAGS.get(words[at]) else 1
            rest += words[at : at + step]
            at += step
        else:
            name = f"{name} {words[at]}".strip() or '""'
            at += 1
    return name, rest + words[at:]


def _unknown_command(name: str) -> Refusal:
    import difflib

    in_notebook = name.split()[0] == "kb"
    verbs = ", ".join(known[3:] for known in table.COMMANDS if known.startswith("kb "))
    if name == "kb":
        return Refusal(f"kb needs a verb: {verbs}. See `coldstart kb --help`.")
    close = difflib.get_close_matches(name, table.COMMANDS, 1, 0.75)
    hint = f"Did you mean `{close[0]}`? " if close else ""
    return Refusal(f"there is no command `{name}`. {hint}See `coldstart --help`.", 1 if in_notebook else 2)


def _print_help(name: str) -> int:
    from coldstart.cli import help

    print(help.of_command(table.load(name)) if name in table.COMMANDS else help.overview(name and name + " "))
    return 0


def _run_command(name: str, words: list[str], as_json: bool) -> int:
    if name == "--daemon":
        from coldstart.keeper.commands import DAEMON as command
    else:
        command = table.load(name)
    arguments, warnings = parse(command, words)
    for warning in warnings:
        _warn(warning)
    answer = command.run(arguments)
    tally.add_command(name, arguments)
    for warning in answer.warnings:
        _warn(warning)
    if as_json:
        _print_json({"text": answer.text} if answer.data is None else answer.data)
    elif answer.text:
        print(printable(answer.text))
    return answer.code


def _print_json(data: object) -> None:
    from coldstart.system import fastjson

    print(fastjson.dumps(data))


def _warn(message: str) -> None:
    if sys.stderr:
        print("coldstart: " + printable(message), file=sys.stderr, flush=True)
