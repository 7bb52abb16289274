"""Loads the resolver and the conventions that a language's record names."""

from __future__ import annotations

from coldstart.languages.registry import LANGUAGES
from coldstart.link.resolvers.base import Resolver
from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_modules: Memo[str, Any] = Memo(lambda name: __import__("coldstart.link." + name, fromlist=["*"]))


def resolver_class(language: str) -> type[Resolver]:
    name = LANGUAGES[language].resolver
    return _modules["resolvers." + name].RESOLVER if name else Resolver


def conventions_for(language: str) -> list[Any]:
    return [_modules["conventions." + name] for name in LANGUAGES[language].conventions]
