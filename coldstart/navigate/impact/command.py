"""The command ``impact``, with its options."""

from __future__ import annotations

from coldstart.keeper.access import INDEX_OPTIONS, with_index
from coldstart.system.command import JSON, NUMBER, TEXT, WORDS, Answer, Command, Option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.index.store.snapshot import Snapshot
    from coldstart.system.command import Arguments


def _impact(arguments: Arguments) -> Answer:
    from coldstart.navigate.impact import page
    from coldstart.navigate.impact import query as impact

    def answer(snapshot: Snapshot) -> Answer:
        report = impact.assess(snapshot, arguments["paths"], arguments["base"])
        if arguments["json"]:
            return Answer("", impact.as_json(report))
        return Answer("\n".join(page.page(report, arguments["max"])))

    return with_index(arguments, answer)


IMPACT = Command(
    "impact",
    "Show what a change touches: symbols, their callers, tests to run, habits and notes.",
    [
        Option("paths", WORDS, "only these files or folders; an unchanged file counts as changed throughout"),
        Option("--base", TEXT, "compare with where this revision branched off (default: HEAD)", "REV"),
        Option("--max", NUMBER, "show up to this many of each list that is cut", "N"),
        JSON,
        *INDEX_OPTIONS,
    ],
    _impact,
)
