"""How a language writes ``a.b<T>.c(``: the patterns that read such a chain, and what each one means.

A chain is read backwards from its parenthesis, in a reversed copy of the code. That lets the regex
engine leap from one parenthesis to the next, where a forward pattern would be tried at every name.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.nesting import nested
from coldstart.languages.engine.braces.signatures import MAX_MEMO
from coldstart.languages.engine.braces.source import any_of, letter
from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    # (head, steps after it, characters before the parenthesis, ref). The head is "" when the chain goes
    # on from a bracket or a literal, and KEYWORD when the parenthesis belongs to no name. The ref is
    # what is called unless the head is a local, or "" when that takes more thought.
    Chain = tuple[str, str, int, str]

KEYWORD = "<keyword>"

_IN_TYPE = r"""[\w\s.,?:;*&|'"{}\[\]]*"""


class CallStyle:
    """Each table is a string of words parted by spaces.

    ``keywords``        may stand before ``(`` without being called: ``if while return``
    ``separators``      lead to a member: ``. ?. :: ->``
    ``selves, supers``  are ``@`` and ``^``
    ``prefixes``        leave an expression's value as it is: ``new await try & *``
    ``suffixes``        may stand between a name and its ``(``: the ``!`` of a macro, ``?.``, ``::``
    ``fallbacks``       give their left side if it is set, else their right: ``?? ?:``
    ``name_characters`` are allowed in names besides letters, digits and ``_``
    ``type_arguments``  whether ``f<T>(x)`` is a call
    ``callable_locals`` whether ``f()`` can mean a local ``f``; in Java it cannot
    """

    def __init__(
        self,
        keywords: str,
        separators: str = ".",
        selves: str = "this",
        supers: str = "super",
        prefixes: str = "new",
        suffixes: str = "",
        name_characters: str = "$",
        type_arguments: bool = True,
        callable_locals: bool = True,
        fallbacks: str = "?? ?:",
    ) -> None:
        self.fallbacks = fallbacks.split()
        self.keywords = frozenset(keywords.split())
        self.heads = {**dict.fromkeys(selves.split(), "@"), **dict.fromkeys(supers.split(), "^")}
        self.callable_locals = callable_locals
        self.memo: Memo[str, Chain] = Memo(self._parse, MAX_MEMO)  # by reversed text; a style is never freed

        character = letter(name_characters)
        angles = nested(">", "<", _IN_TYPE, 3) if type_arguments else "(?!)"
        back_suffix = any_of(word[::-1] for word in suffixes.split()) or "(?!)"
        back_separator = any_of(word[::-1] for word in separators.split())
        name = rf"(?:{angles}|)(?:{back_suffix}|){character}*" if suffixes else rf"(?:{angles}|){character}*"
        chain = rf"{name}(?:\s*(?:{back_separator})(?!\.)\s*{character}*)*"
        self.before_parenthesis = re.compile(rf"\(( ?{chain})")
        self._chain = chain
        self._chain_pattern: re.Pattern[str] | None = None  # compiled when first needed
        self._names = re.compile(rf"{character}+")
        self._separators = tuple(separators.split())
        self._suffixes = tuple(suffixes.split())
        words = (word + r"\b" if word.isalpha() else re.escape(word) for word in prefixes.split())
        self.first_name = re.compile(rf"\s*(?:(?:{'|'.join(words) or '(?!)'})\s*)*({character}*)")
        arguments = r"<[\w\s.,?:*&'<>\[\]]{0,200}>(?=\()|" if type_arguments else ""
        self.next_step = re.compile(
            rf"\s*(?:{any_of(self._separators)})\s*({character}+)"
            rf"|(?:{arguments}{any_of(self._suffixes) or '(?!)'}|)([(\[])"
        )

    def before(self, reversed_code: str, position: int) -> Chain:
        """The chain that starts at this offset of the reversed code."""
        if not self._chain_pattern:
            self._chain_pattern = re.compile(self._chain)
        match = self._chain_pattern.match(reversed_code, position)
        text = match[0] if match else ""
        return self.memo[text]

    def _parse(self, reversed_text: str) -> Chain:
        text = reversed_text[::-1].strip()
        head, dot, members = text.partition(".")
        if head.isidentifier() and head not in self.keywords and (not dot or members.isidentifier()):
            head, steps = self.heads.get(head, head), dot + members
        else:
            head, steps = self.head_and_steps(text)
        is_plain = head not in ("", "?", "!", KEYWORD) and "\n" not in reversed_text
        return head, steps, len(reversed_text), head + steps if is_plain else ""

    def head_and_steps(self, text: str) -> tuple[str, str]:
        """Of a chain that is more than ``name`` or ``name.name``."""
        if "<" in text:
            text = text.partition("<")[0]
        spaced = text.replace(".", " ")
        names = spaced.split() if spaced.replace(" ", "_").isidentifier() else self._names.findall(text)
        goes_on = text.startswith(self._separators)
        if text.endswith(".") and not text.endswith(self._suffixes):  # Go's `value.(Tile)`
            head = KEYWORD
        elif not names:
            head = "" if goes_on else KEYWORD
        elif goes_on:
            head = ""
        else:
            head = names.pop(0)
            if head in self.keywords:
                head = "?" if names else KEYWORD
            elif head[0].isdigit():
                head = "!"
        return self.heads.get(head, head), "." + ".".join(names) if names else ""
