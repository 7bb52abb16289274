"""Loads the resolver and the conventions that a language's record names."""

from __future__ import annotations

from coldstart.languages.registry import LANGUAGES
from coldstart.link.resolvers.base import Resolver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_modules: dict[str, Any] = {}


def resolver_class(language: str) -> type[Resolver]:
    name = LANGUAGES[language].resolver
    return _load("resolvers." + name).RESOLVER if name else Resolver


def conventions_for(language: str) -> list[Any]:
    return [_load("conventions." + name) for name in LANGUAGES[language].conventions]


def _load(name: str) -> Any:
    if name not in _modules:
        _modules[name] = __import__("coldstart.link." + name, fromlist=["*"])
    return _modules[name]
