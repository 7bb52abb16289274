"""The text of types and parameter lists, as refs and numbers of arguments."""

from __future__ import annotations

import re
from weakref import proxy

from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# Longer text is no type that a receiver could be resolved by; the limit also bounds the recursion.
MAX_TYPE_LENGTH = 300
# A memo is emptied at this size, since a keeper lives long.
MAX_MEMO = 50_000

_NULLS = frozenset({"null", "undefined", "void", "nil", "false", "never"})
_BRACKET_OR_SEPARATOR = re.compile(r"[-=]>|[<>(){}\[\],|:]")
_NAMED = re.compile(r"([\w$]+(?:\.[\w$]+)*)\s*(?:[<\[](.*)[>\]])?", re.DOTALL)
_ANNOTATION_OR_LIFETIME = re.compile(r"@[\w.]+(?:\([^()]*\))?|'\w+")
_TYPE_PARAMETER = re.compile(
    r"(?:@\w+\s*|[+-]|(?:in|out|const|reified|each|typename|class)\s+)*(\w+)\s*(?:(?:extends\b|<:|:)([^=&+]*))?"
)


class Types:
    """A language's way of writing types. Each table is a string of names parted by spaces.

    ``builtins``    are ``!``: ``int String``
    ``unknowns``    say nothing: ``var any dynamic``
    ``wrappers``    stand for their first argument: ``Promise Box unique_ptr``
    ``containers``  hold their last argument, so that ``Map<K, Tile>`` is ``Tile*``
    ``modifiers``   are dropped from either end: ``const mut final extends``
    ``selves``      are ``@``: ``Self this``

    Understood without a table: ``a.B``, ``a::B``, ``a\\B``, ``B<C>``, ``B[C]``, ``B[]``, ``B...``, ``[B]``,
    ``[K: B]``, ``B?``, ``*B``, ``&'a B``, ``B | null`` and annotations.
    """

    def __init__(
        self,
        builtins: str = "",
        unknowns: str = "",
        wrappers: str = "",
        containers: str = "",
        modifiers: str = "",
        selves: str = "",
    ) -> None:
        self._fixed = dict.fromkeys(builtins.split(), "!")
        self._fixed.update(dict.fromkeys(unknowns.split(), "?"))
        self._fixed.update(dict.fromkeys(selves.split(), "@"))
        self._wrappers = frozenset(wrappers.split())
        self._containers = frozenset(containers.split())
        self._modifiers = frozenset(modifiers.split())
        itself = proxy(self)  # no cycle: workers run without the collector
        self._refs: Memo[str, str] = Memo(lambda text: itself._read(text), MAX_MEMO)

    def without(self, names: Iterable[str]) -> Types:
        """The same, for a file in which these names are not the library's: it imports its own ``Future``."""
        taken = self._containers.union(self._fixed).intersection(names)
        if not taken:
            return self
        other = Types()
        other._fixed = {name: ref for name, ref in self._fixed.items() if name not in taken}
        other._containers = self._containers - taken
        other._wrappers, other._modifiers = self._wrappers, self._modifiers
        return other

    def ref(self, text: str, generics: dict[str, str] | None = None) -> str:
        """The ref of a type, or ``?``. ``generics`` maps the type parameters in scope to their refs."""
        ref = self._refs[text] if len(text) <= MAX_TYPE_LENGTH else "?"
        if generics:
            name = ref.rstrip("*")
            if name in generics:
                return generics[name] + ref[len(name) :]
        return ref

    def declared(self, text: str, generics: dict[str, str] | None = None) -> str:
        """The same for ``Symbol.type`` and ``Facts.fields``, where the unknown is ""."""
        ref = self.ref(text, generics)
        return "" if ref == "?" else ref

    def bases(self, texts: Iterable[str]) -> list[str]:
        """The names of base types, without their arguments, even where they are containers."""
        names = (_NAMED.match(self._strip(text.replace("::", ".").replace("\\", "."))) for text in texts)
        return [name[1] for name in names if name]

    def generics(self, text: str) -> dict[str, str]:
        """Each type parameter's bound, from the text inside ``<T extends Tile, U: Tile, V>``."""
        matches = (_TYPE_PARAMETER.match(part) for part in split_list(text[:MAX_TYPE_LENGTH]))
        return {match[1]: self.ref(match[2] or "") for match in matches if match}

    def _read(self, text: str) -> str:
        plain = _ANNOTATION_OR_LIFETIME.sub("", text) if "@" in text or "'" in text else text
        return self._parse(plain.replace("::", ".").replace("\\", "."))

    def _strip(self, text: str) -> str:
        words = text.strip("*&?!^| \t\n").split()
        while words and words[0].strip("*&") in self._modifiers:
            del words[0]
        while words and words[-1].strip("*&") in self._modifiers:
            del words[-1]
        return " ".join(words).strip("*&?!^ ")

    def _parse(self, text: str) -> str:
        if text.isidentifier() and text not in self._modifiers:
            return self._fixed.get(text, text)
        text = self._strip(text)
        if "|" in text and len(choices := split_list(text, "|")) > 1:
            refs = {self._parse(choice) for choice in choices if choice not in _NULLS}
            refs = refs - {"!"} or refs  # a primitive has no member of ours
            return refs.pop() if len(refs) == 1 else "?"
        if text.endswith(("[]", "...")):
            return self._parse(text[: -2 if text[-1] == "]" else -3]) + "*"
        if text[:1] == "[" and text[-1] == "]":
            return self._parse("".join(split_list(text[1:-1].partition(";")[0], ":")[-1:])) + "*"
        if text[:1] == "(" and text[-1] == ")":
            return self._parse(text[1:-1])
        if text[:1] == '"' or text[:1].isdigit():
            return "!"
        match = _NAMED.fullmatch(text.lstrip("."))
        return self._named(match[1], split_list(match[2] or "")) if match else "?"

    def _named(self, name: str, arguments: list[str]) -> str:
        short = name.rpartition(".")[2]
        if arguments and short in self._wrappers:
            return self._parse(arguments[0])
        if arguments and short in self._containers:
            return self._parse(arguments[-1]) + "*"
        return self._fixed.get(name, name)


def split_list(text: str, separator: str = ",") -> list[str]:
    """The non-empty parts between separators (``,``, ``|`` or ``:``) that are outside all brackets."""
    if separator not in text:
        text = text.strip()
        return [text] if text else []
    parts, start, depth = [], 0, 0
    for match in _BRACKET_OR_SEPARATOR.finditer(text):
        mark = match[0]
        if mark in "<({[":
            depth += 1
        elif mark in ">)}]":
            depth = max(0, depth - 1)
        elif mark == separator and not depth:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    parts.append(text[start:].strip())
    return [part for part in parts if part]


def arity(parameters: list[str], optional: str = r"=(?!>)", variadic: str = r"\.\.\.") -> tuple[int, int]:
    """The least and most arguments, given the parameters' texts and patterns that mark the special ones."""
    fixed = [text for text in parameters if not re.search(variadic, text)]
    required = sum(1 for text in fixed if not re.search(optional, text))
    return required, len(fixed) if len(fixed) == len(parameters) else ANY_COUNT
