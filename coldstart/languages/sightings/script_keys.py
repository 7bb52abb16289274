"""The type that TypeScript expects where an object, a callback or a component's attribute is written.

A ref reaches a parameter's type by its place: ``draw.0`` is that of the first of ``draw``.
"""

from __future__ import annotations

from coldstart.languages.sightings.chains import KEYWORDS
from coldstart.languages.sightings.keys import MOST_NESTED, Keys

_MOST_ARGUMENTS = 20
_MOST_ATTRIBUTES = 60  # with a hole, before one in its tag
_MOST_EARLIER = 50  # occurrences of a parameter, searched for its declaration
_ADDING = (".push", ".unshift", ".add", ".set")


class ScriptKeys(Keys):
    def is_pattern(self, opener: int) -> bool:
        code = self._code
        for _ in range(MOST_NESTED):
            after, last = code.skip(code.closer(opener) + 1), code.at(code.trim(opener) - 1)
            if (code.at(after) == "=" and code.at(after + 1) != "=") or code.word_after(after) == "of":
                return True
            opener = code.enclosing(opener)
            if code.at(opener) == "(":
                return last in "(," and self._are_parameters(opener)
            if last != ":" or code.at(opener) != "{":
                break
        return False

    def owner(self, opener: int, depth: int = 0) -> str:
        code = self._code
        if depth > MOST_NESTED or opener < 0:
            return "?"
        after = code.skip(code.closer(opener) + 1)
        word = code.word_after(after)
        if word in ("as", "satisfies") and code.word_after(after + len(word)) != "const":
            return code.type_at(after + len(word))
        if code.at(after) == ":" and code.at(code.trim(opener) - 1) != "?":
            return code.type_at(after + 1)
        if code.at(after) == "=" or word == "of":  # a pattern has the members of the value that it is given
            return code.ref_after(after + max(1, len(word))) + ("[]" if word else "")
        return self._expected(opener, depth)

    def parameter(self, name: str, position: int, line: int) -> str:
        """The ref of an untyped parameter that is declared from this line on, and used at this offset."""
        code = self._code
        for _ in range(_MOST_EARLIER):
            position = code.code.rfind(name, 0, position)
            if position < 0 or self._context.line_at(position) < line:
                break
            after = code.skip(position + len(name))
            if code.is_letter(position - 1) or code.at(position - 1) == ".":
                continue
            if code.code.startswith("=>", after):
                return self._expected(self._before_async(position), 1) + ".0"
            if code.at(after) in ",)" and self._are_parameters(code.enclosing(position)):
                return self._expected(position, 1)
        return "?"

    def component(self, text: str, start: int, end: int) -> str:
        """If this is the name of an attribute in JSX, the ref of the component's properties; else ""."""
        code, position = self._code, start
        if not text[start - 1 : start].isspace() or text[end : end + 1] != "=":
            return ""
        for _ in range(_MOST_ATTRIBUTES):
            least = max(0, position - 2000)
            before = least + len(code.code[least:position].rstrip('"\n'))
            if ">" in text[before:position]:
                break
            if code.at(before - 1) != ")":
                tag = text[max(0, before - 200) : before].rpartition("<")[2]
                return tag + ".0" if tag[:1].isupper() and tag.replace(".", "_").isidentifier() else ""
            position = max(0, code.enclosing(before - 1))
        return ""

    def _expected(self, start: int, depth: int) -> str:
        """Of the value that starts here."""
        code = self._code
        end = code.trim(start)
        last = code.at(end - 1)
        if code.code.endswith(("??", "||"), 0, end):
            return code.ref_before(end - len("??"))
        if last == ":":
            return self._key_before(end - 1, depth)
        if last == "=":
            target = code.trim(end - 1)
            line = code.line_before(target)
            colon = line.find(": ")
            return code.type_at(target - len(line) + colon + 1) if colon >= 0 else code.ref_before(target)
        if code.word_before(end) == "return" or code.code.endswith("=> (", 0, end):
            return self._context.result(start)
        outer = code.enclosing(start)
        if last not in "([," or depth > MOST_NESTED:
            return "?"
        if code.at(outer) == "[":
            return self.owner(outer, depth + 1) + "[]"
        if code.at(outer) != "(":
            return "?"
        if self._are_parameters(outer):
            return f"{self._function(outer, depth + 1)}.{self._place(outer, start)}"
        callee = code.ref_before(outer)
        if callee.endswith(_ADDING):
            return callee.rpartition(".")[0] + "[]"
        _, new, made = code.line_before(outer).rpartition("new ")
        constructor = ".constructor" if new and made.replace(".", "_").isidentifier() else ""
        return f"{callee}{constructor}.{self._place(outer, start)}"

    def _function(self, parameters: int, depth: int) -> str:
        """The type that is expected of the function whose parameters open here."""
        code = self._code
        end = code.trim(parameters)
        start = code.word_start(end)
        word = code.code[start:end]
        if word in ("", "async", "function"):
            return self._expected(self._before_async(start if word else parameters), depth)
        opener = self.bracket_of(start, end, is_method=True)
        return f"{self.owner(opener, depth)}.{word}" if opener >= 0 else "?"

    def _before_async(self, start: int) -> int:
        return self._code.trim(start) - len("async") if self._code.word_before(start) == "async" else start

    def _are_parameters(self, opener: int) -> bool:
        code = self._code
        if code.at(opener) != "(" or code.word_before(opener) in KEYWORDS:
            return False
        return code.code.startswith(("=>", "{", ":"), code.skip(code.closer(opener) + 1))

    def _place(self, opener: int, position: int) -> int:
        """How many items of a list come before the one at this offset."""
        code = self._code
        count, comma = 0, opener
        while count < _MOST_ARGUMENTS and (comma := code.code.find(",", comma + 1, position)) >= 0:
            inner = code.enclosing(comma)
            count, comma = (count + 1, comma) if inner == opener else (count, max(comma, code.closer(inner)))
        return count
