"""What the index gives the linker, and what it gets back.

Links are computed when a file is indexed and kept until something that they rest on changes. To
know when, linking a file records every question that it *asked* about the repository, and
``linker.invalidated`` names the questions whose answers a change may have altered.
"""

from __future__ import annotations

from coldstart.languages.registry import family_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from coldstart.languages.engine.facts import Facts

    class Source(Protocol):
        """The indexed files. Nothing is cached behind these calls except the set of paths."""

        def has(self, path: str) -> bool: ...

        def language(self, path: str) -> str: ...

        def outline(self, path: str) -> Facts:
            """The facts of an indexed file, without its calls and uses."""

        def facts(self, path: str) -> Facts: ...

        def filed_under(self, key: str) -> list[str]:
            """The sorted paths for which ``filing.keys`` returned this key."""


class Links:
    """Where one file points. The same facts give the same links, in the same order."""

    __slots__ = ("imports", "calls", "possible", "choices", "bases", "asked")

    def __init__(self) -> None:
        # target path -> reason: "" for a written import, else such as "same package" or "has_many :tiles"
        self.imports: dict[str, str] = {}
        # target path (this file's too) -> dotted symbol -> [line, argument count, line, argument count, ...]
        self.calls: dict[str, dict[str, list[int]]] = {}
        # `possible_key` -> the same flat list, for calls of which only the name is known
        self.possible: dict[str, list[int]] = {}
        # target path -> dotted symbol -> [line, overloads, line, overloads, ...] for each call that several take
        # by its count. Bit n is set if the types of its arguments fit the nth callable definition of that name.
        self.choices: dict[str, dict[str, list[int]]] = {}
        # (type in this file, path of its base, the base's dotted name)
        self.bases: list[tuple[str, str, str]] = []
        self.asked: set[str] = set()


def possible_key(language: str, name: str, member: bool) -> str:
    """The key of unresolved calls of a short name: as a member of something unknown, or bare.

    A method's possible callers are those under its member key; a function's or type's, those under
    its bare key.
    """
    return f"{name}{'.' if member else ':'}{family_of(language)}"
