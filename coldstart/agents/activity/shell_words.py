"""Splitting a shell command line into simple commands. Nothing is expanded, and no input fails."""

from __future__ import annotations

MAX_COMMAND_CHARS = 200_000  # nearly all of a longer one is a here-document
_SEPARATORS = "\n;&|()`"
_WORD_ENDS = _SEPARATORS + " \t\r<>"


class SimpleCommand:
    __slots__ = ("words", "outputs", "redirected", "piped", "document")

    def __init__(self, piped: bool = False) -> None:
        self.words: list[str] = []
        self.outputs: list[str] = []  # the targets of > and >>
        self.redirected = False
        self.piped = piped  # whether it reads another command's output
        self.document = ""  # its here-document


def split(line: str) -> list[SimpleCommand]:
    line = line[:MAX_COMMAND_CHARS].replace("\\\n", " ")
    commands = [SimpleCommand()]
    awaited: list[tuple[SimpleCommand, str]] = []  # here-documents that begin on the next line
    at = 0
    while at < len(line):
        char, command = line[at], commands[-1]
        if char in " \t\r":
            at += 1
        elif char == "#":
            at = _line_end(line, at)
        elif char in "<>":
            at = _read_redirection(line, at, command, awaited)
        elif char in _SEPARATORS:
            at += 1
            while char == "\n" and awaited:
                at = _read_document(line, at, *awaited.pop(0))
            if command.words or command.redirected:
                commands.append(SimpleCommand(piped=char == "|" and not line.startswith("|", at)))
        else:
            word, at = _read_word(line, at)
            if not (word.isdigit() and line.startswith((">", "<"), at)):  # the 2 of 2>
                command.words.append(word)
    return [command for command in commands if command.words or command.redirected]


def _read_redirection(
    line: str, at: int, command: SimpleCommand, awaited: list[tuple[SimpleCommand, str]]
) -> int:
    start = at
    while at < len(line) and line[at] in "<>&|- \t":
        at += 1
    operator = line[start:at].strip()
    target, at = _read_word(line, at)
    command.redirected = True
    if operator in ("<<", "<<-"):
        awaited.append((command, target))
    elif operator in (">", ">>", ">|"):
        command.outputs.append(target)
    return at


def _read_document(line: str, start: int, command: SimpleCommand, delimiter: str) -> int:
    at = start
    while at < len(line) and line[at : _line_end(line, at)].strip() != delimiter:
        at = _line_end(line, at) + 1
    command.document = line[start:at]
    return _line_end(line, at) + 1


def _read_word(line: str, at: int) -> tuple[str, int]:
    chars, quote = [], ""
    while at < len(line) and (quote or line[at] not in _WORD_ENDS):
        char = line[at]
        if char == quote or (not quote and char in "'\""):
            quote = "" if quote else char
        elif char == "\\" and (not quote or (quote == '"' and line[at + 1 : at + 2] in '"\\$`')):
            at += 1
            chars.append(line[at : at + 1])
        else:
            chars.append(char)
        at += 1
    return "".join(chars), at


def _line_end(line: str, at: int) -> int:
    end = line.find("\n", at)
    return len(line) if end < 0 else end
