"""The guidance in each client's rules, and the commands by which a person asks for notebook upkeep."""

from __future__ import annotations

import re

from coldstart.agents import wording
from coldstart.agents.editors import markdown, paragraphs
from coldstart.agents.invocation import ON_PATH, VENDORED, Invocation
from coldstart.agents.wiring.clients import CLAUDE, CODEX, CURSOR, GUIDANCE_FILE, SLASH_COMMANDS, Client
from coldstart.agents.wiring.draft import Draft, Unsuitable
from coldstart.system.errors import Refusal
from coldstart.text.marks import STAMP_OPENING

CLAUDE_RULES, CURSOR_RULES = "CLAUDE.md", ".cursor/rules/coldstart.mdc"
AGENTS_RULES, AGENTS_OVERRIDE = "AGENTS.md", "AGENTS.override.md"  # Codex reads the second if it is there

_IMPORT = "@" + GUIDANCE_FILE
_CLAUDE_START, _AGENTS_START = "# Project guidance\n", "# AGENTS.md\n"
# Claude Code reads AGENTS.md only as long as there is no CLAUDE.md.
_CLAUDE_START_WITH_AGENTS = f"{_CLAUDE_START}\n@{AGENTS_RULES}\n"
_CURSOR_START = "---\ndescription: Code navigation and the notebook\nalwaysApply: true\n---\n"
_CODEX_READS_BYTES = 32 << 10

_STAMP = STAMP_OPENING + ", which overwrites it. -->"
# Tells a file that we or the Node tool wrote from a user's own of the same name.
_GENERATED = re.compile(
    r"Written by `coldstart init`|coldstart find|kb[_ ]search|kb[_ ]repair|kb-elicit\.mjs"
)


def text_for(with_mcp: bool, invocation: Invocation) -> str:
    if with_mcp:
        example = f"```json\n{wording.load('note-example.md')}\n```"
        return wording.load("guidance.md", HOW=wording.load("guidance-mcp.md"), CLI="", EXAMPLE=example)
    how = "Run these in the shell."
    if invocation.kind != ON_PATH:
        where = ", from the repository's top folder" if invocation.kind == VENDORED else ""
        how = f"Run these in the shell, typing `{invocation.typed()}` for `coldstart`{where}."
    return wording.load("guidance.md", HOW=how, CLI="coldstart ", EXAMPLE=wording.example_call("coldstart"))


def add(draft: Draft, client: Client | None, text: str) -> None:
    if client is CURSOR:
        _put_own_file(draft, CURSOR_RULES, text, _CURSOR_START)
    elif client is CODEX:
        for path in [AGENTS_RULES] + [AGENTS_OVERRIDE] * draft.exists(AGENTS_OVERRIDE):
            draft.edit(path, lambda rules: _put_block(rules, text), _AGENTS_START)
    else:
        _put_own_file(draft, GUIDANCE_FILE, text)
    if client is CLAUDE:
        start = _CLAUDE_START_WITH_AGENTS if _has_own_agents_rules(draft) else _CLAUDE_START
        draft.edit(CLAUDE_RULES, lambda rules: markdown.add_line(rules, _IMPORT), start)


def add_commands(draft: Draft, client: Client, invocation: Invocation) -> list[str]:
    """Returns the files that were left alone because they are the user's."""
    skipped = []
    for name, summary in SLASH_COMMANDS.items():
        path = client.command_file.format(name)
        head = "" if client is CURSOR else f"---\nname: {name}\ndescription: {summary}\n---\n"
        try:
            _put_own_file(draft, path, wording.load(name + ".md", CLI=invocation.typed()), head)
        except Unsuitable:
            skipped.append(path)
    return skipped


def remove_import(draft: Draft) -> None:
    leftovers = (_CLAUDE_START, _CLAUDE_START_WITH_AGENTS)
    draft.strip(CLAUDE_RULES, lambda rules: markdown.remove_line(rules, _IMPORT), leftovers)


def remove_block(draft: Draft, path: str) -> None:
    draft.strip(path, markdown.remove_block, (_AGENTS_START,))


def remove_own_file(draft: Draft, path: str) -> None:
    if not draft.is_link(path) and _GENERATED.search(draft.read(path) or ""):
        draft.write(path, None)


def _put_own_file(draft: Draft, path: str, text: str, head: str = "") -> None:
    present = draft.read(path)
    if draft.is_link(path) or (present and not _GENERATED.search(present)):
        raise Unsuitable(f"{path} is a link or a file of your own. Rename it, then run this again.")
    draft.write(path, paragraphs.in_style_of(present or "", f"{head}{_STAMP}\n{text}\n"))


def _put_block(rules: str, text: str) -> str:
    """At the end, unless Codex would stop reading before it."""
    placed = markdown.put_block(rules, text)
    reach = len(placed[: placed.rindex(markdown.END)].encode(errors="surrogateescape"))
    if reach <= _CODEX_READS_BYTES:
        return placed
    return markdown.put_block(markdown.remove_block(rules), text, on_top=True)


def _has_own_agents_rules(draft: Draft) -> bool:
    """Whether AGENTS.md says more than our block, which Claude Code would then read twice."""
    scratch = Draft(draft.root)
    try:
        remove_block(scratch, AGENTS_RULES)
        return scratch.read(AGENTS_RULES) is not None
    except Refusal:
        return draft.exists(AGENTS_RULES)
