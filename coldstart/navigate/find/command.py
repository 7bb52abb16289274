"""The command ``find``, with its options."""

from __future__ import annotations

from coldstart.keeper.access import INDEX_OPTIONS, with_index
from coldstart.system.command import FLAG, JSON, LIST, NUMBER, WORDS, Answer, Command, Option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.index.store.snapshot import Snapshot
    from coldstart.system.command import Arguments

_PIPED_BYTES = 1_000_000  # more than the longest query takes in any encoding


def _find(arguments: Arguments) -> Answer:
    from coldstart.navigate.find.reading.query_text import parse_query

    query = parse_query(" ".join(arguments["terms"]))

    def answer(snapshot: Snapshot) -> Answer:
        from coldstart.navigate.find import page
        from coldstart.navigate.find import query as find

        result = find.search(snapshot, query, arguments["path"], arguments["tests"], arguments["max"])
        if arguments["json"]:
            from coldstart.navigate.find.json_page import as_json

            return Answer("", as_json(result, arguments["max"], arguments["via"]))
        return Answer("\n".join(page.page(result, arguments["max"], arguments["via"])))

    return with_index(arguments, answer, is_quick=True, needs_links=False)


FIND = Command(
    "find",
    "Rank the files and functions that a task points to, with the evidence.",
    [
        Option(
            "terms",
            WORDS,
            "the whole task as written (an issue, an error, a stack trace), or names and words",
            piped=_PIPED_BYTES,
        ),
        Option("--path", LIST, "only these folders or globs; commas between them, ! to exclude", "GLOB"),
        Option("--tests", FLAG, "rank tests too"),
        Option("--via", FLAG, "show the names that link the files"),
        Option("--max", NUMBER, "how many files to list (default 12, or 40 with --json)", "N"),
        JSON,
        *INDEX_OPTIONS,
    ],
    _find,
    "Give the whole task, with - for standard input: coldstart find - < issue.md\n"
    "Or every word that could be in the code: coldstart find session cookie expiry",
)
