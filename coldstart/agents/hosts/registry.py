"""Every host. One is imported only when it is needed, as a hook needs only its own."""

from __future__ import annotations

from coldstart.agents.hosts.host import Host

# Each is a module of this package with a HOST, and a value of --client. `init` offers them in this order.
NAMES = ("claude", "cursor", "codex", "gemini", "opencode", "copilot", "other")


def load(name: str) -> Host:
    host: Host = __import__("coldstart.agents.hosts." + name, fromlist=["HOST"]).HOST
    return host


def everyone() -> list[Host]:
    return [load(name) for name in NAMES]
