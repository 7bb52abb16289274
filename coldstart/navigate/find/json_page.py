"""The JSON of ``find``."""

from __future__ import annotations

from math import exp, log1p

from coldstart.navigate.find.hit_details import wires
from coldstart.navigate.find.query import Found, is_last
from coldstart.navigate.find.spelling import near_spellings
from coldstart.repo import unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

JSON_ROWS = JSON_SYMBOLS = 40


def as_json(found: Found, most: int, via: bool) -> dict[str, Any]:
    hits = found.hits[: most or JSON_ROWS]
    rarities = sorted(found.rarity.values())
    rows = [
        {
            "path": hit.path,
            "score": 0 if is_last(hit) else _positive(hit.score),
            "coverage": len(hit.covered),
            "defines": [term.text for term in hit.defines],
            "inPath": [term.text for term in hit.in_path],
            "definesDiscriminating": [
                t.text for t in hit.defines if found.rarity[t] >= rarities[len(rarities) // 2]
            ],
        }
        for hit in hits
    ]
    for path in sorted({path for paths in found.in_large_files.values() for path in paths}):
        coverage = sum(path in paths for paths in found.in_large_files.values())
        empty: dict[str, list[str]] = {"defines": [], "inPath": [], "definesDiscriminating": []}
        rows.append({"path": path, "score": 0, "coverage": coverage, **empty})
    data = {
        "terms": [term.text for term in found.query.terms],
        "nFiles": found.relations.snapshot.file_count(),
        "ranked": rows,
        "symbols": [
            {"path": hit.path, "name": s.name, "start": s.start, "end": s.end, "score": _positive(score)}
            for hit, s, score in found.best_definitions(JSON_SYMBOLS)
        ],
        "matching": found.matching,
        "testsLeftOut": len(found.tests),
        "absent": [{"term": t.text, "near": near_spellings(found.relations, t)} for t in found.absent],
        "unread": unread.as_json(found.unread),
    }
    if via:
        links = wires(found.relations, [hit.path for hit in hits[:12]], True)
        data["via"] = [
            {"from": a, "to": b, "reason": reason, "names": names} for a, b, reason, names in links
        ]
    return data


def _positive(score: float) -> float:
    return round(score if score > 30 else log1p(exp(score)), 3)
