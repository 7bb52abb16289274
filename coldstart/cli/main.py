"""The entry point: pick the command, run it, print its answer, and turn failures into one line."""

from __future__ import annotations

import gc
import os
import sys

from coldstart import __version__
from coldstart.cli import table
from coldstart.system import portable
from coldstart.system.errors import Refusal, explain

_INTERRUPTED = 130
# Young objects between collections. We make many and free few, so the default of 700 only costs time.
_COLLECT_AFTER = 200_000


def run() -> None:
    """Run ``sys.argv`` and end the process."""
    gc.set_threshold(_COLLECT_AFTER)
    try:
        code = main(sys.argv[1:])
        for stream in (sys.stdout, sys.stderr):
            if stream:
                stream.flush()
    except BrokenPipeError:
        code = 0  # the reader, such as `head`, has all that it wants
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except OSError as error:
        _warn(f"cannot write the output: {error.strerror}.")
        code = 1
    os._exit(code)  # tearing the interpreter down would take a tenth of a query's time


def main(words: list[str]) -> int:
    """Run a command line and return its exit status."""
    if words[:1] == ["hook"]:
        from coldstart.agents.hooks.entry import run_hook

        return run_hook(words[1:])
    if words[:1] == ["--worker"]:
        from coldstart.index.build.worker import serve_job

        return serve_job()
    portable.use_utf8_when_piped()
    flags = words[: words.index("--")] if "--" in words else words
    try:
        return _dispatch(words, flags)
    except BrokenPipeError:
        raise
    except Exception as error:
        if os.environ.get("COLDSTART_DEBUG") and not isinstance(error, Refusal):
            raise
        if "--json" in flags:
            _print_json({"error": explain(error)})
        _warn(explain(error))
        return error.code if isinstance(error, Refusal) else 1


def _dispatch(words: list[str], flags: list[str]) -> int:
    if words[:1] in (["--version"], ["-v"]):
        print(__version__)
        return 0
    name, rest = _split_command(words)
    wants_help = "--help" in flags or "-h" in flags
    if name in table.COMMANDS:
        return _print_help(name) if wants_help else _run_command(name, rest, "--json" in flags)
    if name in ("", "kb") and wants_help:
        return _print_help(name)
    if name == "":
        if "--daemon" in flags:
            return _run_command("--daemon", [word for word in rest if word != "--daemon"], False)
        return (
            _print_help("") if sys.stdin is None or sys.stdin.isatty() else _run_command("mcp", rest, False)
        )
    raise _unknown_command(name)


def _split_command(words: list[str]) -> tuple[str, list[str]]:
    """The command's name, which common flags may precede, and the other words."""
    from coldstart.cli.arguments import COMMON_FLAGS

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
    from coldstart.cli.arguments import parse
    from coldstart.text.display import printable

    if name == "--daemon":
        from coldstart.keeper.commands import DAEMON as command
    else:
        command = table.load(name)
    arguments, warnings = parse(command, words)
    for warning in warnings:
        _warn(warning)
    answer = command.run(arguments)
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
    from coldstart.text.display import printable

    if sys.stderr:
        print("coldstart: " + printable(message), file=sys.stderr, flush=True)
