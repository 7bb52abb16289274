"""Which new file is a gone one under another name.

We compare lines ourselves, since git's own detection skips untracked files and breaks on partial clones.
"""

from __future__ import annotations

_LEAST_SHARED = 0.5  # of the longer version's text, as for git
_LEAST_LEAD = 0.1  # over the next best candidate; closer than this, naming either would be a guess
_SAME_NAME, _SAME_FOLDER = 0.2, 0.1  # what a like path adds; between equal texts, either decides
_COMMON_LINE = 50  # a line in more new files than this leads to no candidate, which keeps the cost linear


def pair_renames(gone: dict[str, list[str]], new: dict[str, list[str]]) -> dict[str, str]:
    """Old path -> new path, given the lines of each file. No file is in two pairs."""
    new_lines = {path: _distinct(lines) for path, lines in new.items()}
    holders: dict[str, list[str]] = {}
    for path, own in new_lines.items():
        for line in own:
            holders.setdefault(line, []).append(path)
    proposals = []
    for path, lines in gone.items():
        old = _distinct(lines)
        telling = (holders[line] for line in old if 0 < len(holders.get(line, ())) <= _COMMON_LINE)
        shares = {other: _shared(old, new_lines[other]) for other in set().union(*telling)}
        scores = [
            (share + _likeness(path, other), other)
            for other, share in shares.items()
            if share >= _LEAST_SHARED
        ]
        (best, target), (second, _) = sorted([*scores, (0.0, ""), (0.0, "")], reverse=True)[:2]
        if round(best - second, 6) >= _LEAST_LEAD:
            proposals.append((-best, path, target))
    sources: dict[str, str] = {}
    for _, path, target in sorted(proposals):
        sources.setdefault(target, path)
    return {path: target for target, path in sources.items()}


def _distinct(lines: list[str]) -> set[str]:
    return set(map(str.strip, lines)) - {""}


def _shared(old: set[str], new: set[str]) -> float:
    return sum(map(len, old & new)) / max(sum(map(len, old)), sum(map(len, new)))


def _likeness(path: str, other: str) -> float:
    (*folders, name), (*other_folders, other_name) = path.split("/"), other.split("/")
    return _SAME_NAME * (name == other_name) + _SAME_FOLDER * len(set(folders) & set(other_folders))
