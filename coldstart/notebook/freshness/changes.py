"""What changed under a claim, as lines of a diff narrowed to what it rests on."""

from __future__ import annotations

import difflib
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from coldstart.notebook.freshness.verdicts import CHANGED, MOVED, UNCHANGED
from coldstart.repo import git
from coldstart.text.secrets.files import withhold

if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.freshness.commits import Commit
    from coldstart.notebook.freshness.versions import Definition, Evidence, Tree
    from coldstart.notebook.freshness.worktree import Worktree

    Numbered = list[tuple[int, str]]

_CONTEXT_LINES = 2
_MOST_COMPARED_LINES = 20_000  # difflib's time grows with the square


class Change(NamedTuple):
    remark: str  # on what was compared
    lines: list[str]


def read_ahead(tree: Worktree, claims: list[Claim]) -> None:
    """One call of git for each commit that they were verified at, in place of one for each file."""
    paths: dict[Commit | None, set[str]] = {}
    with suppress(git.GitError):  # each claim that needs git will say so
        for claim in claims:
            if claim.stamp and claim.verdict.state == CHANGED:
                path = claim.stamp.get("was") or claim.statement.path
                paths.setdefault(tree.judge.history.commit_of(claim.stamp), set()).add(path)
        for commit in filter(None, paths):
            commit.several(sorted(paths[commit]))


def change_under(tree: Worktree, claim: Claim, whole_file: bool = False) -> Change:
    now = tree.evidence(claim.path)
    is_touched = claim.verdict.state == CHANGED or (
        whole_file and now and claim.stamp and not now.matches(claim.stamp)
    )
    if now is None or not is_touched:
        return Change("", [])
    try:
        then, commit, remark = _earlier(tree, claim)
        if then is None:
            places = ", ".join(
                f"{name} {a}-{b}" for s in claim.symbols for name, a, b in now.definitions_of(s)
            )
            return Change(f"{remark} Read {now.path}{': ' + places if places else ''}.", [])
        own = _own_lines(tree, claim, then, now, whole_file)
        lines = own + _used_lines(tree, claim, then, commit)
    except git.GitError as error:
        return Change(f"The earlier text is not known, as {error}", [])
    if not lines and claim.verdict.causes:
        remark += " What it uses was not committed as it was verified, so its earlier text is not known."
    elif not lines and then.hash != now.hash:
        remark += " No line differs but in what is not shown: secret values, encoding or binary content."
    return Change(remark.strip(), lines)


def _earlier(tree: Worktree, claim: Claim) -> tuple[Evidence | None, Commit | None, str]:
    if claim.stamp is None or not git.is_usable(tree.root) or tree.is_ignored(claim.path):
        return None, None, "git does not track this file, so its earlier text is not known."
    exact, commit = tree.judge.history.stamped(claim.statement.path, claim.stamp)
    now = tree.evidence(claim.path)
    if exact or (now and now.matches(claim.stamp)):
        return exact or now, commit, ""
    near = commit.evidence(claim.stamp.get("was") or claim.statement.path) if commit else None
    if near and commit:
        remark = (
            f"The verified text was never committed. This is against {commit.name}, so it may show too much."
        )
        return near, commit, remark
    return None, None, "git does not have the text that was verified."


def _own_lines(tree: Worktree, claim: Claim, then: Evidence, now: Evidence, whole_file: bool) -> list[str]:
    states = {} if whole_file else claim.symbol_states
    unsettled = [symbol for symbol, state in states.items() if state not in (UNCHANGED, MOVED)]
    if states and not unsettled:
        return []
    if not (unsettled and all(map(then.definitions_of, unsettled))):
        # Under either name the file may be one of secrets.
        old, new = withhold(now.path, then.text).split("\n"), withhold(then.path, now.text).split("\n")
        return _hunks(list(enumerate(old, 1)), list(enumerate(new, 1)), "")
    lines = []
    for symbol in unsettled:
        path, name = claim.verdict.homes.get(symbol, [now.path, symbol])
        holder = tree.evidence(path) or now
        before, after = then.definitions_of(symbol), holder.definitions_of(name)
        lines += _hunks(_numbered(then, before, holder), _numbered(holder, after, then), name)
    return lines


def _used_lines(tree: Worktree, claim: Claim, then: Evidence, commit: Commit | None) -> list[str]:
    def definitions(
        among: Tree, holder: Evidence | None, symbol: str
    ) -> dict[str, tuple[Evidence, list[Definition]]]:
        found: dict[str, tuple[Evidence, list[Definition]]] = {}
        for name, (file, used) in tree.judge.reach[among].uses(holder, symbol) if holder else []:
            if name in claim.verdict.causes and found.setdefault(name, (file, []))[0] is file:
                found[name][1].append((used.name, used.start, used.end))
        return found

    old, new = {}, {}
    for symbol in claim.symbols if claim.verdict.causes else ():
        path, name = claim.verdict.homes.get(symbol, [claim.path, symbol])
        old.update(definitions(commit or tree, then, symbol))
        new.update(definitions(tree, tree.evidence(path), name))
    lines = []
    for name, (file, before) in old.items():
        holder, after = new.get(name, (file, []))
        title = name if holder.path == claim.path else f"{name} in {holder.path}"
        lines += _hunks(_numbered(file, before, holder), _numbered(holder, after, file), title)
    return lines


def _numbered(version: Evidence, definitions: list[Definition], other: Evidence) -> Numbered:
    lines = _shown_lines(other.path, version.text)
    numbers = sorted({n for _, start, end in definitions for n in range(start, end + 1)})
    return [(number, lines[number - 1]) for number in numbers if number <= len(lines)]


@lru_cache(maxsize=4)  # the claims on one file come together
def _shown_lines(path: str, text: str) -> list[str]:
    return withhold(path, text).split("\n")


def _hunks(old: Numbered, new: Numbered, title: str) -> list[str]:
    """Each hunk is headed by the line at which it now starts."""
    before, after = [text for _, text in old], [text for _, text in new]
    if max(len(before), len(after)) > _MOST_COMPARED_LINES:
        return [f"@@ over {_MOST_COMPARED_LINES:,} lines: use git diff"]
    lines = []
    for group in difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT_LINES):
        place = f"line {new[min(group[0][3], len(new) - 1)][0]}" if new else "removed"
        lines.append(f"@@ {title} {place}" if title else f"@@ {place}")
        for tag, old_start, old_end, new_start, new_end in group:
            lines += [(" " if tag == "equal" else "-") + text for text in before[old_start:old_end]]
            lines += ["+" + text for text in after[new_start:new_end] if tag != "equal"]
    return lines
