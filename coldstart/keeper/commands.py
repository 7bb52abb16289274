"""``index``, ``status``, ``restart``, ``stop`` and ``--daemon``."""

from __future__ import annotations

import time

from coldstart.index.build.progress import Progress
from coldstart.index.refresh import Writing
from coldstart.index.store.place import Place
from coldstart.keeper import control, trees
from coldstart.keeper.access import INDEX_OPTIONS, scope_of
from coldstart.repo.root import find_root
from coldstart.system.command import FLAG, JSON, ROOT, TEXT, Answer, Command, Option
from coldstart.system.errors import Refusal
from coldstart.text.display import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.system.command import Arguments

_START_SECONDS = 3  # for `restart` to see its new keeper


def _index(arguments: Arguments) -> Answer:
    from coldstart.index.build.update import build

    place, progress = (
        Place(find_root(arguments["root"]), arguments["cache_dir"]),
        Progress(arguments["quiet"]),
    )
    with Writing(place, progress):
        snapshot = build(place, scope_of(arguments), progress)
    trees.clear_unwanted()
    skipped, partial = len(snapshot.catalog.skipped), len(snapshot.catalog.partial())
    text = f"Indexed {snapshot.manifest.events['rebuild'][1]}."
    if skipped or partial:
        text += f" Skipped {skipped:,}, partly parsed {partial:,}: `coldstart status` says which and why."
    data = {"root": place.root, "files": snapshot.file_count(), "skipped": skipped, "partial": partial}
    return Answer("" if arguments["quiet"] else text, data)


def _status(arguments: Arguments) -> Answer:
    from coldstart.keeper import status

    if arguments["root"] or arguments["cache_dir"]:
        places = [Place(find_root(arguments["root"]), arguments["cache_dir"])]
    else:
        places = [Place(root) for root in dict(trees.known())]
    reports = [status.inspect(place) for place in places]
    text = "\n\n".join(map(status.describe, reports))
    return Answer(
        text or "No keeper and no index yet. The first `coldstart find` makes both.", {"keepers": reports}
    )


def _stop_keepers(arguments: Arguments) -> list[str]:
    """Returns the roots whose keeper was stopped."""
    roots = list(dict(trees.known())) if arguments["all"] else [find_root(arguments["root"])]
    running = [root for root in roots if control.is_alive(root)]
    stuck = [root for root in running if not control.stop(root) and control.is_alive(root)]
    if stuck:
        pid = control.read_card(stuck[0]).get("pid")
        raise Refusal(
            f"the keeper of {stuck[0]}{f' (pid {pid})' if pid else ''} has not exited. It may be suspended, or "
            f"{control.tree_folder(stuck[0])} may be read-only here. Queries stay right meanwhile."
        )
    return running


def _stop(arguments: Arguments) -> Answer:
    stopped = _stop_keepers(arguments)
    lines = [f"Stopped the keeper of {one_line(root)}." for root in stopped]
    return Answer("\n".join(lines) or "No keeper was running.", {"stopped": stopped})


def _restart(arguments: Arguments) -> Answer:
    stopped = _stop_keepers(arguments)
    started = [root for root in stopped if control.ensure_running(root)]
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline and not all(control.read_card(root) for root in started):
        time.sleep(0.02)
    text = f"Stopped {plural(len(stopped), 'keeper')} and started {len(started)}."
    idle = "No keeper was running. The next query starts one."
    return Answer(text if stopped else idle, {"stopped": stopped, "started": started})


def _daemon(arguments: Arguments) -> Answer:
    from coldstart.keeper.daemon import keep

    place = Place(find_root(arguments["root"]), arguments["cache_dir"], scope_of(arguments))
    return Answer("", warnings=[] if keep(place) else [f"{place.root} has a keeper already."])


_WHICH_KEEPERS = [ROOT, Option("--all", FLAG, "every keeper of this user"), JSON]

INDEX = Command(
    "index",
    "Build the index now. The first query does it otherwise.",
    [*INDEX_OPTIONS, JSON],
    _index,
    "--include and --exclude given here hold for later queries, until the next `coldstart index`.",
)
STATUS = Command(
    "status",
    "Show each keeper and index: alive, fresh, recent work, skipped files, repairs.",
    [
        Option("--root", TEXT, "only this repository (default: all that have an index)", "DIR"),
        Option("--cache-dir", TEXT, "the index that is kept here", "DIR"),
        JSON,
    ],
    _status,
)
RESTART = Command("restart", "Replace a running keeper with a new one.", _WHICH_KEEPERS, _restart)
STOP = Command("stop", "Stop the keeper. The next query starts another.", _WHICH_KEEPERS, _stop)
DAEMON = Command("--daemon", "Be the keeper, in the foreground.", INDEX_OPTIONS, _daemon)
