"""The JSON of ``impact``."""

from __future__ import annotations

from typing import Any

from coldstart.navigate.graph.callers import POSSIBLE, RESOLVED
from coldstart.navigate.gs.json_page import of_callers, of_claim, of_places, of_site
from coldstart.navigate.impact.file_change import REMOVED, FileChange
from coldstart.navigate.impact.losses.loss import STRANDED, SURE, Left
from coldstart.navigate.impact.query import Impact, Touched
from coldstart.navigate.impact.testing.runners import TestCommand
from coldstart.navigate.uses.accounts import Account
from coldstart.navigate.uses.occurrence import CALL, USE
from coldstart.repo import unread


def as_json(impact: Impact, commands: list[TestCommand]) -> dict[str, Any]:
    left = {id(loss.symbol): loss.left for loss in impact.losses if loss.symbol}
    stranded = [
        Touched(loss.path, loss.symbol, REMOVED, Account())
        for loss in impact.losses
        if loss.symbol and loss.how == STRANDED and loss.left
    ]
    broken = sorted({(found.path, found.entry.line, found.of, found.name) for found in impact.broken_imports})
    return {
        "base": impact.change.base,
        "files": [_of_file(file) for file in impact.change.files],
        "symbols": [_of_symbol(impact, it, left.get(id(it.symbol), [])) for it in impact.symbols + stranded],
        "removedText": [
            {
                "text": loss.text,
                "path": loss.path,
                "line": loss.line,
                "mentions": of_places([it[:2] for it in loss.left]),
            }
            for loss in impact.losses
            if loss.left and not loss.symbol
        ],
        "brokenImports": [
            {"path": path, "line": line, "of": of} | ({"name": name} if name else {})
            for path, line, of, name in broken
        ],
        "leftBehind": [
            {"text": text, "path": path, "line": line} for text, _, (path, line) in impact.left_behind()
        ],
        "tests": [{"path": path, "reason": reason} for path, reason in impact.tests],
        "testCommands": [command._asdict() for command in commands],
        "editedTogether": [{"path": p, "with": w, "commits": n, "of": of} for p, w, n, of in impact.habits],
        "staleNotes": [{"path": claim.path, **of_claim(claim)} for claim in impact.stale],
        "unread": unread.as_json(impact.unread),
    }


def _of_file(file: FileChange) -> dict[str, str]:
    renames = {"renamedFrom": file.renamed_from, "renamedTo": file.renamed_to}
    return {"path": file.path, "status": file.status} | {key: to for key, to in renames.items() if to}


def _of_symbol(impact: Impact, touched: Touched, left: list[Left]) -> dict[str, Any]:
    symbol, account = touched.symbol, touched.account
    callers = of_callers(impact.relations, account.callers)
    known = {*account.callers.resolved, *account.callers.possible}
    callers += [
        of_site(impact.relations, it[:2], RESOLVED if it.level == SURE else POSSIBLE)
        for it in left
        if it.role == CALL and it[:2] not in known
    ]
    return {
        "path": touched.path, "name": symbol.name, "kind": symbol.kind, "start": symbol.start, "end": symbol.end,
        "change": touched.change, "callers": callers,
        "uses": of_places(sorted({*account.uses, *(it[:2] for it in left if it.role == USE)})),
        "mentions": of_places([it[:2] for it in left if it.role not in (CALL, USE)]),
    }  # fmt: skip
