"""The two choices of ``init``, from flags or from the person at the terminal. Neither is ever guessed."""

from __future__ import annotations

import sys
from typing import NamedTuple

from coldstart.agents.hosts import registry
from coldstart.system.errors import Refusal


class Question(NamedTuple):
    flag: str
    text: str
    answers: dict[str, str]  # with their descriptions
    default: str = ""  # for an empty line at the terminal


EXPERIENCE = Question(
    "--experience",
    "How should agents call coldstart?",
    {"cli": "in their shell (recommended)", "mcp": "as MCP tools, for clients without a shell"},
    default="cli",
)
CLIENT = Question(
    "--client", "Which client do you use?", {host.name: host.title for host in registry.everyone()}
)


def settle(given: list[tuple[Question, str]]) -> list[str]:
    """The answer to each question, where the flag's value may be ""."""
    for question, value in given:
        if value and not _understand(question, value):
            raise Refusal(f"{question.flag} takes {', '.join(question.answers)}, not {value!r}.")
    unanswered = [question for question, value in given if not value]
    if unanswered and not (sys.stdin and sys.stdin.isatty()):
        raise _needs_flags("there is no terminal to ask on", unanswered)
    return [_understand(question, value) or _ask(question) for question, value in given]


def _understand(question: Question, typed: str) -> str:
    typed = typed.strip().lower()
    return typed if typed in question.answers else ""


def _ask(question: Question) -> str:
    numbered = {str(number): name for number, name in enumerate(question.answers, 1)}
    options = [f"  {number}. {name:9}{question.answers[name]}" for number, name in numbered.items()]
    print(question.text, *options, sep="\n", file=sys.stderr)
    while True:
        hint = f" [{question.default}]" if question.default else ""
        print(f"Name or number{hint}: ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line:
            raise _needs_flags("no answer was given", [question])
        answer = numbered.get(line.strip()) or _understand(question, line.strip() or question.default)
        if answer:
            return answer


def _needs_flags(reason: str, questions: list[Question]) -> Refusal:
    flags = " and ".join(f"{question.flag} {'|'.join(question.answers)}" for question in questions)
    return Refusal(f"{reason}, so nothing was changed. Pass {flags}.")
