"""The two choices of ``init``, from flags or from the person at the terminal. Neither is ever guessed."""

from __future__ import annotations

import os
import sys
from typing import NamedTuple

from coldstart.agents.hosts import registry
from coldstart.agents.hosts.host import Host
from coldstart.system import portable
from coldstart.system.errors import Refusal


class Question(NamedTuple):
    flag: str
    text: str
    answers: dict[str, str]  # with their descriptions
    offered: tuple[str, ...] = ()  # for an empty line at the terminal
    takes_several: bool = False


EXPERIENCE = Question(
    "--experience",
    "How should agents call coldstart?",
    {"cli": "in their shell (recommended)", "mcp": "as MCP tools, for clients without a shell"},
    ("cli",),
)


def which_clients(root: str) -> Question:
    found = tuple(host.name for host in registry.everyone() if is_found(host, root))
    answers = {host.name: host.title + " (found)" * (host.name in found) for host in registry.everyone()}
    return Question("--client", "Which clients do you use? Give one or several.", answers, found, True)


def is_found(host: Host, root: str) -> bool:
    folders = [
        os.path.join(base, host.own_folder) for base in (root, os.path.expanduser("~")) if host.own_folder
    ]
    return any(map(portable.has_command, host.programs)) or any(map(os.path.isdir, folders))


def settle(given: list[tuple[Question, str]]) -> list[list[str]]:
    """The answers to each question, where the flag's value may be ""."""
    for question, value in given:
        if value and not _understand(question, value):
            raise Refusal(f"{question.flag} takes {', '.join(question.answers)}, not {value!r}.")
    unanswered = [question for question, value in given if not value]
    if unanswered and not (sys.stdin and sys.stdin.isatty()):
        raise _needs_flags("there is no terminal to ask on", unanswered)
    return [_understand(question, value) or _ask(question) for question, value in given]


def _understand(question: Question, typed: str, numbered: dict[str, str] | None = None) -> list[str]:
    words = [(numbered or {}).get(word, word) for word in typed.lower().replace(",", " ").split()]
    fits = set(words) <= set(question.answers) and (question.takes_several or len(words) == 1)
    return list(dict.fromkeys(words)) if fits else []


def _ask(question: Question) -> list[str]:
    numbered = {str(number): name for number, name in enumerate(question.answers, 1)}
    options = [f"  {number}. {name:9}{question.answers[name]}" for number, name in numbered.items()]
    print(question.text, *options, sep="\n", file=sys.stderr)
    offer = ", ".join(question.offered)
    while True:
        print(f"Name or number{offer and f' [{offer}]'}: ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line:
            raise _needs_flags("no answer was given", [question])
        if answers := _understand(question, line.strip() or offer, numbered):
            return answers


def _needs_flags(reason: str, questions: list[Question]) -> Refusal:
    flags = " and ".join(f"{question.flag} {'|'.join(question.answers)}" for question in questions)
    found = [
        f" Found here: {q.flag} {','.join(q.offered)}" for q in questions if q.takes_several and q.offered
    ]
    return Refusal(f"{reason}, so nothing was changed. Pass {flags}.{''.join(found)}")
