"""The locals and calls of C and C++ functions and macros."""

from __future__ import annotations

import re

from coldstart.languages.c.callbacks import Callbacks
from coldstart.languages.c.spelling import ANGLES, PRIMITIVES, is_operator, type_ref, typed_name
from coldstart.languages.engine.braces import headers
from coldstart.languages.engine.braces.calls import Scope
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.languages.engine.passed_names import NOT_CALLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.source import Source
    from coldstart.languages.engine.facts import Call

_KEYWORDS = (
    "if for while switch return sizeof else do case goto defined typeof __typeof__ asm __asm__ volatile "
    f"__volatile__ _Static_assert static_assert _Generic alignof const {PRIMITIVES}"
)
_CPP_KEYWORDS = " catch throw new delete noexcept typeid constexpr requires co_return co_await auto"
_NOT_TYPES = frozenset((_KEYWORDS + _CPP_KEYWORDS).split()) - {"auto", *PRIMITIVES.split()}
_C_STYLE = CallStyle(_KEYWORDS, ". ->", "", "", "& *", name_characters="", type_arguments=False)
_CPP_STYLE = CallStyle(_KEYWORDS + _CPP_KEYWORDS, ". -> ::", "this", "", "new & *", name_characters="")

# `a * b` and `a && b` are sums, but `A* b` and `a *b` declare.
_LOCAL = re.compile(
    r"[;{}(,]\s*(?:(?:const|static|constexpr|struct|union|unsigned|typename)\s+){0,3}"
    rf"([A-Za-z_][\w:]*(?:{ANGLES}(?:::\w+|)|))(?: const|)(?:[*&]+\s+|\s+[*&]+|\s+|\s\*\s(?=\w+ =))(?:const\s+|)"
    r"([A-Za-z_]\w*)\s*(?=([=;,(){\[]|:(?!:)))"
)
_LAMBDA_TAIL = re.compile(r"[\w\s:<>,*&-]{0,200}\{")
_LONGEST_PARAMETERS = 400
_CAPTURES = re.compile(r"\[(?<![\w\])]\[)[\w&=*, ]{0,200}?\w = [^\[\];{}]{1,200}\] ?")
_CAPTURE = re.compile(r"(\w+) = ")
_MEMBER = re.compile(r"->|\.[^\W\d]")
_CAST = re.compile(r"\(\s*([\w\s:<>,]{1,200}[\s*&]{0,9})\)\s*[\w(&*]")
# Constructions without parentheses: `new Tile;`, and `return Tile{1}`, whose name is read backwards.
_BARE_NEW = re.compile(r"new (?<!\wnew )([\w:]+)(?=[;,)]| ?\{)")
_BRACE_AFTER_NAME = re.compile(r"\{(?<=\w\{)")
_BRACED_TYPE = re.compile(r"([\w:]+)\s*(?:[=(,]|(?:nruter|worht)\b)")
_STRUCTURED_BINDING = re.compile(r"auto[ &]{1,4}\[([\w, ]{1,200})\]")
# Type arguments that end in a function type, as in `make<void(int)>(x)`, and their start, backwards.
_AFTER_FUNCTION_TYPE = re.compile(r"\)(>{1,3})\(")
_BEFORE_FUNCTION_TYPE = re.compile(r"[\w\s:,*&]{1,100}<")
_CALL_IN_MACRO = re.compile(r"(->|\.|#\s?|)\b([A-Za-z_]\w*) ?\(|\n")


class Bodies(Scope):
    def __init__(self, source: Source, is_cpp: bool) -> None:
        super().__init__(source, _CPP_STYLE if is_cpp else _C_STYLE)
        self.is_cpp = is_cpp
        self.callbacks = Callbacks(source)
        self._implied: list[Call] = []

    def add_function(self, parameters: list[str], start: int, stop: int, end: int) -> None:
        """Declare the locals between `start` and `stop` of a function that ends at `end`."""
        # Types matter to C only where it takes a member.
        needs_types = self.is_cpp or _MEMBER.search(self.source.code, start, stop)
        for parameter in parameters:
            if needs_types or "*" not in parameter or "(" in parameter:
                name, ref = typed_name(parameter)
                if name:
                    self.bind(name, ref, start, end)
        self.callbacks.read(start, stop, parameters)
        if needs_types:
            for local in _LOCAL.finditer(self.source.code, start, stop):
                if local[1] not in _NOT_TYPES:
                    self._bind_local(local, end)

    def add_macro(self, body: str, line: int, parameters: list[str], methods: set[str]) -> None:
        """A macro may be expanded inside a class, so a bare name may be one of the file's `methods`."""
        for before, name in _CALL_IN_MACRO.findall(body):
            if not name:
                line += 1
            elif name not in self.style.keywords and name not in parameters and "#" not in before:
                self._implied.append(("?." + name if before or name in methods else name, line, ANY_COUNT))

    def all_calls(self) -> list[Call]:
        self._implied += (
            (name.replace("::", "."), self.source.line(position), NOT_CALLED)
            for name, position in self.callbacks.found
            if self.lookup(name, position) == name
        )
        if not self.is_cpp:
            return self.calls() + self._implied
        source = self.source
        for binding in _STRUCTURED_BINDING.finditer(source.code):
            for name in binding[1].replace(",", " ").split():
                self.bind(name, "?", binding.end(), source.block_end(binding.end()))
        for captures in _CAPTURES.finditer(source.code):
            body = self._body_after(captures.end())
            for named in _CAPTURE.finditer(source.code, *captures.span()) if body >= 0 else ():
                self.bind(named[1], (named.end(), ""), body, source.after(body))
        self._overlook_function_types()
        self._add_bare_constructions()
        return [call for call in self.calls() + self._implied if not is_operator(call[0])]

    def group(self, opener: int) -> str:
        cast = _CAST.match(self.source.code, opener + 1)
        return (type_ref(cast[1]) or "?") if cast else super().group(opener)

    def _overlook_function_types(self) -> None:
        size = len(self.source.code)
        ranges: list[tuple[int, int]] = []
        for closing in _AFTER_FUNCTION_TYPE.finditer(self.source.code):
            start = self.source.opener(closing.start())
            for _ in closing[1]:
                opening = _BEFORE_FUNCTION_TYPE.match(self._reversed, size - start) if start > 0 else None
                start = size - opening.end() if opening else -1
            if start > (ranges[-1][1] if ranges else 0):
                ranges.append((start + 1, closing.end() - 2))
        self.overlook(ranges)

    def _add_bare_constructions(self) -> None:
        code = self.source.code
        for new in _BARE_NEW.finditer(code):
            self._add_construction(new[1], self.source.skip_space(new.end()))
        for brace in _BRACE_AFTER_NAME.finditer(code):
            written = _BRACED_TYPE.match(self._reversed, len(code) - brace.start())
            if written and brace.start() not in self.not_calls:
                self._add_construction(written[1][::-1], brace.start())

    def _bind_local(self, local: re.Match[str], function_end: int) -> None:
        source = self.source
        written, name, following = local.groups()
        end = source.block_end(local.end()) if self.is_cpp else function_end
        if self.is_cpp and local[0][0] in "(," and (body := self._lambda_body(local.start())) >= 0:
            end = source.after(body)
        elif local[0][0] == "(" and self.is_cpp:
            end = headers.end_after_brackets(source, local.start())
        if written == "auto" and following in "=:(":
            self.infer(name, local.end() + 1, end, "[]" if following == ":" else "")
        else:
            self.bind(name, type_ref(written) + ("*" if following == "[" else "") or "?", local.end(), end)
        if following == "(":
            self.not_calls.add(local.end())
        if self.is_cpp and following in "({;" and "*" not in local[0] and "&" not in local[0]:
            self._add_construction(written, local.end())

    def _lambda_body(self, position: int) -> int:
        """The `{` of the lambda whose parameters open before this offset, or -1."""
        code = self.source.code
        start = max(0, position - _LONGEST_PARAMETERS)
        opener = max(code.rfind("](", start, position + 1) + 1, code.rfind("] (", start, position + 1) + 2)
        return self._body_after(opener) if opener > 1 and self.source.closers[opener] > position else -1

    def _body_after(self, position: int) -> int:
        """The same, given the end of its captures."""
        code = self.source.code
        tail = _LAMBDA_TAIL.match(
            code, self.source.after(position) if code.startswith("(", position) else position
        )
        return tail.end() - 1 if tail else -1

    def _add_construction(self, written: str, position: int) -> None:
        """`Tile tile(1);` calls the constructor."""
        ref = type_ref(written if ">::" in written else written.partition("<")[0])
        if ref not in ("", "?", "!") and not ref.startswith("std."):
            count = self.source.count(position) if position in self.source.closers else 0
            self._implied.append((ref, self.source.line(position), count))
