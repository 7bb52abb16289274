"""The guidance in a client's rules, and the commands by which a person asks for notebook upkeep."""

from __future__ import annotations

import re
from functools import partial

from coldstart.agents import wording
from coldstart.agents.editors import markdown, paragraphs
from coldstart.agents.hosts import registry
from coldstart.agents.hosts.host import Host, RulesFile
from coldstart.agents.invocation import ON_PATH, VENDORED, Invocation
from coldstart.agents.wiring.draft import Draft, Unsuitable
from coldstart.system.errors import Refusal
from coldstart.text.marks import STAMP_OPENING

SLASH_COMMANDS = {
    "first-notes": "Write the first notebook notes, on the files and rules that matter most",
    "capture-notes": "Write notebook notes on the code that this session worked on",
    "repair-notes": "Mend notebook notes that are stale or cannot be found",
    "repair-aliases": "Review the names under which notebook notes are found",
}

_IN_POWERSHELL = " In PowerShell, pipe a here-string in place of `<<'EOF'`."
STAMP = STAMP_OPENING + ", which overwrites it. -->"
# Tells a generated file from a user's own of the same name: our stamp, or the Node tool's title or command.
_GENERATED = re.compile(
    rf"^{re.escape(STAMP_OPENING)}|^# coldstart — fast codebase navigation"
    r'|^!?`node "[^"\n]*index\.js" kb repair|kb-elicit\.mjs"? --manual',
    re.M,
)
_NODE_MCP_MARK = "the `find` tool"


def text_for(with_mcp: bool, invocation: Invocation) -> str:
    if with_mcp:
        example = f"```json\n{wording.load('note-example.md')}\n```"
        return wording.load("guidance.md", HOW=wording.load("guidance-mcp.md"), CLI="", EXAMPLE=example)
    how = "Run these in the shell."
    if invocation.kind != ON_PATH:
        where = (
            ", in the top folder (on Windows, with `py` or `python`)" if invocation.kind == VENDORED else ""
        )
        how = f"Run these in the shell, typing `{_for_teammates(invocation)}` for `coldstart`{where}."
    return wording.load(
        "guidance.md", HOW=how + _IN_POWERSHELL, CLI="coldstart ", EXAMPLE=wording.example_call("coldstart")
    )


def add(draft: Draft, host: Host, text: str) -> None:
    if host.guidance_file:
        put_own_file(draft, host.guidance_file, f"{host.guidance_head}{STAMP}\n{text}\n")
    for rules in host.rules_files:
        if not rules.heading and not draft.exists(rules.path):
            continue
        if rules.imports:
            start = (
                _start_keeping_hidden(rules) if _says_more_than_us(draft.root, rules.hides) else rules.heading
            )
            draft.add_line(rules.path, "@" + host.guidance_file, was_wired(draft, host), start)
        else:
            draft.edit(rules.path, partial(_put_block, text=text, reach=rules.read_bytes), rules.heading)


def add_commands(draft: Draft, host: Host, invocation: Invocation) -> list[str]:
    """Returns the files that were left alone because they are the user's."""
    skipped = []
    for name, path in command_files(host).items():
        body = f"{STAMP}\n{wording.load(name + '.md', CLI=_for_teammates(invocation))}\n"
        try:
            put_own_file(draft, path, host.command_text(name, SLASH_COMMANDS[name], body))
        except Unsuitable:
            skipped.append(path)
    return skipped


def command_files(host: Host) -> dict[str, str]:
    return {name: host.command_file.format(name) for name in SLASH_COMMANDS if host.command_file}


def remove_from_rules(draft: Draft, host: Host, rules: RulesFile) -> None:
    if rules.imports:
        leftovers = (rules.heading, _start_keeping_hidden(rules))
        draft.remove_line(rules.path, "@" + host.guidance_file, was_wired(draft, host), leftovers)
    else:
        draft.strip(rules.path, markdown.remove_block, (rules.heading,))


def remove_own_file(draft: Draft, path: str) -> None:
    if is_generated(draft, path):
        draft.write(path, None)


def was_wired_for_mcp(draft: Draft, host: Host) -> bool:
    """Whether the guidance that an earlier ``init`` left tells agents to use the server."""
    paths = [host.guidance_file] if host.guidance_file else [rules.path for rules in host.rules_files]
    marks = (wording.load("guidance-mcp.md"), _NODE_MCP_MARK)
    return was_wired(draft, host) and any(mark in draft.as_found(path) for path in paths for mark in marks)


def _for_teammates(invocation: Invocation) -> str:
    """The same on whichever system ``init`` runs."""
    return Invocation(invocation.kind, invocation.everywhere()[0]).typed()


def was_wired(draft: Draft, host: Host) -> bool:
    """Going by the commands, where it has any, as several hosts share a file of guidance."""
    commands = command_files(host).values()
    if host.guidance_file and not is_generated(draft, host.guidance_file):
        return False
    return not commands or any(is_generated(draft, path) for path in commands)


def is_generated(draft: Draft, path: str) -> bool:
    return not draft.is_link(path) and _GENERATED.search(draft.as_found(path)) is not None


def put_own_file(draft: Draft, path: str, text: str) -> None:
    present = draft.read(path)
    if draft.is_link(path) or (draft.as_found(path) and not is_generated(draft, path)):
        raise Unsuitable(f"{path} is a link or a file of your own. Rename it, then run this again.")
    draft.write(path, paragraphs.in_style_of(present or "", text))


def _put_block(rules: str, text: str, reach: int) -> str:
    """At the end, unless the client would stop reading before it."""
    placed = markdown.put_block(rules, text)
    if not reach or len(placed[: placed.rindex(markdown.END)].encode(errors="surrogateescape")) <= reach:
        return placed
    return markdown.put_block(markdown.remove_block(rules), text, on_top=True)


def _start_keeping_hidden(rules: RulesFile) -> str:
    return f"{rules.heading}\n@{rules.hides}\n"


def _says_more_than_us(root: str, path: str) -> bool:
    """Whether a rules file has more than our block, which would only be read twice."""
    if not path:
        return False
    headings = [
        rules.heading for host in registry.everyone() for rules in host.rules_files if rules.path == path
    ]
    scratch = Draft(root)
    try:
        scratch.strip(path, markdown.remove_block, tuple(headings))
        return scratch.read(path) is not None
    except Refusal:
        return scratch.exists(path)
