"""The command ``gs``, with its options."""

from __future__ import annotations

import os

from coldstart.keeper.access import INDEX_OPTIONS, with_index
from coldstart.system.command import JSON, LIST, NUMBER, TEXT, WORDS, Answer, Command, Option
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.index.store.snapshot import Snapshot
    from coldstart.system.command import Arguments

VIEWS = ("full", "symbols", "imports", "importers", "callers", "uses")
_LONGEST_TEXT = 2000


def _gs(arguments: Arguments) -> Answer:
    arguments = {**arguments, "symbol": arguments["symbol"] + arguments["symbols"]}
    asked = arguments["file"] or "".join(arguments["symbol"][:1])
    if not asked.strip():
        raise Refusal(
            "gs needs a name, a file or a folder: `coldstart gs Tile.save`, `gs src/app.py`, `gs .`."
        )
    if ("\n" in asked.strip() and not os.path.lexists(asked)) or len(asked) > _LONGEST_TEXT:
        raise Refusal(
            f"gs takes one line of up to {_LONGEST_TEXT:,} characters. Give a longer text to `find`."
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
    "Use in place of grep: every line with a name or text, sorted into callers, uses and mentions. "
    "Also a file's outline, imports and tests, or a folder's map.",
    [
        Option(
            "file",
            TEXT,
            "any name (Tile.save, retry_count, DB_URL) or text, a path or its end, path:line, or a folder",
        ),
        Option("symbols", WORDS, "the same as --symbol", hidden=True),
        Option(
            "--symbol", LIST, "these symbols of the file or folder; alone, a name that is also a path", "A,B"
        ),
        Option("--path", LIST, "with a name: only lines in these folders or globs; ! to exclude", "GLOB"),
        Option("--depth", NUMBER, "with a symbol: follow its callers this many steps", "N", default=1),
        Option("--match", TEXT, "only symbols and lines that match: text, a|b, or /regex/", "PATTERN"),
        Option(
            "--view",
            TEXT,
            "one section, at greater length; with a name, uses leaves out the body",
            default="full",
            choices=VIEWS,
        ),
        Option("--max", NUMBER, "show up to this many of each list that is cut", "N"),
        JSON,
        *INDEX_OPTIONS,
    ],
    _gs,
    "A caller or use is resolved (followed through imports, scope or a known receiver type) or possible\n"
    "(the name fits and nothing rules it out).",
)
