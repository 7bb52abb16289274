"""The ``kb`` commands. Each imports its work only when it runs."""

from __future__ import annotations

import sys

from coldstart.notebook.read.notebook import Notebook
from coldstart.notebook.read.opening import open_notebook
from coldstart.notebook.store import layout, limits, setup
from coldstart.notebook.store.markdown import Pages
from coldstart.repo.root import find_root
from coldstart.system.command import FLAG, JSON, LIST, NUMBER, ROOT, TEXT, WORDS, Answer, Command, Option
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.system.command import Arguments

_ALIAS_PAGE = 10


def _root(arguments: Arguments) -> str:
    """The repository, which must have a notebook."""
    root = _any_root(arguments)
    layout.require(root)
    return root


def _any_root(arguments: Arguments) -> str:
    root = find_root(arguments["root"])
    setup.make_present(root)
    return root


def _notebook(arguments: Arguments) -> Notebook:
    return Notebook(_root(arguments), thorough=True)


def _search(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.search import answer

    query = " ".join(arguments["words"]).strip()
    if not query:
        raise Refusal(
            "give words of the task, a symbol or a file name, as in `coldstart kb search late fee`."
        )
    notebook = open_notebook(_any_root(arguments), thorough=True)
    return answer(notebook, query, arguments["max"], arguments["seen"], arguments["json"])


def _lookup(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.lookup import lookup

    if not arguments["path"]:
        raise Refusal("give a file, as in `coldstart kb lookup src/app.py [symbol]`.")
    return lookup(_notebook(arguments), arguments["path"], arguments["symbol"])


def write_guide() -> Answer:
    from coldstart.system.launch import read_resource

    text = read_resource("notebook/guide.md").decode().replace("\r\n", "\n").strip()
    return Answer(text, {"guide": text})


def _write(arguments: Arguments) -> Answer:
    from coldstart.notebook.write import piped

    name = arguments["file"]
    content = _read_input(name) if name else piped.read()
    if not name and not (content and content.strip()):
        guide = write_guide()
        if content is None:
            guide.warnings.append("nothing came on standard input. To wait for it, give - as the file.")
        return guide
    from coldstart.notebook.verbs.write import write
    from coldstart.notebook.write import specs

    root = find_root(arguments["root"])
    given = specs.parse(content or b"", "standard input" if name in ("", "-") else name)
    return write(root, given, arguments["into"], arguments["new"], arguments["force"])


def _read_input(name: str) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(limits.INPUT_BYTES + 1) if sys.stdin else b""
    if name.lstrip().startswith(("{", "[{")):
        return name.encode(errors="surrogateescape")
    try:
        with open(name, "rb") as file:
            return file.read(limits.INPUT_BYTES + 1)
    except OSError as error:
        raise Refusal(f"cannot read {name}: {error.strerror}. Give a JSON file, or - for stdin.") from None


def _diff(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.diff import diff

    return diff(_notebook(arguments), arguments["id"], arguments["symbol"], arguments["full"])


def _verify(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.verify import verify

    more = [word.strip() for words in arguments["ids"] for word in words.split(",")]  # MCP gives one string
    return verify(_root(arguments), list(filter(None, [arguments["id"], arguments["symbol"], *more])))


def _review(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.review import review

    return review(_notebook(arguments), arguments["base"], arguments["max"])


def _log(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.changelog import changelog

    return changelog(_notebook(arguments), arguments["base"] or "HEAD")


def _status(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs import status

    root = _any_root(arguments)
    if not layout.exists(root) and layout.is_direct(root, layout.LOGS):
        return status.without_notebook(root, arguments["json"])
    notebook = _notebook(arguments)
    return status.of_paths(notebook, arguments["paths"]) if arguments["paths"] else status.overview(notebook)


def _restore(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.restore import restore

    return restore(_any_root(arguments), arguments["ids"], arguments["discard"])


def _lint(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.lint import lint

    return lint(_notebook(arguments), arguments["strict"])


def _repair(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.repair import repair

    return repair(_root(arguments))


def _repair_aliases(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.repair import repair_aliases

    return repair_aliases(_notebook(arguments), arguments["offset"], arguments["limit"] or _ALIAS_PAGE)


def _render(arguments: Arguments) -> Answer:
    notebook = _notebook(arguments)
    notes = notebook.notes()
    chosen = [note for note in notes if arguments["id"] in ("", note.id)]
    pages = Pages(notebook.root)
    for note in chosen:
        pages.save(note)
    pages.save_index(notes)
    unknown = [f"there is no note {arguments['id']}."] if arguments["id"] and not chosen else []
    text = f"Rendered {len(chosen):,} of {len(notes):,} notes in {layout.PAGES}/."
    return Answer(text, {"rendered": len(chosen)}, warnings=unknown + notebook.damage_notice())


def _migrate(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.migrate import migrate

    return migrate(_root(arguments))


def _commit(arguments: Arguments) -> Answer:
    from coldstart.notebook.verbs.commit import commit

    return commit(_root(arguments), arguments["message"])


_NOTE = Option("id", TEXT, "a note's id, or the file of a file note")
_PART = Option(
    "symbol",
    TEXT,
    "only the claims on this symbol, path or step number; or `summary`, `invariant`",
    optional=True,
)

SEARCH = Command(
    "kb search",
    "Search the notes by task words, symbols or file names.",
    [
        Option("words", WORDS, "what to look for, in any language"),
        Option("--max", NUMBER, "show this many notes, weak matches too (default: up to 8)", "N"),
        Option("--seen", LIST, "leave out the notes with these ids", "ID,ID"),
        JSON,
        ROOT,
    ],
    _search,
)
LOOKUP = Command(
    "kb lookup",
    "Show all notes on a file, or on one symbol in it.",
    [
        Option("path", TEXT, "the file, or the end of its path; or a note's id"),
        Option("symbol", TEXT, "only what concerns this symbol", optional=True),
        JSON,
        ROOT,
    ],
    _lookup,
)
WRITE = Command(
    "kb write",
    "Add, update, retract or supersede notes; alone, print a guide.",
    [
        Option(
            "file", TEXT, "a file with one JSON spec or an array of them; - for standard input", optional=True
        ),
        Option("--into", TEXT, "update this note", "ID"),
        Option("--new", FLAG, "write a new note although one like it exists"),
        Option("--force", FLAG, "pass the duplicate gate altogether"),
        JSON,
        ROOT,
    ],
    _write,
    "Exit status: 0 all written, 1 a spec was refused, 3 a spec was held as a possible duplicate.",
)
DIFF = Command(
    "kb diff",
    "Show what changed under a note since it was verified.",
    [
        _NOTE,
        _PART,
        Option("--full", FLAG, "the whole diff of each file, not only of the symbols"),
        JSON,
        ROOT,
    ],
    _diff,
)
VERIFY = Command(
    "kb verify",
    "Mark notes fresh again after re-reading their code.",
    [
        _NOTE,
        _PART,
        Option(
            "ids", WORDS, "more notes, parted by commas or spaces; symbols may follow each", optional=True
        ),
        JSON,
        ROOT,
    ],
    _verify,
)
REVIEW = Command(
    "kb review",
    "List stale claims, likeliest false first, each with its diff and a command.",
    [
        Option("--base", TEXT, "only those that this branch made stale since it left REV", "REV"),
        Option("--max", NUMBER, "show this many (default: as many as fit a page)", "N"),
        JSON,
        ROOT,
    ],
    _review,
)
LOG = Command(
    "kb log",
    "Show what this branch did to the notebook, as Markdown.",
    [Option("--base", TEXT, "since the branch left REV (default: HEAD)", "REV"), JSON, ROOT],
    _log,
)
STATUS = Command(
    "kb status",
    "Count the notes, and list the stale ones.",
    [Option("--paths", LIST, "instead, list the notes on these files", "A,B"), JSON, ROOT],
    _status,
)
RESTORE = Command(
    "kb restore",
    "Bring back notes that neither the working tree nor a commit has.",
    [
        Option("ids", WORDS, "only these notes", optional=True),
        Option("--discard", FLAG, "instead, delete those records for good"),
        JSON,
        ROOT,
    ],
    _restore,
)
LINT = Command(
    "kb lint",
    "Report stale, broken and duplicate notes.",
    [Option("--strict", FLAG, "exit with 1 if any note is stale or broken"), JSON, ROOT],
    _lint,
)
REPAIR = Command("kb repair", "Fill in symbols, and list notes that are hard to find.", [JSON, ROOT], _repair)
REPAIR_ALIASES = Command(
    "kb repair-aliases",
    "List notes whose aliases are due for review.",
    [
        Option("--offset", NUMBER, "skip this many notes", "N"),
        Option("--limit", NUMBER, f"show this many (default: {_ALIAS_PAGE})", "N"),
        JSON,
        ROOT,
    ],
    _repair_aliases,
)
RENDER = Command(
    "kb render",
    "Write every note's Markdown page from its log.",
    [Option("--id", TEXT, "only this note", "ID"), JSON, ROOT],
    _render,
)
MIGRATE = Command("kb migrate", "Check the format version, and upgrade older fields.", [JSON, ROOT], _migrate)
COMMIT = Command(
    "kb commit",
    "Commit the notebook, and nothing else.",
    [Option("--message", TEXT, "the commit message", "TEXT", short="-m"), JSON, ROOT],
    _commit,
)
