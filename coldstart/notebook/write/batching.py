"""Joining a batch's specs on one file, since each write costs as much as the file's whole note."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coldstart.notebook.write.specs import Spec

_SAME = ("op", "type", "path", "character")
_ADDED_UP = ("facets", "symbols", "identityAliases", "invariants")
_JOINABLE = {*_SAME, *_ADDED_UP, "summary", "incidentAliases"}


def groups(specs: dict[int, Spec]) -> list[list[int]]:
    """The specs' numbers, in the order of writing. None moves past a spec that it could depend on."""
    found: list[list[int]] = []
    open_groups: dict[tuple[object, ...], list[int]] = {}
    for number, spec in specs.items():
        key = tuple(spec.get(field) for field in _SAME)
        if _is_joinable(spec):
            for other in [other for other in open_groups if other != key and other[2] == key[2]]:
                del open_groups[other]
            if key not in open_groups:
                found.append(open_groups.setdefault(key, []))
            open_groups[key].append(number)
        else:
            found.append([number])
            if spec["op"] != "put" or spec.get("type") != "lesson":  # a facet may name a flow
                open_groups.clear()
    return found


def joined(group: list[Spec]) -> tuple[Spec, list[str]]:
    """One spec with the effect of them all, and the summaries that its own replaces, for the note's history."""
    spec = {field: group[0][field] for field in _SAME if field in group[0]}
    for field in _ADDED_UP:
        items = [dict(item) if field == "facets" else item for one in group for item in one.get(field, [])]
        if items:
            spec[field] = items if field == "facets" else list(dict.fromkeys(items))
    worded = [one for one in group if "summary" in one]
    for last in worded[-1:]:
        spec.update({field: last[field] for field in ("summary", "incidentAliases") if field in last})
    return spec, [one["summary"] for one in worded[:-1]]


def _is_joinable(spec: Spec) -> bool:
    is_worded = (
        bool(spec["summary"].strip())
        if "summary" in spec
        else "facets" in spec and "incidentAliases" not in spec
    )
    return (
        spec["op"] == "put"
        and spec.get("type") == "file"
        and "path" in spec
        and is_worded
        and spec.keys() <= _JOINABLE
    )
