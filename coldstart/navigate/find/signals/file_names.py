"""What a file's name and place say, apart from the postings of its words."""

from __future__ import annotations

from math import log

from coldstart.text.terms import squash, words

_INDEXES = ("__init__", "index", "mod", "init")  # such a file goes by the name of its folder
_DECLARATIONS = (".h", ".d.ts", ".pyi")


def own_name(path: str) -> str:
    *folders, name = path.split("/")
    return folders[-1] if folders and name.partition(".")[0] in _INDEXES else name.rpartition(".")[0] or name


def of_path(path: str, needles: list[str]) -> dict[str, float]:
    """``needles`` are the query's."""
    name = own_name(path)
    squashed = squash(name)
    # Splitting and stemming is the dear part, and most names have nothing of the query.
    flat = "".join(words(name)) if any(needle[:3] in squashed for needle in needles) else ""
    spelt: set[int] = set()
    for needle in [needle for needle in needles if needle in flat]:
        spelt.update(range(flat.find(needle), flat.find(needle) + len(needle)))
    return {
        "name letters": len(spelt) / (len(flat) or 1),
        "all name letters": 0 < len(spelt) == len(flat),
        "header": path.endswith(_DECLARATIONS),
        "depth": log(1 + path.count("/")),
    }
