"""The locals and calls of C and C++ functions and macros."""

from __future__ import annotations

import re

from coldstart.languages.braces.calls import Scope
from coldstart.languages.braces.chains import CallStyle
from coldstart.languages.cfamily.spelling import ANGLES, PRIMITIVES, is_operator, type_ref, typed_name
from coldstart.languages.facts import ANY_COUNT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.braces.source import Source
    from coldstart.languages.facts import Call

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
_MEMBER_CALL = re.compile(r"(?:->|\.)\w+\s?\(")
_CAST = re.compile(r"\(\s*([\w\s:<>,]{1,200}[\s*&]{0,9})\)\s*[\w(&*]")
# `.read = tile_read,` is how C names a callback, and the nearest thing that it has to a caller.
_CALLBACK = re.compile(r"\.(?<=[\s{,]\.)\w+\s*=\s*&?([a-z_]\w*)\s*[,}]")
_CONSTANTS = frozenset({"true", "false", "nullptr"})
_CALL_IN_MACRO = re.compile(r"(->|\.|#\s?|)\b([A-Za-z_]\w*) ?\(|\n")


class Bodies(Scope):
    def __init__(self, source: Source, is_cpp: bool) -> None:
        super().__init__(source, _CPP_STYLE if is_cpp else _C_STYLE)
        self.is_cpp = is_cpp
        self._implied: list[Call] = []

    def add_function(self, parameters: list[str], start: int, stop: int, end: int) -> None:
        """Declare the locals between `start` and `stop` of a function that ends at `end`."""
        # Types matter to C only where it calls through a member, and most of its functions do not.
        needs_types = self.is_cpp or _MEMBER_CALL.search(self.source.code, start, stop)
        for parameter in parameters:
            if needs_types or "*" not in parameter or "(" in parameter:
                name, ref = typed_name(parameter)
                if name:
                    self.bind(name, ref, start, end)
        if needs_types:
            for local in _LOCAL.finditer(self.source.code, start, stop):
                if local[1] not in _NOT_TYPES:
                    self._bind_local(local, end)

    def add_initializer(self, start: int, end: int) -> None:
        for callback in _CALLBACK.finditer(self.source.code, start, end):
            if callback[1] not in _CONSTANTS:
                self._implied.append((callback[1], self.source.line(callback.start(1)), ANY_COUNT))

    def add_macro(self, body: str, line: int, parameters: list[str]) -> None:
        for before, name in _CALL_IN_MACRO.findall(body):
            if not name:
                line += 1
            elif name not in self.style.keywords and name not in parameters and "#" not in before:
                self._implied.append(("?." + name if before else name, line, ANY_COUNT))

    def all_calls(self) -> list[Call]:
        calls = self.calls() + self._implied
        return [call for call in calls if not is_operator(call[0])] if self.is_cpp else calls

    def group(self, opener: int) -> str:
        cast = _CAST.match(self.source.code, opener + 1)
        return (type_ref(cast[1]) or "?") if cast else super().group(opener)

    def _bind_local(self, local: re.Match[str], function_end: int) -> None:
        source = self.source
        written, name, following = local.groups()
        end = source.block_end(local.end()) if self.is_cpp else function_end
        if written == "auto" and following in "=:(":
            self.infer(name, local.end() + 1, end, "[]" if following == ":" else "")
        else:
            self.bind(name, type_ref(written) + "*" * (following == "[") or "?", local.end(), end)
        if following == "(":
            self.not_calls.add(local.end())
        if self.is_cpp and following in "({;" and "*" not in local[0] and "&" not in local[0]:
            self._add_construction(written, local.end())

    def _add_construction(self, written: str, position: int) -> None:
        """`Tile tile(1);` calls the constructor."""
        ref = type_ref(written if ">::" in written else written.partition("<")[0])
        if ref not in ("", "?", "!") and not ref.startswith("std."):
            count = self.source.count(position) if position in self.source.closers else 0
            self._implied.append((ref, self.source.line(position), count))
