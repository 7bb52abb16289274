"""Every command, and where it is defined."""

from __future__ import annotations

from coldstart.system.command import Command

# name: "module:attribute", under coldstart. The help lists them in this order.
COMMANDS = {
    "find": "navigate.find.command:FIND",
    "gs": "navigate.gs.command:GS",
    "impact": "navigate.impact.command:IMPACT",
    "graph": "pages.commands:GRAPH",
    "kb search": "notebook.commands:SEARCH",
    "kb lookup": "notebook.commands:LOOKUP",
    "kb write": "notebook.commands:WRITE",
    "kb diff": "notebook.commands:DIFF",
    "kb verify": "notebook.commands:VERIFY",
    "kb review": "notebook.commands:REVIEW",
    "kb log": "notebook.commands:LOG",
    "kb status": "agents.first_notes:STATUS",
    "kb restore": "notebook.commands:RESTORE",
    "kb lint": "notebook.commands:LINT",
    "kb repair": "notebook.commands:REPAIR",
    "kb repair-aliases": "notebook.commands:REPAIR_ALIASES",
    "kb render": "notebook.commands:RENDER",
    "kb migrate": "notebook.commands:MIGRATE",
    "kb commit": "notebook.commands:COMMIT",
    "kb view": "pages.commands:VIEW",
    "kb init": "agents.commands:KB_INIT",
    "init": "agents.commands:INIT",
    "doctor": "agents.commands:DOCTOR",
    "unwire": "agents.commands:UNWIRE",
    "mcp": "agents.commands:SERVE",
    "index": "keeper.commands:INDEX",
    "status": "keeper.commands:STATUS",
    "restart": "keeper.commands:RESTART",
    "stop": "keeper.commands:STOP",
    "bundle": "cli.bundle:BUNDLE",
}


def load(name: str) -> Command:
    module, _, attribute = COMMANDS[name].partition(":")
    command: Command = getattr(__import__("coldstart." + module, fromlist=[attribute]), attribute)
    return command
