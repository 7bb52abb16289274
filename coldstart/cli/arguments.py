"""Reading a command line. Not argparse, which takes longer to import than a query takes to answer."""

from __future__ import annotations

from coldstart.system.command import FLAG, LIST, NUMBER, WORDS, Command, Option, split_list
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.system.command import Arguments

# Flags that a script may pass to any command, with whether they take a value. Those that a
# command has no use for are dropped without a word.
COMMON_FLAGS = {"--root": True, "--cache-dir": True, "--include": True, "--exclude": True, "--allow-root": True,
                "--quiet": False, "--no-daemon": False, "--json": False}  # fmt: skip
# Flags that are given to prevent harm. Ignoring a mistyped one, as any other is, would do that harm.
_GUARDS = ("--dry-run", "--strict", "--private-notebook")
_TRUTH = {"true": True, "yes": True, "on": True, "1": True,
          "false": False, "no": False, "off": False, "0": False}  # fmt: skip
_SEARCHES = ("find", "gs", "kb search")  # where any flag may be meant as a word


def parse(command: Command, words: list[str]) -> tuple[Arguments, list[str]]:
    """The arguments, and warnings about what was ignored."""
    flags = {name: o for o in command.options if not o.is_operand for name in (o.name, o.short) if name}
    arguments = command.defaults()
    operands, unknown = [], []
    pending = words[::-1]
    while pending:
        word = pending.pop()
        name, equals, value = word.partition("=")
        if word == "--":
            operands += pending[::-1]
            break
        if name in flags or name in COMMON_FLAGS:
            option = flags.get(name)
            if option.kind == FLAG if option else not COMMON_FLAGS[name]:
                if option:
                    arguments[option.key] = _is_on(word)
                continue
            if not equals:
                if not pending or pending[-1] in flags:
                    raise Refusal(f"{name} needs a value. See `coldstart {command.name} --help`.")
                value = pending.pop()
            if option:
                arguments[option.key] = _convert(option, value, arguments[option.key])
        elif word.startswith("--") and " " not in word:
            _refuse_a_mistyped_guard(command, name)
            unknown.append(word)
        else:
            operands.append(word)
    if command.name in _SEARCHES and len(unknown) == 1 and not (operands or arguments.get("symbol")):
        operands, unknown = unknown, []  # a flag of the repository's own program is what is sought
    names = (word.partition("=")[0] for word in unknown)
    warnings = [f"ignored the unknown flag {name}. To give it as a word, put -- before it." for name in names]
    for option in command.options:
        if option.is_operand and operands:
            taken = len(operands) if option.kind == WORDS else 1
            arguments[option.key] = operands[:] if option.kind == WORDS else operands[0]
            del operands[:taken]
            if option.piped and "-" in arguments[option.key]:
                given = arguments[option.key]
                given[given.index("-")] = _standard_input(option.piped)
    for word in operands:
        if word.lower() in _TRUTH:  # `--purge false` must not purge
            raise Refusal(f"`{word}` stands alone, so nothing was done. Join it to its flag: --flag={word}.")
    if operands:
        warnings.append(f"ignored {' '.join(operands)}. See `coldstart {command.name} --help`.")
    return arguments, warnings


def _standard_input(most: int) -> str:
    """Whatever is past ``most`` bytes is not waited for: the command refuses that much."""
    import sys

    from coldstart.text.decode import decode

    text = decode(sys.stdin.buffer.read(most) if sys.stdin else b"")
    if text is None:
        raise Refusal("standard input is not text. Give it in UTF-8, or in UTF-16 with a byte-order mark.")
    return text


def is_set(words: list[str], *names: str) -> bool:
    """Whether a flag that takes no value is on, for those that count before the command is known."""
    flags = words[: words.index("--")] if "--" in words else words
    given = [word for word in flags if word.partition("=")[0] in names]
    return bool(given) and _is_on(given[-1])


def _is_on(word: str) -> bool:
    name, equals, value = word.partition("=")
    if equals and value.lower() not in _TRUTH:
        raise Refusal(f"{name} takes no value but true or false, not {value!r}.")
    return _TRUTH.get(value.lower(), True)


def _refuse_a_mistyped_guard(command: Command, flag: str) -> None:
    import difflib

    own = [option.name for option in command.options]
    for guard in difflib.get_close_matches(flag, _GUARDS, 1, 0.8):
        if guard in own:
            raise Refusal(f"there is no flag {flag}, so nothing was done. Did you mean {guard}?")
        if guard == "--dry-run" and command.name not in _SEARCHES:
            raise Refusal(f"`{command.name}` has no {flag}, so nothing was done. Run it without.")


def _convert(option: Option, value: str, earlier: list[str]) -> object:
    if option.kind == LIST:
        return earlier + split_list(value)
    if option.kind == NUMBER:
        if not (value.isascii() and value.isdigit() and len(value) < 10):
            raise Refusal(f"{option.name} takes a whole number, not {value!r}.")
        return int(value)
    return value
