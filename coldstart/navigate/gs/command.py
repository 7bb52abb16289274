"""The command ``gs``, with its options."""

from __future__ import annotations

from coldstart.keeper.access import INDEX_OPTIONS, with_index
from coldstart.system.command import JSON, LIST, NUMBER, TEXT, WORDS, Answer, Command, Option
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.index.store.snapshot import Snapshot
    from coldstart.system.command import Arguments

VIEWS = ("full", "symbols", "imports", "importers", "callers")


def _gs(arguments: Arguments) -> Answer:
    arguments = {**arguments, "symbol": arguments["symbol"] + arguments["symbols"]}
    if not arguments["file"] and len(arguments["symbol"]) == 1:
        arguments = {**arguments, "file": arguments["symbol"][0], "symbol": []}
    if not arguments["file"].strip():
        raise Refusal(
            "gs needs a file, a folder or a symbol: `coldstart gs src/app.py`, `gs .`, `gs Tile.save`."
        )
    known = arguments["view"] in VIEWS
    chosen = arguments if known else {**arguments, "view": "full"}

    def describe(snapshot: Snapshot) -> Answer:
        from coldstart.navigate.gs import dispatch

        return dispatch.answer(snapshot, chosen)

    answer = with_index(chosen, describe, is_quick=True)
    if not known:
        answer.warnings.append(
            f"there is no view {arguments['view']!r}, only {', '.join(VIEWS)}. This is the full one."
        )
    return answer


GS = Command(
    "gs",
    "Show a file's symbols, callers, imports and tests; a symbol's body; or a folder's map.",
    [
        Option("file", TEXT, "a path or its unique end, path:line, a folder, or a symbol such as Tile.save"),
        Option("symbols", WORDS, "the same as --symbol", hidden=True),
        Option("--symbol", LIST, "show these bodies, with call lines, callees and overrides", "A,B"),
        Option("--depth", NUMBER, "with a symbol: follow its callers this many steps", "N", default=1),
        Option("--match", TEXT, "only symbols and lines that match: text, a|b, or /regex/", "PATTERN"),
        Option("--view", TEXT, "one section, at greater length", default="full", choices=VIEWS),
        Option("--max", NUMBER, "show up to this many of each list that is cut", "N"),
        JSON,
        *INDEX_OPTIONS,
    ],
    _gs,
    "A caller is resolved (followed through imports, scope or a known receiver type) or possible\n"
    "(the name fits and nothing rules it out).",
)
