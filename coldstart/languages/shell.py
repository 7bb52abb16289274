"""Shell scripts: functions, upper-case variables, sourced and executed scripts, and commands.

Whether `}` or `)` closes anything depends on quoting and on the position in the command, so this is
a tokenizer with a stack of frames: one for each open quote, substitution, group or `case`.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import ANY_COUNT, Facts, Import, Symbol
from coldstart.languages.engine.line_outline import LineCounter, word_set

_EXPANSIONS = r"""(?P<skip>\\[\s\S]|\$\{[^{}"'`$\\]*\})|(?P<open>\$\(\(|\$\(|\$\{|`|")"""
_SINGLE_QUOTED = r"""\$'[^'\\]*(?:\\[\s\S][^'\\]*)*'?|'[^']*'?"""
_CODE = re.compile(
    rf"""(?P<space>\\\n|\#(?<![^\s;&|(]\#).*)|{_EXPANSIONS}
      |(?P<heredoc><<(?!<)-?[ \t]*(?P<delimiter>(?:"[^"\n]*"|'[^'\n]*'|[^\s"';&|()<>`])+))
      |(?P<redirect><<<|[<>]&|&>|[<>])|(?P<separator>;;&?|;&|[\n;&|])|(?P<parenthesis>\(\(|[()])
      |(?P<word>{_SINGLE_QUOTED}|(?:[^\s"'`$\\;&|()<>]+|\$(?![({{']))+)""",
    re.VERBOSE,
)
# What can happen inside each kind of frame that holds no commands.
_INSIDE = {
    '"': re.compile(_EXPANSIONS),
    "${": re.compile(rf"{_EXPANSIONS}|(?P<close>\}})|'[^'\n}}]*'"),
    "((": re.compile(rf"{_EXPANSIONS}|(?P<close>\))|(?P<nest>\()"),
}
_FUNCTION = re.compile(r"(?:function[ \t]+([^\s(){};]+)(?:[ \t]*\([ \t]*\))?|([\w:.@+/-]+)[ \t]*\([ \t]*\))")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(?:\[.*\])?\+?=")
_COMMAND_NAME = re.compile(r"[A-Za-z_][\w:-]*")
# A path, perhaps after a computed folder: "$(dirname "$0")/lib.sh", ${ROOT}/bin/run.sh, ./x.sh.
_PATH = re.compile(
    r"""[ \t]*(?P<computed>"?(?:\$\(.{0,200}?\)|`[^`\n]{0,200}`|\$\{[^}\n]{0,200}\}|\$\w+)"?/)?"""
    r"""["']?(?P<path>[\w./+-]{1,200})["']?(?![^\s;&|)])"""
)

_BEFORE_COMMAND = word_set("if then else elif do while until ! time exec sudo nohup")
_DECLARATIONS = frozenset({"export", "readonly", "declare", "typeset"})
_INTERPRETERS = frozenset({"sh", "bash", "zsh"})
_SCRIPT_SUFFIXES = (".sh", ".bash", ".zsh", ".py")
_BUILT_IN = word_set(
    """awk basename break cat cd chmod command continue cp cut dirname done echo eval exit false fi for grep
    head in let local ls mkdir mv printf pwd read return rm sed select set shift shopt sleep sort tail test tr
    trap true type unset wait wc"""
)
# What the next word of a frame is.
_COMMAND, _ARGUMENT, _DECLARED, _SUBJECT, _PATTERN, _VALUE = range(6)


class _Frame:
    __slots__ = ("opener", "expects", "function")

    def __init__(self, opener: str, expects: int, function: Symbol | None) -> None:
        self.opener = opener
        self.expects = expects
        self.function = function  # whose body this is


def extract(path: str, text: str, language: str) -> Facts:
    return _Scanner(text).scan()


class _Scanner:
    __slots__ = (
        "text",
        "position",
        "lines",
        "facts",
        "frames",
        "heredocs",
        "function",
        "variables",
        "word_end",
    )

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.lines = LineCounter(text)
        self.facts = Facts()
        self.frames = [_Frame("", _COMMAND, None)]
        self.heredocs: list[str] = []  # delimiters of those that start after this line
        self.function: Symbol | None = None  # declared, and waiting for its body
        self.variables: set[str] = set()
        self.word_end = -1  # a token that starts here goes on with the word before it

    def scan(self) -> Facts:
        while token := _INSIDE.get(self.frames[-1].opener, _CODE).search(self.text, self.position):
            self.position = token.end()
            kind, depth = token.lastgroup, len(self.frames)
            if kind == "word":
                self._take_word(token[0], token.start())
            elif kind == "separator":
                self._take_separator(token[0])
            elif kind in ("open", "skip"):
                self._take_expansion(token[0], token.start(), kind == "open")
            elif kind == "parenthesis":
                self._take_parenthesis(token[0], token.start())
            elif kind == "heredoc":
                self.heredocs.append(re.sub(r"""["'\\]""", "", token["delimiter"]))
            elif kind == "nest":
                self._push("((")
            elif kind == "close":
                self._pop()
            if kind in ("word", "skip", "close") or len(self.frames) < depth:
                self.word_end = token.end()
        return self.facts

    def _push(self, opener: str, expects: int = _COMMAND) -> None:
        self.frames.append(_Frame(opener, expects, self.function))
        self.function = None

    def _pop(self) -> None:
        function = self.frames.pop().function
        if function:
            function.end = self.lines.at(self.position - 1)

    def _starts_word(self, start: int) -> bool:
        return start != self.word_end

    def _take_expansion(self, token: str, start: int, opens: bool) -> None:
        frame = self.frames[-1]
        if token == frame.opener and token in '"`':
            self._pop()
            return
        if frame.expects == _COMMAND and frame.opener not in _INSIDE and self._starts_word(start):
            frame.expects = _ARGUMENT
            self._add_import(start, "run")
        if token == "$((":
            self._push("((")
        if opens:
            self._push({"$(": "(", "$((": "(("}.get(token, token))

    def _take_separator(self, token: str) -> None:
        frame = self.frames[-1]
        if frame.opener == "case" and len(token) > 1:
            frame.expects = _PATTERN
        elif frame.expects not in (_SUBJECT, _PATTERN, _VALUE):
            frame.expects = _COMMAND
        if token == "\n" and self.heredocs:
            for delimiter in self.heredocs:
                self._skip_heredoc(delimiter)
            self.heredocs.clear()

    def _skip_heredoc(self, delimiter: str) -> None:
        text = self.text
        while self.position < len(text):
            end = text.find("\n", self.position) + 1 or len(text)
            line, self.position = text[self.position : end], end
            if line.strip() == delimiter:
                return

    def _take_parenthesis(self, token: str, start: int) -> None:
        frame = self.frames[-1]
        if token == ")":
            if frame.opener == "(":
                self._pop()
            elif frame.expects == _PATTERN:
                frame.expects = _COMMAND
        elif token == "((":
            self._push("((")
            self._push("((")
        elif frame.expects == _VALUE or self.text[start - 1 : start] in ("=", "@", "?", "*", "+"):
            self._push("(", _VALUE)  # an array, or alternatives in a pattern
        elif frame.expects != _PATTERN:
            self._push("(")

    def _take_word(self, word: str, start: int) -> None:
        frame = self.frames[-1]
        if word == "esac" and frame.opener == "case" and frame.expects != _ARGUMENT:
            self._pop()
        elif frame.expects == _COMMAND and self._starts_word(start):
            self._take_command(word, start, frame)
        elif frame.expects == _SUBJECT and word == "in":
            frame.expects = _PATTERN
        elif frame.expects == _DECLARED and self._starts_word(start):
            self._take_assignment(word, start)

    def _take_command(self, word: str, start: int, frame: _Frame) -> None:
        if word == "{":
            self._push("{")
        elif word == "}":
            if frame.opener == "{":
                self._pop()
        elif word == "case":
            self._push("case", _SUBJECT)
        elif word in _BEFORE_COMMAND or word in ("fi", "done") or self._take_assignment(word, start):
            self.function = None
        elif function := _FUNCTION.match(self.text, start):
            line = self.lines.at(start)
            self.function = Symbol(function[1] or function[2], "function", line, line)
            self.facts.symbols.append(self.function)
            self.position = function.end()
        else:
            self.function = None
            frame.expects = _DECLARED if word in _DECLARATIONS else _ARGUMENT
            self._take_program(word, start)

    def _take_program(self, word: str, start: int) -> None:
        if word in ("source", "."):
            self._add_import(self.position, "")
        elif word in _INTERPRETERS:
            self._add_import(self.position, "run")
        elif not _COMMAND_NAME.fullmatch(word):
            self._add_import(start, "run")
        elif word not in _BUILT_IN and word not in _DECLARATIONS:
            self.facts.calls.append((word, self.lines.at(start), ANY_COUNT))

    def _take_assignment(self, word: str, start: int) -> bool:
        assignment = _ASSIGNMENT.match(word)
        if not assignment:
            return False
        name = assignment[1]
        if len(self.frames) == 1 and name.isupper() and name not in self.variables:
            self.variables.add(name)
            line = self.lines.at(start)
            self.facts.symbols.append(Symbol(name, "variable", line, line))
        return True

    def _add_import(self, start: int, kind: str) -> None:
        """A computed folder is dropped: the resolver tries the folders around the script."""
        target = _PATH.match(self.text, start)
        if target and target["path"][0] != "/" and (not kind or target["path"].endswith(_SCRIPT_SUFFIXES)):
            self.facts.imports.append(
                Import(target["path"], "" if kind else "*", "", self.lines.at(start), kind)
            )
