"""Which module resolves each family of languages, and which conventions apply to which files."""

from __future__ import annotations

from coldstart.link.records import family_of
from coldstart.link.resolvers.base import Resolver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# family, or one language of it: module of `resolvers`, whose RESOLVER is a subclass of `base.Resolver`
RESOLVERS = {
    "python": "python",
    "javascript": "javascript.resolver",
    "java": "jvm.java",
    "kotlin": "jvm.kotlin",
    "groovy": "jvm.kotlin",
    "scala": "jvm.scala",
    "go": "go",
    "gomod": "go",
    "json": "javascript.resolver",
    "ruby": "ruby",
    "php": "php",
    "rust": "rust",
    "toml": "rust",
    "c": "c.resolver",
    "csharp": "csharp",
    "swift": "swift",
    "dart": "dart",
    "shell": "plain",
    "protobuf": "plain",
    "xml": "plain",
    "graphql": "schemas",
    "sql": "schemas",
    "terraform": "terraform",
}

# module of `conventions`: (the family whose resolver it is given, the languages whose files it sees)
CONVENTIONS = {
    "rails": ("ruby", ("ruby", "erb")),
    "django": ("python", ("python", "html")),
    "laravel": ("php", ("php", "blade")),
    "c_pairs": ("c", ("c", "cpp")),
    "gradle": ("java", ("groovy", "kotlin")),
    "angularjs": ("javascript", ("javascript", "typescript", "html")),
}

_modules: dict[str, Any] = {}


def resolver_class(language: str) -> type[Resolver]:
    name = RESOLVERS.get(language) or RESOLVERS.get(family_of(language))
    return _load("resolvers." + name).RESOLVER if name else Resolver


def conventions_for(language: str) -> list[tuple[Any, str]]:
    """Each module that sees files of this language, with the family of its resolver."""
    return [
        (_load("conventions." + name), family)
        for name, (family, languages) in CONVENTIONS.items()
        if language in languages
    ]


def _load(name: str) -> Any:
    if name not in _modules:
        _modules[name] = __import__("coldstart.link." + name, fromlist=["*"])
    return _modules[name]
