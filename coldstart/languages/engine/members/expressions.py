"""The value of an expression where it may hold lambdas, casts and calls on string literals."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.calls import MAX_STEPS, Scope, extend
from coldstart.languages.engine.braces.source import match_end
from coldstart.languages.engine.choices import is_on_receivers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.chains import CallStyle
    from coldstart.languages.engine.braces.signatures import Types
    from coldstart.languages.engine.braces.source import Source
    from coldstart.languages.engine.facts import Call

_TYPE = r"[\w.]+(?:<[\w\s.,?<>]{0,200}>)?"
_AS = re.compile(rf"\s+as[?!]?\s+({_TYPE}|\[[\w.: ]+\])")
_CAST = re.compile(rf"\s*\(((?:[A-Z]|string\b)(?:{_TYPE})?(?:\[\])?)\??\)\s*(?=[\w(])(?!(?:as|is|to|in)\b)")
_BLOCK = re.compile(r"[ \t]*\{")
_QUOTES = re.compile('"+')
# What may follow an expression that has the type of its first chain; `a == b` does not.
_ENDS_VALUE = re.compile(r"[!?]*[ \t]*(?:[;,)}\]{\n]|:(?!:)|\?[:?]|\??\.\.\w+[(\s]|(?:else|where|case)\b|\Z)")
_ON_STRING = re.compile(r'"\s*\.(\w+)\(')


class Expressions(Scope):
    def __init__(
        self, source: Source, style: CallStyle, types: Types, generics: dict[str, str], string_type: str
    ) -> None:
        super().__init__(source, style)
        self.declared_names: set[str] = set()  # of the file's functions and methods
        self._types = types
        self._generics = generics
        self._string_type = string_type

    def lookup(self, name: str, position: int) -> str:
        """A local that is called holds some function, unless it has a type and a method shares its name."""
        ref = Scope.lookup(self, name, position)  # `super()` is too slow for so many calls
        if ref == name or (ref[0] == "{" and is_on_receivers(ref, name)):
            return ref
        code, called = self.source.code, name + "("
        if not (code.startswith(called, position) or code.endswith(called, 0, position + 1)):
            return ref
        if ref != "?" and name in self.declared_names:
            return name
        is_the_call = code.startswith("(", position)  # and not a chain that goes on from its result
        return ref if is_the_call and not ref.endswith("." + name) else "?"

    def operand(self, position: int) -> str:
        if cast := _CAST.match(self.source.code, position):
            return self._types.ref(cast[1], self._generics)
        ref, end = self.read(position)
        return ref if _ENDS_VALUE.match(self.source.code, end) else "?"

    def group(self, opener: int) -> str:
        cast = _CAST.match(self.source.code, opener + 1)
        return self._types.ref(cast[1], self._generics) if cast else super().group(opener)

    def read(self, position: int, seen_from: int = -1) -> tuple[str, int]:
        code = self.source.code
        ref, end = super().read(self.source.skip_space(position), seen_from)
        if ref == "!" and code.startswith('"', end):
            return self._string_type, match_end(_QUOTES, code, end)
        if self.trailing_blocks:
            ref, end = self._read_past_blocks(ref, end)
        cast = _AS.match(code, end)
        return (self._types.ref(cast[1], self._generics), cast.end()) if cast else (ref, end)

    def calls(self) -> list[Call]:
        """Also those on string literals, which an extension may answer."""
        source = self.source
        return super().calls() + [
            (
                f"{self._string_type}.{call[1]}",
                source.line(call.end() - 1),
                source.count(call.end() - 1),
            )
            for call in _ON_STRING.finditer(source.code)
        ]

    def _read_past_blocks(self, ref: str, end: int) -> tuple[str, int]:
        """Carries ``tiles.filter`` on through ``{ ... }.first()``."""
        source, code = self.source, self.source.code
        for _ in range(MAX_STEPS):
            block = _BLOCK.match(code, end)
            if not block or block.end() - 1 not in self.trailing_blocks:
                return ref, end
            ref, end = self.follow(
                extend(ref, "" if code[end - 1] == ")" else "()"), source.after(block.end() - 1)
            )
        return "?", end
