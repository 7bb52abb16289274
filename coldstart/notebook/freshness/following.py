"""Where a symbol went that its file no longer has: to another name, another file, or both."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coldstart.languages.registry import family_of, language_of
from coldstart.notebook.freshness.basis.reach import own_digest
from coldstart.notebook.freshness.renames import nearest
from coldstart.repo.renames import pair_renames

if TYPE_CHECKING:
    from coldstart.notebook.freshness.commits import Commit
    from coldstart.notebook.freshness.versions import Evidence, Tree

    Home = tuple[str, str]  # path, name

_MOST_PARSED = 15  # other files, the nearest first


def follow(
    now: Tree, before: Commit | None, old: Evidence | None, path: str, symbol: str, digest: str
) -> Home | None:
    """``before`` is the commit of the stamp and ``old`` the stamped file, if git has them.

    The successor has the same code; or it is new, and has the same name or most of the same lines.
    Where several fit, naming one would be a guess.
    """
    spans = old.definitions_of(symbol) if old else []
    lines = [line for _, start, end in spans for line in old.lines[start - 1 : end]] if old else []
    short = (spans[0][0] if spans else symbol).rpartition(".")[2]
    identical: list[Home] = []
    new: dict[Home, list[str]] = {}
    for file in _candidates(now, before, path, short, lines):
        earlier = old if file.path == path and old else before.evidence(file.path) if before else None
        known = {name for name, _, _ in earlier.definitions} if earlier else set()
        places: dict[str, list[tuple[int, int]]] = {}
        for name, start, end in file.definitions:
            places.setdefault(name, []).append((start, end))
        for name, own in places.items():
            is_namesake, is_new = name.rpartition(".")[2] == short, name not in known
            # With no history, any one-line constant would pass for another that had its value.
            may_be_renamed = is_new and (before is not None or (file.path == path and own[0][0] < own[0][1]))
            if is_new and (is_namesake or may_be_renamed) and own_digest(file, own, name) == digest:
                identical.append((file.path, name))
            elif is_new and before:
                new[file.path, name] = [line for start, end in own for line in file.lines[start - 1 : end]]
    if identical:
        return _only([home for home in identical if home[1].rpartition(".")[2] == short] or identical)
    homes = {str(number): home for number, home in enumerate(new)}
    renamed = {
        key: [line.replace(home[1].rpartition(".")[2], short) for line in new[home]]
        for key, home in homes.items()
    }
    alike = pair_renames({symbol: lines}, renamed).get(symbol)
    return homes[alike] if alike else _only([home for home in new if home[1] == symbol])


def _candidates(now: Tree, before: Commit | None, path: str, name: str, lines: list[str]) -> list[Evidence]:
    """The file itself, and those of its language that changed since and have its name or its longest word."""
    words = "".join(char if char.isalnum() or char == "_" else " " for char in " ".join(lines[1:])).split()
    needles = [name, max(words, key=len, default=name)]
    family = family_of(language_of(path))
    others = [
        p
        for p in (before.changed_since if before else now.files)
        if p != path and family_of(language_of(p)) == family
    ]
    files = filter(None, now.several(nearest(path, others)))
    holding = [file for file in files if any(needle in file.text for needle in needles)]
    holding.sort(key=lambda file: name not in file.text)
    return [file for file in [now.evidence(path), *holding[:_MOST_PARSED]] if file and file.is_parsed]


def _only(homes: list[Home]) -> Home | None:
    return homes[0] if len(homes) == 1 else None
