"""``graph`` and ``kb view``: gather the data, write the page, and show it."""

from __future__ import annotations

from coldstart.keeper.access import INDEX_OPTIONS, with_index
from coldstart.notebook.read.notebook import Notebook
from coldstart.notebook.read.opening import open_notebook
from coldstart.pages import browser, document, graph_data, notebook_data, output
from coldstart.repo.root import find_root
from coldstart.system.command import FLAG, JSON, TEXT, Answer, Command, Option
from coldstart.text.display import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.system.command import Arguments

_NO_OPEN = Option("--no-open", FLAG, "only write the page and print its path")


def _graph(arguments: Arguments) -> Answer:
    root = find_root(arguments["root"])
    # Before the index is read: a folder made afterwards would leave it a step behind.
    path = output.chosen_path(arguments["out"]) if arguments["out"] else output.graph_path(root)
    data = with_index(arguments, lambda snapshot: graph_data.gather(snapshot, open_notebook(root, True)))
    output.save(path, document.render(document.GRAPH, data))
    counts = data["counts"]
    summary = f"Drew {plural(counts['files'], 'file')} and {plural(counts['edges'], 'connection')}."
    return Answer(_show(path, summary, arguments), {"path": path, **counts})


def _view(arguments: Arguments) -> Answer:
    root = find_root(arguments["root"])
    path = output.notebook_path(root)
    data = with_index(arguments, lambda snapshot: notebook_data.gather(snapshot, Notebook(root, True)))
    output.save(path, document.render(document.NOTEBOOK, data))
    count = len(data["notes"])
    return Answer(
        _show(path, f"Laid out {plural(count, 'note')}.", arguments), {"path": path, "notes": count}
    )


def _show(path: str, summary: str, arguments: Arguments) -> str:
    """Open the page if that is wanted and possible. The last line of what is returned is always its path."""
    if arguments["no_open"]:
        outcome = "The page is at"
    elif browser.show(path):
        outcome = "Opening"
    else:
        outcome = "There is no browser to start here; the page is at"
    return f"{summary} {outcome}\n{one_line(path)}"


GRAPH = Command(
    "graph",
    "Draw the repository's files and their connections as one HTML page, and open it.",
    [
        Option("--out", TEXT, f"where to write the page (default: {output.GRAPH_PAGE})", "PATH"),
        _NO_OPEN,
        JSON,
        *INDEX_OPTIONS,
    ],
    _graph,
)
VIEW = Command(
    "kb view",
    "Lay out the notebook as one HTML page, and open it.",
    [_NO_OPEN, JSON, *INDEX_OPTIONS],
    _view,
)
