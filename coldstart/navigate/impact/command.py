"""The command ``impact``, with its options."""

from __future__ import annotations

from coldstart.keeper.access import INDEX_OPTIONS, with_index
from coldstart.system.command import FLAG, JSON, NUMBER, TEXT, WORDS, Answer, Command, Option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.index.store.snapshot import Snapshot
    from coldstart.navigate.impact.losses.breakage import Breakage
    from coldstart.system.command import Arguments

LEFT_BEHIND, UNCHECKED = 1, 2  # the statuses of --check


def _impact(arguments: Arguments) -> Answer:
    from coldstart.navigate.impact import page
    from coldstart.navigate.impact.json_page import as_json
    from coldstart.navigate.impact.losses.breakage import Breakage
    from coldstart.navigate.impact.query import Impact
    from coldstart.navigate.impact.testing.runners import test_commands

    paths, base, most = arguments["paths"], arguments["base"], arguments["max"]

    def answer(snapshot: Snapshot) -> Answer:
        if arguments["check"] and not arguments["json"]:
            breakage = Breakage(snapshot, paths, base)
            return Answer("\n".join(page.check_page(breakage, most)), code=_status(breakage))
        impact = Impact(snapshot, paths, base)
        commands = test_commands(impact.relations, [path for path, _ in impact.tests[: most or page.TESTS]])
        if arguments["json"]:
            return Answer("", as_json(impact, commands), _status(impact) if arguments["check"] else 0)
        return Answer("\n".join(page.page(impact, commands, most)))

    return with_index(arguments, answer)


def _status(breakage: Breakage) -> int:
    return LEFT_BEHIND if breakage.left_behind() else UNCHECKED if breakage.change.unchecked else 0


IMPACT = Command(
    "impact",
    "Run before saying done: what a change removed that is still used, its callers, and the tests to run.",
    [
        Option(
            "paths",
            WORDS,
            "only these files or folders; an unchanged file counts as changed throughout",
            optional=True,
        ),
        Option("--base", TEXT, "compare with where this revision branched off (default: HEAD)", "REV"),
        Option(
            "--check",
            FLAG,
            "exit 1 if something removed is still used, 2 if changed code could not be compared",
        ),
        Option("--max", NUMBER, "show up to this many of each list that is cut", "N"),
        JSON,
        *INDEX_OPTIONS,
    ],
    _impact,
)
