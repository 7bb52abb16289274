"""The lines that hand work to a queue or a bus, and so call the code that does it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from coldstart.languages.engine.facts import Symbol
from coldstart.languages.registry import family_of
from coldstart.link.values import SYMBOLS
from coldstart.navigate.graph.holders import lines_holding
from coldstart.navigate.graph.linking import View
from coldstart.navigate.graph.relations import Address, Relations, Site

ITSELF, OWNER, MESSAGE = "itself", "owner", "message"  # the last is the type of its first parameter


class Way(NamedTuple):
    families: str
    worker: str  # a pattern for the opening of the function that does the work
    carrier: str  # what the sender names
    sender: (
        str  # a pattern for the sender's line, in which NAME is the carrier's. Its first group is the reason.
    )


_SENDS = (
    r"(Send|Publish|publish(?:Event)?|dispatch|execute|emit|event|Add\w*Event|Enqueue|Raise\w*)(?:Async)?"
)
_WAYS = (
    # Celery, Dramatiq, RQ and Django's tasks
    Way("python", r"@[\w.]*(task|actor|job)\b", ITSELF,
        r"NAME\.(delay\w*|apply\w*|si?|signature|send\w*|enqueue|defer)\("),
    # ActiveJob and Sidekiq
    Way("ruby", r"def perform\b", OWNER, r"NAME(?:\.set\(.*\))?\.(perform_\w+)"),
    # Laravel's jobs
    Way("php", r"function handle\(", OWNER, r"(?:NAME::|(?=dispatch\w*\(new NAME))(dispatch\w*)\("),
    # MediatR, MassTransit, Spring's events, NestJS's buses and Laravel's listeners
    Way("csharp java javascript php", r"\b([hH]andle(Async)?|Consume|execute)\(|@\w*(Listener|Handler)\b", MESSAGE,
        _SENDS + r"(?:<[^()]*>)?\(\s*(?:new )?NAME\b"),
)  # fmt: skip
_PARAMETER = re.compile(r"\(\s*(?:final |@\w+ |\w+: )*(?:\w+<)?([A-Z]\w*)")
_OPENING = 6  # lines


def senders(relations: Relations, view: View, path: str, symbol: Symbol) -> Iterator[tuple[Site, str]]:
    """Each with its reason."""
    opening = "\n".join(relations.source(path)[symbol.start : min(symbol.start + _OPENING, symbol.end + 1)])
    header, found, rest = opening.partition(symbol.short_name + "(")
    family = family_of(relations.language(path))
    for way in _WAYS:
        if family in way.families.split() and re.search(way.worker, header + found if found else opening):
            carrier = path, symbol.name if way.carrier == ITSELF else symbol.name.rpartition(".")[0]
            if way.carrier == MESSAGE:
                written = _PARAMETER.match("(" + rest)
                value = view.meaning(path, symbol.start, written[1]) if written else None
                carrier = (value.place, value.name) if value and value.kind in SYMBOLS else ("", "")
            if carrier[1]:
                yield from _sending(relations, view, way, carrier)


def _sending(relations: Relations, view: View, way: Way, carrier: Address) -> Iterator[tuple[Site, str]]:
    name = carrier[1].rpartition(".")[2]
    word = re.escape(name)
    holds = re.compile(rf"\b{word} +\$?(\w+)\s*[,)=]|(\w+)(?:: *| *= *(?:new )?){word}\b")
    for path, numbers in lines_holding(relations, name, relations.is_indexed).items():
        source = relations.source(path)
        for number in numbers if family_of(relations.language(path)) in way.families.split() else ():
            written = re.search(rf"(?:[A-Za-z_]\w*(?:\.|::))*{word}\b", source[number][:1000])
            ref = written[0] if written else name
            value = view.meaning(path, number, ref)
            if value.kind in SYMBOLS and (value.place, value.name) != carrier:
                continue
            # The message may be made, or come in as a parameter, some lines before it is sent.
            held, around = holds.search(source[number][:1000]), relations.enclosing(path, number)
            places = [(max(number - 1, 1), number, word)]
            if held and around and way.carrier == MESSAGE:
                places.append((number, around.end, rf"\$?{held[1] or held[2]}"))
            for first, last, pattern in places:
                text = "\n".join(source[first : last + 1])
                for sent in re.finditer(way.sender.replace("NAME", pattern), text):
                    if pattern != word or first + text.count("\n", 0, sent.end()) == number:
                        yield (path, first + text.count("\n", 0, sent.start())), f"{sent[1]} of {name}"
