"""The ref (see ``engine.facts``) of the expression that ends at an offset, with locals replaced."""

from __future__ import annotations

from coldstart.languages.sightings.cursor import Cursor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.registry import Language

_MOST_STEPS = 40
_MOST_NESTED = 8
# No value ends in one of these, so a bracket after it opens a group or a literal.
_KEYWORDS = """if elif else for foreach while do switch when match case default return throw throws raise yield
    await new in of is as not and or typeof sizeof delete del assert instanceof extends implements range go defer
    catch try with lambda goto break continue export import from satisfies keyof echo print unless until then mut"""
KEYWORDS = frozenset(_KEYWORDS.split())
_PREFIXES = ("new", "await", "try", "mut")


class Chains(Cursor):
    """``local(name, offset)`` gives the ref of the local of that name there, or ""."""

    def __init__(self, code: str, language: Language, local: Callable[[str, int], str]) -> None:
        super().__init__(code, language.letters)
        self.language = language
        self.local = local
        self._depth = 0

    def separator_before(self, start: int) -> int:
        """Where the ``.`` or ``->`` starts that makes the name at this offset a member; else -1."""
        code, end = self.code, self.trim(start)
        if self.at(end - 1) == ">" and self.at(self.angle_start(end) - 1) == ".":  # `Tiles.<Tile>of()`
            end = self.angle_start(end)
        for separator in self.language.separators:
            if code.endswith(separator, 0, end):
                is_range = separator == "." and self.at(end - 2) == "."
                return -1 if is_range else end - len(separator)
        return -1

    def ref_of_name(self, start: int, end: int) -> str:
        """The ref of the chain whose last name this is, though that name be a local's."""
        name, separator = self.code[start:end], self.separator_before(start)
        if separator < 0:
            return name
        receiver = self.ref_before(separator)
        if self.code.startswith("::", separator) and self.language.family == "ruby" and name[0].isupper():
            return f"{receiver.strip('?')}::{name}"
        return f"{receiver}.{self._member(name)}"

    def ref_before(self, end: int) -> str:
        steps = ""
        for _ in range(_MOST_STEPS):
            end = self.trim(end)
            last = self.at(end - 1)
            if self.is_letter(end - 1) or (last in "?!" and self.language.family == "ruby"):
                start = self.word_start(end - 1 if last in "?!" else end)
                name, separator = self.code[start:end], self.separator_before(start)
                if separator < 0:
                    return _joined(self._head(name, start, end), steps)
                if self.language.family == "ruby":
                    if name[0].isupper():
                        return self._nested(self.ref_of_name, start, end) + steps
                    steps = "()" + steps.removeprefix("()")
                steps, end = self._step(name) + steps, separator
            elif last in ")]}" and (opener := self.enclosing(end - 1)) >= 0:
                if last == ")" and self.at(opener - 1) == ".":  # Go's `value.(Tile)`
                    return _joined(self.type_at(opener + 1), steps)
                before = self._end_of_callee(opener)
                if before < 0:
                    return _joined(self._group(opener, end - 1) if last == ")" else "!", steps)
                is_repeated = last == "}" and self.at(before - 1) == ")"  # `find(a) { }` is one call
                is_slice = last == "]" and ":" in self.code[opener:end] and self.at(opener + 1) != ":"
                if not is_repeated and not is_slice:
                    steps = ("[]" if last == "]" else "()") + steps
                end = before
            elif last == "?" and self.language.family == "rust":  # a Result is a collection of its value
                steps, end = "[]" + steps, end - 1
            elif last in "!?" and self.at(end - 2) not in " \n":
                end -= 1
            elif last == ">" and (start := self.angle_start(end)) >= 0:
                end = start - len("::") if self.code.endswith("::", 0, start) else start
            else:
                return "!" if last == '"' else _joined("?", steps)
        return "?"

    def ref_after(self, start: int) -> str:
        """The ref of the chain that starts here."""
        position = self.skip(start)
        while (word := self.word_after(position)) in _PREFIXES or self.at(position) in "&*":
            position = self.skip(position + max(1, len(word)))
        end = self.chain_end(position)
        if self.word_after(end) == "as":
            return self.type_at(self.skip(end) + len("as"))
        return self._nested(self.ref_before, end) if end > position else "?"

    def chain_end(self, position: int) -> int:
        position = self.word_end(position)
        for _ in range(_MOST_STEPS):
            following = self.skip(position)
            separator = next(
                (it for it in self.language.separators if self.code.startswith(it, following)), ""
            )
            if separator:
                position = self.word_end(self.skip(following + len(separator)))
            elif self.at(opener := self.angle_end(position)) in "([":
                position = self.closer(opener) + 1
            else:
                break
        return position

    def type_at(self, start: int) -> str:
        """The ref of the type that is written from here on, as far as that is a name."""
        start = self.skip(start, " \t\n*&?!")
        while (word := self.word_after(start)) in ("struct", "const", "final", "readonly"):
            start = self.skip(start + len(word))
        end = self.word_end(start)
        while self.code.startswith((".", "::"), end) and self.is_letter(end + 1 + (self.at(end) == ":")):
            end = self.word_end(end + 1 + (self.at(end) == ":"))
        name = self.code[start:end].replace("::", ".")
        if name in ("Partial", "Readonly", "Required", "Omit", "Pick", "Promise") and self.at(end) == "<":
            return self._nested(self.type_at, end + 1)
        if not name or name in ("any", "unknown"):
            return "?"
        return name + "*" if self.code.startswith("[]", self.angle_end(end)) else name

    def _nested(self, read: Callable[..., str], *offsets: int) -> str:
        if self._depth >= _MOST_NESTED:
            return "?"
        self._depth += 1
        ref = read(*offsets)
        self._depth -= 1
        return ref

    def _step(self, name: str) -> str:
        is_same_value = (self.language.family, name) in (
            ("rust", "await"),
            ("python", "__class__"),
            ("ruby", "new"),
        )
        return "" if is_same_value else "." + self._member(name)

    def _member(self, name: str) -> str:
        """PHP writes a static property with its sigil."""
        return name.removeprefix("$") if self.language.family == "php" else name

    def _head(self, name: str, start: int, end: int) -> str:
        language, following = self.language, self.at(end)
        if name in language.selves:
            return self.local("@", start) or "@"
        if name in language.supers:
            return "^"
        if name[0].isdigit():
            return "!"
        if self.code.startswith("::", end) and language.family in ("rust", "c"):
            return name
        if following == "(" and language.type_first:
            return name
        local = self.local(name, start)
        if local or (name[0] == "$" and language.family == "php"):
            return local or "?"
        if language.family == "ruby" and not name[0].isupper():
            return "@." + name + ("" if name[0] == "@" or following == "(" else "()")
        return name

    def _end_of_callee(self, opener: int) -> int:
        """Where that ends which this bracket calls or indexes; -1 if it opens a group or a literal."""
        end = self.trim(opener)
        if "\n" in self.code[end:opener]:
            return -1
        if self.is_letter(end - 1):
            start = self.word_start(end)
            return -1 if self.code[start:end] in KEYWORDS and self.separator_before(start) < 0 else end
        is_attached = end == opener or self.at(opener) == "{"
        if self.code.endswith("?.", 0, end):
            return end - 2
        is_generic = self.at(end - 1) == ">" and self.angle_start(end) >= 0
        is_forced = self.at(end - 1) in "!?" and (self.is_letter(end - 2) or self.at(end - 2) in ")]")
        return end if is_attached and (self.at(end - 1) in ")]" or is_generic or is_forced) else -1

    def _group(self, opener: int, closer: int) -> str:
        first = self.skip(opener + 1)
        if self.at(first) == "(" and self.language.type_first:
            rest = self.skip(self.closer(first) + 1)
            if self.is_letter(rest) or self.at(rest) in "(&*":
                return self.type_at(first + 1)
        cast = max(self.code.rfind(word, opener, closer) for word in (" as ", " as!", " as?"))
        if cast >= 0 and self.enclosing(cast) == opener:
            return self.type_at(cast + len(" as"))
        while (word := self.word_after(first)) in _PREFIXES or self.at(first) in "&*":
            first = self.skip(first + max(1, len(word)))
        return self.ref_after(first) if self.skip(self.chain_end(first), " \t\n!") >= closer else "?"


def _joined(head: str, steps: str) -> str:
    if head == "^" or head == "!":
        return head + steps.removeprefix("()") if head == "^" else head
    return head[:-1] + steps[2:] if head[-1] == "*" and steps.startswith("[]") else head + steps
