"""Whose member a name is where no receiver stands before it: ``Tile(size=1)``, ``Tile{Size: 1}``."""

from __future__ import annotations

from coldstart.languages.sightings.chains import KEYWORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.sightings.chains import Chains
    from coldstart.languages.sightings.context import Context

MOST_NESTED = 8


class Keys:
    def __init__(self, code: Chains, context: Context) -> None:
        self._code = code
        self._context = context
        self._family = code.language.family

    def bracket_of(self, start: int, end: int, is_method: bool = False) -> int:
        """The bracket in which this name is a key, or -1."""
        code, forms = self._code, self._code.language.keys
        before, after = code.trim(start), code.skip(end)
        if is_method and code.word_before(before) == "async":
            before = code.trim(before - len("async"))
        if self._family == "c" and code.at(before - 1) == ".":
            before = code.trim(before - 1)
        elif self._family == "c":
            return -1
        mark = code.at(after)
        if code.at(before - 1) not in "({[," or code.code[after : after + 2] in ("==", "=>", "::", ":="):
            return -1
        if "{," in forms and (mark in ",}=" or (mark == "(" and is_method)):
            mark = ","
        if not any(form[1] == mark for form in forms):
            return -1
        opener = code.enclosing(start)
        if self._family == "csharp" and code.at(opener) + mark == "{:":  # a pattern
            return opener
        if self._family == "csharp" and code.at(opener) + mark == "(=":
            return opener if self._is_attribute(opener) else -1
        if code.line_before(start).startswith("case "):
            return -1
        return opener if code.at(opener) + mark in forms and self._takes_keys(opener) else -1

    def is_pattern(self, opener: int) -> bool:
        """Whether the keys in this bracket take a value apart, and so are read."""
        code = self._code
        if self._family == "csharp":
            return code.at(opener) == "{" and code.at(code.skip(code.word_end(code.skip(opener + 1)))) in ":."
        after = code.skip(code.closer(opener) + 1, " \t\n)") if self._family == "rust" else -1
        return code.at(after) in "=|" and code.code[after : after + 2] not in ("==", "||")

    def owner(self, opener: int, depth: int = 0) -> str:
        """The ref of what is called, built or taken apart with the keys in this bracket."""
        code = self._code
        if depth > MOST_NESTED:
            return "?"
        end = code.trim(opener)
        if self._family == "go":
            return self._go_literal(opener, end, depth)
        if self._family == "c":
            return self._initialised(opener, end, depth)
        if (word := code.word_before(end)) in ("with", "is"):
            return code.ref_before(end - len(word))
        if self._family == "csharp" and self.is_pattern(opener) and not word[:1].isupper():
            return self._key_before(end - 1, depth) if code.at(end - 1) == ":" else "?"
        ref = code.ref_before(end).removesuffix("()")
        if self._family == "csharp" and self._is_attribute(opener) and not ref.endswith("Attribute"):
            return ref + "Attribute"
        return "?" if ref == "new" or code.at(opener) == "[" else ref.removesuffix(".copy")

    def _takes_keys(self, opener: int) -> bool:
        code = self._code
        end = code.trim(opener)
        word = code.word_before(end)
        if code.at(opener) == "(":
            is_declared = code.word_before(end - len(word)) in ("def", "fun", "func", "class")
            if is_declared or (word in ("init", "constructor") and code.at(end - len(word) - 1) != "."):
                return False  # these are parameters
            is_annotation = code.at(end - len(word) - 1) == "@"
            if code.language.name == "java":
                return is_annotation
            return (bool(word) and word not in KEYWORDS) or code.at(end - 1) in ")]>" or word == "new"
        if self._family == "csharp":
            start = code.trim(code.enclosing(end - 1)) if code.at(end - 1) == ")" else end
            return word == "with" or "new" in code.line_before(start).replace("(", " ").split()[-3:]
        if self._family == "rust":
            return word[:1].isupper() and "->" not in code.line_before(end)
        if self._family == "javascript":
            return code.at(end - 1) not in ")>;}" and word not in ("else", "try", "do", "finally", "export")
        return True

    def _is_attribute(self, opener: int) -> bool:
        """C#'s ``[Tag(``."""
        code = self._code
        outer = code.enclosing(opener)
        return (
            code.at(opener) == "("
            and code.at(outer) == "["
            and code.line_before(outer).rstrip()[-1:] in "(,]{"
        )

    def _key_before(self, colon: int, depth: int) -> str:
        """The ref of the member whose value follows this colon, in the literal around it."""
        code = self._code
        end = code.trim(colon)
        start = code.word_start(end)
        outer = self.bracket_of(start, end) if start < end else -1
        return f"{self.owner(outer, depth + 1)}.{code.code[start:end]}" if outer >= 0 else "?"

    def _go_literal(self, opener: int, end: int, depth: int) -> str:
        code = self._code
        if code.at(end - 1) in "{,:":  # its type is left out, as that of an element
            outer = code.enclosing(opener)
            return self.owner(outer, depth + 1) + "[]" if outer >= 0 else "?"
        if code.at(end - 1) == "}":  # `[]struct{ size int }{`
            return self._context.declarer(code.enclosing(end - 1))
        if code.at(end - 1) == "]":  # `Set[Tile]{`
            end = code.enclosing(end - 1)
        start = code.word_start(end)
        if code.at(start - 1) == ".":
            start = code.word_start(start - 1)
        if start == end or (end < opener and code.at(end) != "["):
            return "!"
        is_element = code.at(start - 1 - (code.at(start - 1) == "*")) == "]"
        return code.code[start:end] + ("*" if is_element else "")

    def _initialised(self, opener: int, end: int, depth: int) -> str:
        """C's ``struct tile t = {`` and ``(struct tile){``."""
        code = self._code
        if code.at(end - 1) == ")":
            return code.type_at(code.enclosing(end - 1) + 1)
        if code.at(end - 1) in "{,":
            return self.owner(code.enclosing(opener), depth + 1)
        if code.at(end - 1) != "=":
            return code.ref_before(end)
        end = code.trim(end - 1)
        if code.at(end - 1) == "]":
            end = code.trim(code.enclosing(end - 1))
        if code.at(end - 1) in "{,":
            return self.owner(code.enclosing(end), depth + 1)
        start = code.word_start(end)
        return self._key_before(end, depth) if code.at(start - 1) == "." else code.word_before(start) or "?"
