"""What ``status`` reports of one working tree. It changes nothing and starts nothing."""

from __future__ import annotations

import os
import time

from coldstart.index.refresh import is_being_written
from coldstart.index.store import drift
from coldstart.index.store.place import REPAIR_LOG, Place
from coldstart.index.store.snapshot import load
from coldstart.keeper import control
from coldstart.system.errors import Damaged
from coldstart.text.display import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_REPAIRS_SHOWN = 5
_PATHS_SHOWN = 4  # per reason
_EVENTS = ("reconcile", "patch", "rebuild", "save")


def inspect(place: Place) -> dict[str, Any]:
    alive, card = control.is_alive(place.root), control.read_card(place.root)
    report: dict[str, Any] = {
        "root": place.root,
        "alive": alive,
        "pid": card.get("pid") if alive else None,
        "version": card.get("version") if alive else None,
        "fresh": False,
        "reason": "there is no index yet" if os.path.isdir(place.root) else "the root is gone",
        "files": 0,
        "bytes": 0,
        "scope": [],
        "last": {**dict.fromkeys(_EVENTS), "reconcile": _event(card.get("reconciled"))},
        "skipped": [],
        "partial": [],
        "repairs": _repairs(place),
        "log": control.log_file(place.root),
    }
    try:
        if os.path.isdir(place.root):
            _add_index(report, place)
    except Damaged as error:
        report.update(fresh=False, reason=f"the cache is damaged ({error})")
    if not report["fresh"] and is_being_written(place):
        report["reason"] += "; an update is under way"
    return report


def _add_index(report: dict[str, Any], place: Place) -> None:
    snapshot = load(place)
    if snapshot is None:
        return
    changes, manifest = drift.measure(snapshot), snapshot.manifest
    reason = changes.describe() or ("" if snapshot.is_linked() else "not all files are linked yet")
    report.update(fresh=not reason, reason=reason, files=snapshot.file_count(), scope=manifest.scope)
    report["bytes"] = sum(table.size() for table in snapshot.tables())
    report["last"].update({name: _event(*event) for name, event in manifest.events.items()})
    report["last"]["save"] = _event(manifest.saved)
    for key, reasons in (("skipped", snapshot.catalog.skipped), ("partial", snapshot.catalog.partial())):
        report[key] = [{"path": path, "reason": reasons[path]} for path in sorted(reasons)]


def _event(when: object, detail: str = "") -> dict[str, Any] | None:
    return {"time": when, "detail": detail} if isinstance(when, float) else None


def _repairs(place: Place) -> list[str]:
    lines: list[str] = []
    for folder in place.folders():
        try:
            with open(os.path.join(folder, REPAIR_LOG), encoding="utf-8", errors="replace") as file:
                lines += file.read().splitlines()
        except OSError:
            continue
    return sorted(lines)[-_REPAIRS_SHOWN:]


def describe(report: dict[str, Any]) -> str:
    keeper = f"alive, pid {report['pid']}, version {report['version']}" if report["alive"] else "not running"
    freshness = "fresh" if report["fresh"] else f"not fresh: {report['reason']}; the next query updates it"
    lines = [one_line(report["root"]), f"  keeper: {keeper}", f"  index: {freshness}"]
    if report["files"]:
        scope = f", limited to {','.join(report['scope'])}" if report["scope"] else ""
        lines.append(f"  holds: {plural(report['files'], 'file')} in {report['bytes'] / 1e6:.1f} MB{scope}")
    for name in _EVENTS:
        event = report["last"][name]
        detail = f" ({event['detail']})" if event and event["detail"] else ""
        lines.append(f"  last {name}: {_ago(event['time']) if event else 'never'}{detail}")
    for key in ("skipped", "partial"):
        by_reason: dict[str, list[str]] = {}
        for entry in report[key]:
            by_reason.setdefault(entry["reason"], []).append(one_line(entry["path"]))
        for reason, paths in sorted(by_reason.items()):
            more = f" and {len(paths) - _PATHS_SHOWN:,} more (--json)" if len(paths) > _PATHS_SHOWN else ""
            lines.append(f"  {key} ({reason}): {', '.join(paths[:_PATHS_SHOWN])}{more}")
    lines += [f"  repair: {line}" for line in report["repairs"]]
    return "\n".join([*lines, f"  log: {report['log']}"] if os.path.exists(report["log"]) else lines)


def _ago(when: float) -> str:
    seconds = max(0, time.time() - when)
    for size, unit in ((86400, "d"), (3600, "h"), (60, "min")):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit} ago"
    return f"{seconds:.0f} s ago"
