"""The page and the JSON of ``doctor``."""

from __future__ import annotations

from coldstart.agents.doctor import checks
from coldstart.agents.doctor.checks import Finding
from coldstart.agents.doctor.probes import FAULT, NOTICE
from coldstart.agents.hooks import switches
from coldstart.agents.hosts import registry
from coldstart.agents.wiring.questions import is_found
from coldstart.repo import tally
from coldstart.system.command import Answer
from coldstart.text.display import one_line, plural


def examine(root: str) -> Answer:
    clients = [checks.of_client(root, host) for host in registry.everyone()]
    wired: list[checks.Client] = []
    for client in sorted(clients, key=lambda client: not client.last_fired):
        # Clients share files: a server that is another's too does not show that this one is wired.
        if (
            any(all(finding not in other.findings for other in wired) for finding in client.findings)
            or client.last_fired
        ):
            wired.append(client)
    others = [c.host.name for c in clients if c not in wired and is_found(c.host, root)]
    general = _general(root, bool(wired), others)
    groups = [(client.host.title, client.findings) for client in wired] + [("This repository", general)]
    faults = sum(finding.status == FAULT for _, findings in groups for finding in findings)
    queries, recalled, written = (
        tally.read(root, n)[0] for n in (tally.QUERIES, tally.RECALLED, tally.WRITTEN)
    )
    lines = [line for title, findings in groups if findings for line in _lines(title, findings)]
    lines.append(f"Used here: queries {queries:,}, notes recalled {recalled:,}, notes written {written:,}.")
    lines.append(f"{plural(faults, 'fault')}." if faults else "No fault.")
    data = {
        "ok": not faults,
        "clients": {
            client.host.name: {
                "checks": [finding._asdict() for finding in client.findings],
                "lastFired": {event: when or None for event, when in client.last_fired.items()},
            }
            for client in wired
        },
        "checks": [finding._asdict() for finding in general],
        "counts": {"queries": queries, "notesRecalled": recalled, "notesWritten": written},
    }
    return Answer("\n".join(lines), data, 1 if faults else 0)


def _general(root: str, is_wired: bool, unwired: list[str]) -> list[Finding]:
    findings = []
    init = f"Run `coldstart init{' --client ' * bool(unwired)}{','.join(unwired)}`."
    if not is_wired:
        findings.append(Finding("clients", FAULT, "none is wired", init))
    elif unwired:
        findings.append(Finding("clients", NOTICE, f"found but not wired: {', '.join(unwired)}", init))
    if off := sorted(set(switches.ALL) - switches.enabled(root)):
        remedy = f"See {switches.VARIABLE} and {switches.FILE}."
        findings.append(Finding("hooks", NOTICE, f"switched off: {', '.join(off)}", remedy))
    return findings + checks.hook_errors(root)


def _lines(title: str, findings: list[Finding]) -> list[str]:
    lines = [title]
    for subject, status, detail, remedy in findings:
        lines.append(f"  {status.upper() if status == FAULT else status:7}{subject:9}{one_line(detail)}")
        lines += [f"{'':18}{one_line(remedy)}"] if remedy else []
    return [*lines, ""]
