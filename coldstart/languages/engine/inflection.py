"""English word forms, as far as the naming conventions of web frameworks need them."""

from __future__ import annotations

# (singular ending, plural ending), the most specific first.
_ENDINGS = (
    ("person", "people"), ("child", "children"), ("woman", "women"), ("news", "news"), ("series", "series"),
    ("status", "statuses"), ("alias", "aliases"), ("analysis", "analyses"), ("quiz", "quizzes"),
    ("movie", "movies"), ("cookie", "cookies"), ("cache", "caches"), ("medium", "media"), ("datum", "data"),
    ("index", "indices"), ("bus", "buses"), ("elf", "elves"), ("ay", "ays"), ("ey", "eys"), ("oy", "oys"),
    ("y", "ies"), ("ss", "sses"), ("sh", "shes"), ("ch", "ches"), ("x", "xes"),
)  # fmt: skip


def singular(word: str) -> str:
    for one, many in _ENDINGS:
        if word.endswith(many):
            return word[: -len(many)] + one
    return word if word.endswith(("ss", "status")) else word.removesuffix("s")


def plural(word: str) -> str:
    for one, many in _ENDINGS:
        if word.endswith(one):
            return word[: -len(one)] + many
    return word if word.endswith("s") else word + "s"


def camelize(path: str) -> str:
    """``admin/issue_status`` -> ``Admin::IssueStatus``."""
    return "::".join("".join(word.capitalize() for word in part.split("_")) for part in path.split("/"))
