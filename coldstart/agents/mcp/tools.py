"""The commands as MCP tools. Schemas are made from the commands' options, and the text is the CLI's."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from coldstart.agents import first_notes
from coldstart.agents.mcp import inputs
from coldstart.agents.mcp.inputs import OBJECT, OBJECTS, Input
from coldstart.agents.mcp.workspace import Workspace
from coldstart.keeper.access import INDEX_OPTIONS, WATCHER
from coldstart.navigate.find.command import FIND
from coldstart.navigate.gs.command import GS
from coldstart.navigate.impact.command import IMPACT
from coldstart.notebook import commands as notebook
from coldstart.repo import tally
from coldstart.repo.root import find_root
from coldstart.system import fastjson
from coldstart.system.command import TEXT, Answer, Command, Option
from coldstart.system.errors import Refusal, explain
from coldstart.text.display import printable

if TYPE_CHECKING:
    from coldstart.system.command import Arguments

_SERVER_KEYS = {option.key for option in INDEX_OPTIONS}  # set by whoever starts the server, never by a model
_ROOT = Input(Option("--root", TEXT, "another worktree or repository"), ("root",), False)


class Description(TypedDict):
    name: str
    description: str
    inputSchema: inputs.Schema
    annotations: dict[str, bool]


class Tool(NamedTuple):
    command: Command
    required: str = ""  # an option's key
    names: tuple[str, ...] = ()  # for one option: its name as an input, then its key
    withheld: tuple[str, ...] = ()  # keys
    extra: tuple[Option, ...] = ()
    writes: bool = False
    always_json: bool = False
    run: Callable[[Arguments], Answer] | None = None  # in place of the command's own

    def inputs(self) -> list[Input]:
        options = [*self.extra, *self.command.options]
        return [
            Input(
                option, self.names if option.key in self.names else (option.key,), option.key == self.required
            )
            for option in options
            if option.key not in _SERVER_KEYS and option.key not in self.withheld
        ] + [_ROOT]


def _write(arguments: Arguments) -> Answer:
    """The specs come with the call, where the command reads a file."""
    from coldstart.notebook.verbs.write import write

    given = arguments.get("specs") or arguments.get("spec")
    if not given:
        return notebook.write_guide()
    return write(find_root(arguments["root"]), given, arguments["into"], arguments["new"])


# `kb commit` is no tool: publishing notes is left to a person.
TOOLS = {
    "find": Tool(FIND, "terms", ("query", "terms")),
    "gs": Tool(GS, "file", ("file_path", "file")),
    "impact": Tool(IMPACT),
    "kb_search": Tool(notebook.SEARCH, "words", ("query", "words")),
    "kb_lookup": Tool(notebook.LOOKUP, "path"),
    "kb_write": Tool(
        notebook.WRITE,
        names=("is_new", "new"),
        withheld=("file", "force"),
        extra=(
            Option("spec", OBJECT, "one note; call with no input for the forms"),
            Option("specs", OBJECTS, "several notes, written in order"),
        ),
        writes=True,
        run=_write,
    ),
    "kb_diff": Tool(notebook.DIFF, "id"),
    "kb_verify": Tool(notebook.VERIFY, writes=True),
    "kb_review": Tool(notebook.REVIEW),
    "kb_status": Tool(first_notes.STATUS, withheld=("json",), always_json=True),
    "kb_repair": Tool(notebook.REPAIR, writes=True),
    "kb_repair_aliases": Tool(notebook.REPAIR_ALIASES),
}


class Toolbox:
    def __init__(self, server_arguments: Arguments, workspace: Workspace) -> None:
        self.tools = TOOLS
        self.workspace = workspace
        self._server_arguments = server_arguments

    def describe(self) -> list[Description]:
        return [
            {
                "name": name,
                "description": tool.command.summary,
                "inputSchema": inputs.schema(tool.inputs()),
                # All four, since the defaults assume the worst. A write only ever appends to a log.
                "annotations": {
                    "readOnlyHint": not tool.writes,
                    "destructiveHint": False,
                    "idempotentHint": not tool.writes,
                    "openWorldHint": False,
                },
            }
            for name, tool in self.tools.items()
        ]

    def call(self, name: str, given: dict[str, object], watcher: Callable[[str], None]) -> tuple[str, bool]:
        """The text, and whether the call failed. The watcher is told how far the index is."""
        tool = self.tools[name]
        arguments = {**tool.command.defaults(), **self._server_arguments, "json": tool.always_json}
        try:
            values = inputs.read(tool.inputs(), given)
            values["root"] = self.workspace.root_for(str(values.get("root", "")))
            arguments.update({**values, WATCHER: watcher})
            answer = (tool.run or tool.command.run)(arguments)
            tally.add_command(tool.command.name, arguments)
        except Exception as error:
            if not isinstance(error, Refusal):
                _log(explain(error))
            return printable(explain(error)), True
        for warning in answer.warnings:
            _log(warning)
        if arguments["json"]:
            return fastjson.dumps(
                {"text": answer.text} if answer.data is None else answer.data
            ), answer.code != 0
        return printable(answer.text), answer.code != 0


def _log(message: str) -> None:
    print("coldstart: " + printable(message), file=sys.stderr, flush=True)
