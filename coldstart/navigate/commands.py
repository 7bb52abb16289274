"""``find``, ``gs`` and ``impact``, with their options."""

from __future__ import annotations

from coldstart.keeper.access import INDEX_OPTIONS, with_index
from coldstart.system.command import FLAG, JSON, LIST, NUMBER, TEXT, WORDS, Answer, Command, Option
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.index.store.snapshot import Snapshot
    from coldstart.system.command import Arguments

VIEWS = ("full", "symbols", "imports", "importers", "callers")


def _find(arguments: Arguments) -> Answer:
    from coldstart.navigate.find.terms import parse_query

    query = parse_query(" ".join(arguments["terms"]))

    def answer(snapshot: Snapshot) -> Answer:
        from coldstart.navigate.find import page
        from coldstart.navigate.find import query as find

        result = find.search(snapshot, query, arguments["path"], arguments["tests"], arguments["max"])
        if arguments["json"]:
            return Answer("", find.as_json(result, arguments["max"], arguments["via"]))
        return Answer("\n".join(page.page(result, arguments["max"], arguments["via"])))

    return with_index(arguments, answer, is_quick=True)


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


def _impact(arguments: Arguments) -> Answer:
    from coldstart.navigate.impact import page
    from coldstart.navigate.impact import query as impact

    def answer(snapshot: Snapshot) -> Answer:
        report = impact.assess(snapshot, arguments["paths"], arguments["base"])
        if arguments["json"]:
            return Answer("", impact.as_json(report))
        return Answer("\n".join(page.page(report, arguments["max"])))

    return with_index(arguments, answer)


FIND = Command(
    "find",
    "Rank the files that a task's words point to, with the evidence.",
    [
        Option("terms", WORDS, "identifiers, domain words, paths, a sentence or a stack trace"),
        Option("--path", LIST, "only these folders or globs; commas between them, ! to exclude", "GLOB"),
        Option("--tests", FLAG, "rank tests too"),
        Option("--via", FLAG, "show the names that link the files"),
        Option("--max", NUMBER, "how many files to list (default 12, or 40 with --json)", "N"),
        JSON,
        *INDEX_OPTIONS,
    ],
    _find,
    "Give every word of the task that could be in the code: coldstart find session cookie expiry",
)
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
