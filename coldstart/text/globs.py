"""Wildcard patterns over paths, as git reads them: ``*``, ``?``, ``[a-z]`` and ``**``."""

from __future__ import annotations

import re

_NAMED_CLASSES = {
    "alpha": "a-zA-Z", "digit": "0-9", "alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z",
    "space": r"\s", "blank": r" \t", "xdigit": "0-9a-fA-F", "punct": r"!-/:-@\[-`{-~",
}  # fmt: skip
_PIECE = re.compile(r"\\(.)|(\*+)|(\?)|\[([!^]?)(\]?(?:\[:[a-z]+:\]|\\.|[^\]\\]){0,200})\]|(.)", re.S)
_CLASS_ITEM = re.compile(r"\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?", re.S)
_MOST_BRACE_FORMS = 256


class Glob:
    """A pattern for a whole path. Patterns come from repositories, so matching never backtracks far."""

    def __init__(self, pattern: str, ignore_case: bool = False) -> None:
        self._flags = re.S | (re.I if ignore_case else 0)
        self._segments = pattern.split("/")
        if self._segments[-1] == "**":
            self._segments.insert(-1, "*")  # `a/**` is what is inside a, not a itself
        self._compiled: dict[str, re.Pattern[str]] = {}

    def matches(self, path: str) -> bool:
        names = path.split("/")
        reached = {0}
        for segment in self._segments:
            if segment == "**":
                reached = set(range(min(reached), len(names) + 1))
            else:
                reached = {at + 1 for at in reached if at < len(names) and self._fits(segment, names[at])}
            if not reached:
                return False
        return len(names) in reached

    def _fits(self, segment: str, name: str) -> bool:
        if segment not in self._compiled:
            self._compiled[segment] = re.compile(_translate(segment), self._flags)
        return self._compiled[segment].fullmatch(name) is not None


def _translate(segment: str) -> str:
    runs = [""]  # the fixed-width stretches between stars
    for escaped, stars, any_one, negation, members, literal in _PIECE.findall(segment):
        if stars:
            runs.append("")
        elif members:
            runs[-1] += _translate_class(members, bool(negation))
        else:
            runs[-1] += "." if any_one else re.escape(escaped or literal)
    if len(runs) == 1:
        return runs[0]
    # The first fit of each middle run is as good as any; a look-ahead keeps the engine from retrying it.
    middle = "".join(f"(?=(?P<r{n}>.*?{run}))(?P=r{n})" for n, run in enumerate(runs[1:-1]))
    return f"{runs[0]}{middle}.*{runs[-1]}"


def _translate_class(members: str, negated: bool) -> str:
    inside = ""
    for named, low, high in _CLASS_ITEM.findall(members):
        if named:
            inside += _NAMED_CLASSES.get(named, "")
        else:
            inside += re.escape(low) + ("-" + re.escape(high) if high > low else "")
    return f"[{'^' * negated}{inside}]" if inside else "(?!)"


def expand_braces(pattern: str) -> list[str]:
    """``*.{js,ts}`` as ``*.js`` and ``*.ts``."""
    forms = [pattern]
    done: list[str] = []
    while forms and len(forms) + len(done) < _MOST_BRACE_FORMS:
        form = forms.pop()
        group = re.search(r"\{([^{}]*,[^{}]*)\}", form)
        if group is None:
            done.append(form)
        else:
            forms += [form[: group.start()] + choice + form[group.end() :] for choice in group[1].split(",")]
    return done + forms


class PathFilter:
    """What a user means by ``--path``: globs or folders, of which those starting with ``!`` exclude.

    A pattern matches at any depth unless it starts with ``/`` or ``./``, and covers all that is below it.
    """

    def __init__(self, patterns: list[str]) -> None:
        self._wanted = _globs([pattern for pattern in patterns if not pattern.startswith("!")])
        self._unwanted = _globs([pattern[1:] for pattern in patterns if pattern.startswith("!")])

    def admits(self, path: str) -> bool:
        return (not self._wanted or _any_matches(self._wanted, path)) and not self.excludes(path)

    def excludes(self, path: str) -> bool:
        return _any_matches(self._unwanted, path)


def literal_part(pattern: str) -> str:
    """The longest stretch that every match contains, for ruling paths out cheaply."""
    plain = re.sub(r"\[.*\]|\\.", "*", pattern, flags=re.S)
    return max(re.split(r"[*?/]", plain), key=len)


def _globs(patterns: list[str]) -> list[tuple[str, Glob]]:
    globs = []
    for pattern in patterns:
        for form in expand_braces(pattern):
            anchored = form.startswith(("/", "./"))
            body = "*" if form.strip("./") == "" else form.removeprefix("./").strip("/")
            # Brackets are also plain characters in route folders such as app/[id].
            for text in {body, body.replace("[", "\\[")}:
                globs.append((literal_part(text), Glob(("" if anchored else "**/") + text + "/**")))
    return globs


def _any_matches(globs: list[tuple[str, Glob]], path: str) -> bool:
    # With one more name, the path counts as below itself.
    return any(literal in path and glob.matches(path + "/.") for literal, glob in globs)
