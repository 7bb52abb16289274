"""``init``, ``kb init``, ``unwire``, ``doctor`` and the MCP server, with their options."""

from __future__ import annotations

from coldstart.agents.hosts import registry
from coldstart.agents.mcp.workspace import Workspace
from coldstart.agents.wiring import questions
from coldstart.keeper import control
from coldstart.keeper.access import INDEX_OPTIONS, scope_of
from coldstart.notebook.store import layout
from coldstart.repo.root import find_root
from coldstart.system.command import FLAG, JSON, LIST, ROOT, TEXT, Answer, Command, Option
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.agents.wiring.init import Request
    from coldstart.system.command import Arguments


def _init(arguments: Arguments) -> Answer:
    from coldstart.agents.wiring.init import wire_clients

    request = _request(arguments)
    clients = questions.which_clients(request.root), ",".join(arguments["client"])
    experience, names = questions.settle([(questions.EXPERIENCE, arguments["experience"]), clients])
    return wire_clients(request, list(map(registry.load, names)), experience == ["mcp"])


def _kb_init(arguments: Arguments) -> Answer:
    from coldstart.agents.wiring import hook_entries
    from coldstart.agents.wiring.init import wire_notebook

    request = _request(arguments)
    hosts = [host for host in registry.everyone() if host.hooks_file]
    if arguments["client"]:
        [names] = questions.settle([(questions.which_clients(request.root), ",".join(arguments["client"]))])
        return wire_notebook(request, [host for host in hosts if host.name in names])
    wired = [host for host in hosts if hook_entries.is_wired(request.root, host)]
    return wire_notebook(request, wired or [registry.load("claude")])


def _request(arguments: Arguments) -> Request:
    from coldstart.agents.wiring.init import Request

    private, shared = arguments["private_notebook"], arguments["commit_notebook"]
    if private and shared:
        raise Refusal("--private-notebook and --commit-notebook are opposites. Pass one of them.")
    return Request(find_root(arguments["root"]), private if private or shared else None, arguments["dry_run"])


def _unwire(arguments: Arguments) -> Answer:
    from coldstart.agents.wiring.unwire import unwire

    return unwire(find_root(arguments["root"]), arguments["purge"], arguments["dry_run"])


def _doctor(arguments: Arguments) -> Answer:
    from coldstart.agents.doctor.report import examine

    return examine(find_root(arguments["root"]))


def _serve(arguments: Arguments) -> Answer:
    from coldstart.agents.mcp.tools import Toolbox
    from coldstart.agents.mcp.transport import serve_stdio

    workspace = Workspace(arguments["root"], arguments["allow_root"])
    _warm_index(arguments, workspace)
    serve_stdio(Toolbox(arguments, workspace))
    return Answer("")


def _warm_index(arguments: Arguments, workspace: Workspace) -> None:
    """So that the first call finds it built. A client may start us in any folder, hence only with a notebook."""
    try:
        root = workspace.root_for()
    except Refusal:
        return  # each call will say so
    if layout.exists(root) and not (arguments["no_daemon"] or arguments["cache_dir"] or scope_of(arguments)):
        control.ensure_running(root)


_DRY_RUN = Option("--dry-run", FLAG, "list what would change, and change nothing")
_SETUP_OPTIONS = [
    Option("--private-notebook", FLAG, "keep the notebook out of git"),
    Option("--commit-notebook", FLAG, "share the notebook through git (the default for a new one)"),
    _DRY_RUN,
    JSON,
    ROOT,
]

INIT = Command(
    "init",
    "Wire coding agents to this repository: guidance, hooks, MCP and the notebook.",
    [
        Option(
            "--experience", TEXT, "how agents call coldstart", choices=tuple(questions.EXPERIENCE.answers)
        ),
        Option("--client", LIST, "the clients to wire, with commas between them", choices=registry.NAMES),
        *_SETUP_OPTIONS,
    ],
    _init,
    "At a terminal it asks for what the flags leave open. It edits only its own entries, and is safe to repeat.",
)
KB_INIT = Command(
    "kb init",
    "Set up the notebook and its recall and capture hooks alone.",
    [
        Option(
            "--client",
            LIST,
            "whose hooks (default: those wired already, else claude)",
            choices=registry.NAMES,
        ),
        *_SETUP_OPTIONS,
    ],
    _kb_init,
)
UNWIRE = Command(
    "unwire",
    "Undo init for every client, and stop the keeper.",
    [
        Option("--purge", FLAG, "also delete the notebook, the pages and this tree's caches"),
        _DRY_RUN,
        JSON,
        ROOT,
    ],
    _unwire,
)
DOCTOR = Command(
    "doctor",
    "Check that the wiring works, and count how much coldstart is used here.",
    [JSON, ROOT],
    _doctor,
    "It exits 1 on a fault. It starts only this coldstart or the one on PATH, never what the repository names.",
)
SERVE = Command(
    "mcp",
    "Serve the queries and the notebook as MCP tools on stdio.",
    [
        *INDEX_OPTIONS,
        Option("--allow-root", LIST, "another folder that a tool's root may name or lie in", "DIR"),
    ],
    _serve,
)
