"""Swift. An extension is a symbol of the extended type's name, so its members are named as that type's."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right

from coldstart.languages.engine.braces import headers, scanner
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.signatures import Types
from coldstart.languages.engine.braces.source import BLOCK_OR_SEMICOLON
from coldstart.languages.engine.members.directives import select_branches
from coldstart.languages.engine.members.keyword_first import (
    BACKTICKED,
    TYPE,
    KeywordFirstReader,
    find_words,
    modifier_pattern,
)
from coldstart.languages.engine.members.lambdas import bind_block_parameters
from coldstart.languages.engine.members.lines import indentation
from coldstart.languages.engine.members.reader import ANGLES, without_owner_arguments
from coldstart.languages.engine.members.references import read_keyword_calls, read_mentions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.source import Source
    from coldstart.languages.engine.facts import Facts, Symbol

_COLLECTIONS = ("Array", "Set", "Dictionary", "Collection", "Sequence")
_IMPORT = re.compile(
    r"import(?<![^\n ]import) +(?:(?:class|struct|enum|protocol|func|var|let|typealias) +)?(\w+).*"
)
_LAMBDA_HEAD = re.compile(
    r"\{\s*(?!\s|(?:for|let|var|return|guard|if|case)\b)(?:@\w+ )?(?:\[[^\]\n]{0,99}\] ?)?"
    r"(\([^(){}]{0,200}\)|\w+\b(?:, ?\w+\b){0,9}|)"
    r"(?: async)?(?: throws)?(?: ->[^{}\n]{1,99}?)? in\b"
)
_CAPTURES = re.compile(r"\{\s*\[([^\]\n]{1,200})\]")
_CAPTURED = re.compile(r"(\w+) = ")
_CONDITION = "if while for switch catch"
_INITIALIZER = re.compile(rf"[?!]?({ANGLES})?(?=\s*\()")
_TARGET = re.compile(r'\.(target|executableTarget|testTarget|macro)(\()\s*name:\s*("+)')
_PATH = re.compile(r'path:\s*("+)')
_CASE_LET = re.compile(r"case (?:let|var) [\w.]*\(([^()]{0,200})\)")
_LABEL = re.compile(r"\n[ \t]*(case |default:)")
_OBSERVERS = re.compile(r"\{\s*(?:didSet|willSet)\b")
_KEYWORD_CALL = re.compile(r"([gs]et)(?<![\w.]...)\(")
_NAME = re.compile(r"\w+")


def extract(path: str, text: str, language: str) -> Facts:
    reader = _Swift(text)
    if path.rpartition("/")[2] == "Package.swift":
        reader.facts.config["targets"] = _targets(reader.source)
    facts = reader.read()
    # The step keeps an extended type from being taken for one that this file defines.
    facts.uses += sorted(
        {f"{it.name}.self" for it in facts.symbols if it.kind == "extension" and it.name[0] != "["}
    )
    return facts


def _targets(source: Source) -> dict[str, str]:
    """The folder of each module that a package's manifest declares."""
    folders = {}
    for target in _TARGET.finditer(source.code):
        name = source.string(*target.span(3))
        items = source.items(target.end(2) - 1)
        given = next(filter(None, (_PATH.match(source.code, first) for first, _ in items)), None)
        if given:
            folders[name] = source.string(*given.span(1))
        else:  # a dependency is written alike, and must not undo its target's path
            folders.setdefault(name, f"{'Tests' if target[1] == 'testTarget' else 'Sources'}/{name}")
    return folders


class _Swift(KeywordFirstReader):
    scanner = scanner.Scanner(
        scanner.LINE_COMMENT,
        scanner.nested_comment(),
        scanner.literal(
            r'#(?P<hashes>#{0,9})(?:"""(?s:.*?)(?:"""#(?P=hashes)|\Z)|".*?(?:"#(?P=hashes)|(?=\n)|\Z))'
        ),
        scanner.literal(r"#/(?s:.*?)(?:/#|\Z)"),
        scanner.interpolated('"""', '"""', r"\\\("),
        scanner.literal(r'"[^"\\\n]*"'),
        scanner.interpolated('"', r'"|(?=\n)', r"\\\("),
        scanner.literal(r"/(?<=[(=:,] /)(?![ /*])(?:[^/\\\n]|\\.){1,200}/"),
        BACKTICKED,
    )
    types = Types(
        builtins="Void Never",
        unknowns="Any AnyObject",
        wrappers="Optional",
        containers=" ".join(_COLLECTIONS),
        modifiers="some any inout",
        selves="Self",
    )
    style = CallStyle(
        keywords="if else for while repeat do switch case guard return throw catch try await in is as where defer "
        "let var func get set willSet didSet throws async rethrows escaping autoclosure Sendable",
        separators=". ?. !.",
        selves="self Self",
        prefixes="try? try! try await &",
        suffixes="? !",
    )
    keywords = (
        "func let var class struct enum protocol actor extension typealias associatedtype init deinit "
        "subscript case"
    )
    modifiers = modifier_pattern(
        "public private fileprivate internal package open final static class override mutating nonmutating lazy "
        "weak unowned required convenience dynamic indirect nonisolated optional prefix postfix infix consuming "
        "borrowing distributed"
    )
    type_kinds = {  # noqa: RUF012
        "class": "class", "actor": "class", "struct": "struct", "enum": "enum", "protocol": "interface",
        "extension": "extension", "typealias": "type", "associatedtype": "type",
    }  # fmt: skip
    function_keywords = frozenset({"func"})
    value_keywords = frozenset({"let", "var"})
    type_name = re.compile(
        rf" +(?!(?:func|var|let|subscript|override|final|public|open|private|in|else|as)\b)"
        rf"(?P<name>\w[\w.]*|\[\w+\])(?P<generics>{ANGLES})?"
    )
    function_name = re.compile(rf"\s+(?P<name>\w+|[^\s\w(]+)(?: ?(?P<generics>{ANGLES}))?(?=\s*\()")
    value_name = re.compile(r" +(?P<name>\w+)")
    result = re.compile(rf"(?:\s|async|rethrows|throws(?:\([\w. ]*\))?)*->\s*({TYPE})")
    loop = re.compile(r"for (?:try )?(?:await )?(?!case\b)([\w ,()]{1,80}?) in ")

    def mask(self, text: str) -> str:
        return select_branches(without_owner_arguments(super().mask(text)))

    def read_imports(self) -> None:
        for match in _IMPORT.finditer(self.code):
            is_exported = self.code.endswith("@_exported ", 0, match.start())
            self.add_import(match[1], "*", "", match, "export" if is_exported else "")

    def read_declarations(self) -> None:
        self.bodies.update(match.start() for match in _OBSERVERS.finditer(self.code))
        self.conditions: list[tuple[int, int]] = []  # each keyword, and the `{` that ends its condition
        for start, keyword in find_words(self.code, _CONDITION.split()):
            ends_repeat = keyword == "while" and self.code.endswith("} ", 0, start)
            if not ends_repeat and not self.code.startswith(":", start + len(keyword)):
                self.conditions.append(
                    (start, self.source.find(BLOCK_OR_SEMICOLON, start + len(keyword), len(self.code)))
                )
        self.bodies.update(block for _, block in self.conditions)
        # Where the cases of each switch start, by its `{`.
        self.labels: dict[int, list[int]] = {
            block: [] for start, block in self.conditions if self.code.startswith("switch", start)
        }
        for label in _LABEL.finditer(self.code):
            if not self.code.endswith(",", 0, label.start()):  # else it is a clause of a `guard`
                self.labels.get(self.source.block(label.start(1)), []).append(label.start(1))
        super().read_declarations()

    def local_end(self, position: int) -> int:
        """What ``if let`` binds ends with its block, and what a case binds with that case."""
        source, end = self.source, super().local_end(position)
        if index := bisect_left(self.conditions, (position, 0)):
            start, block = self.conditions[index - 1]
            if position < block and block in source.closers and source.block(start) == source.block(position):
                return min(end, source.after(block))
        labels = self.labels.get(source.block(position), [])
        index = bisect_right(labels, position)
        return min(end, labels[index]) if index < len(labels) else end

    def read_calls(self) -> None:
        super().read_calls()
        read_keyword_calls(self, _KEYWORD_CALL)
        read_mentions(self, lambda name: name.lstrip("_")[:1].islower() and name != "self")

    def read_function(self, position: int, after: int) -> Symbol | None:
        owner, is_member = self.owners[-1], self.is_member(position)
        symbol = super().read_function(position, after)
        if symbol and is_member and owner.kind == "extension":
            self.mark_extension(symbol, owner.name + "<Any>" if owner.name in _COLLECTIONS else owner.name)
        return symbol

    def read_other(self, keyword: str, position: int, after: int) -> None:
        if not self.is_member(position) or not self.owners[-1].name:
            return
        if keyword == "case":
            self._read_cases(position, after)
        elif keyword == "deinit":
            self.add_callable(keyword, "method", position, after)
        elif header := _INITIALIZER.match(self.code, after):
            self.note_generics(header[1])
            symbol = self.add_callable(
                keyword, "constructor" if keyword == "init" else "method", position, header.end()
            )
            symbol.type = "@" if keyword == "init" else symbol.type

    def _read_cases(self, position: int, after: int) -> None:
        source = self.source
        end = self.statement_end(position, after, indentation(source, position))
        for index, (first, last) in enumerate(source.split(after, end)):
            if name := _NAME.match(self.code, first):
                start = first if index else self.start_of(position)
                self.outline.add(self.spelling(*name.span()), "constant", start, last, type="@")
                self.scope.not_calls.add(name.end())
        self.resume = end

    def loop_end(self, start: int) -> int:
        return headers.end_of_body(self.source, start)

    def bind_locals(self) -> None:
        super().bind_locals()
        for case in _CASE_LET.finditer(self.code):
            self.bind_all(
                [(name, "") for name in _NAME.findall(case[1])], case.end(), self.local_end(case.end())
            )
        for captures in _CAPTURES.finditer(self.code):
            for name in _CAPTURED.finditer(self.code, *captures.span(1)):
                self.scope.bind(
                    name[1], (name.end(), ""), captures.end(), self.source.closers[captures.start()]
                )
        bind_block_parameters(self, _LAMBDA_HEAD, "$0")
