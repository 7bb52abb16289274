"""The refs of a script's expressions."""

from __future__ import annotations

import re
from weakref import proxy

from coldstart.languages.engine.braces.calls import Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Protocol

    from coldstart.languages.engine.braces.chains import CallStyle
    from coldstart.languages.engine.braces.source import Source

    class Script(Protocol):
        """What is needed of the ``script.Script`` that owns the scope."""

        source: Source
        loads: dict[int, str]

        @property
        def functions(self) -> Container[int]: ...
        def at(self, position: int) -> str: ...
        def angle_end(self, opener: int) -> int: ...
        def type_end(self, position: int) -> int: ...
        def type_ref(self, start: int, end: int) -> str: ...


_AFTER_VALUE = re.compile(
    r"!?\s*(?:(as\s+(?!const\b)(?:(?:unknown|any)\s+as\s+)?)"
    r"|([-+*/%<>&`\"]|[=!]=|in\b|instanceof\b))"
)
_STRING = re.compile(r'"+(?![".])')
_NEW_CONTAINER = re.compile(r"new ((?:Weak)?(?:Map|Set)|Array)<")
_COPY = re.compile(r"\{\s*\.\.\.(?=[\w$.]+\s*\})")
_VALUES_OF = "Object.values("
# Calls whose result is used as the component that they are given, or that they load.
_WRAPPED = re.compile(r"(?:React\.)?(?:memo|forwardRef|observer)\(\s*(?=[A-Z][\w$]*\s*[,)])")
_LAZY = re.compile(
    r"(?:React\.)?(?:lazy|dynamic|loadable|defineAsyncComponent)\(\s*(?:async\s*)?\(\)\s*=>\s*(?:await\s+)?"
    r"import\s*(?=\()"
)
_PICKED = re.compile(r"\s*\.then\(\s*\(?(\w+)\)?\s*=>\s*(?:\(\{\s*default:\s*)?\1(\.[\w$]+)\s*[,})]")


class ScriptScope(Scope):
    def __init__(self, script: Script, style: CallStyle) -> None:
        super().__init__(script.source, style)
        self._script: Script = proxy(script)  # no cycle: workers run without the collector

    def choice(self, position: int) -> str:
        return "" if self.source.skip_space(position) in self._script.functions else super().choice(position)

    def operand(self, position: int) -> str:
        script, code = self._script, self.source.code
        position = self.source.skip_space(position)
        if position in script.functions:
            return "?"
        if _STRING.match(code, position):
            return "!"
        if wrapped := _WRAPPED.match(code, position):
            return self.read(wrapped.end())[0]
        if script.loads and (lazy := _LAZY.match(code, position)):
            return self._loaded_component(lazy.end())
        if script.at(position) == "{":
            copied = _COPY.match(code, position)
            ref, end = self.read(copied.end())[0] if copied else "?", self.source.after(position)
        elif script.at(position) == "[":
            ref, end = "?*", self.source.after(position)
        elif made := _NEW_CONTAINER.match(code, position):
            return script.type_ref(made.start(1), script.angle_end(made.end() - 1))
        elif code.startswith(_VALUES_OF, position):
            opener = position + len(_VALUES_OF) - 1
            ref, end = self.follow(self.read(opener + 1)[0], self.source.after(opener))
        else:
            ref, end = self.read(position)
        following = _AFTER_VALUE.match(code, end)
        if following and following[1]:
            return script.type_ref(following.end(), script.type_end(following.end()))
        return "?" if following or code[position : position + 1] == "!" else ref.removesuffix(".bind()")

    def group(self, opener: int) -> str:
        return self._script.loads.get(opener) or (
            "?" if opener in self._script.functions else self.operand(opener + 1)
        )

    def _read_head(self, name: str, end: int, position: int) -> tuple[str, int]:
        if end in self._script.loads:
            return self._script.loads[end], self.source.after(end)
        return super()._read_head(name, end, position)

    def _loaded_component(self, opener: int) -> str:
        module, after = self._script.loads.get(opener), self.source.after(opener)
        if picked := _PICKED.match(self.source.code, after):
            return module + picked[2] if module else "?"
        return (
            module + ".default" if module and self._script.at(self.source.skip_space(after)) != "." else "?"
        )
