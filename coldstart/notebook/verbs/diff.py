"""``kb diff``: what changed under a note since its claims were verified, as far as git can tell."""

from __future__ import annotations

import difflib

from coldstart.notebook.freshness import git_versions, symbol_drift
from coldstart.notebook.freshness.claims import CHANGED, FRESH, grounds_of, label_of
from coldstart.notebook.read.page_lines import claim_line
from coldstart.notebook.read.targets import find_claims, find_note
from coldstart.repo import git
from coldstart.system.command import Answer
from coldstart.text.display import plural
from coldstart.text.secrets.files import withhold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.freshness.versions import Evidence
    from coldstart.notebook.read.notebook import Notebook

_CONTEXT_LINES = 2
_PAGE_LINES = 100  # of diff, for all claims together
_LINE_WIDTH = 200
_MOST_COMPARED_LINES = 20_000  # difflib's time grows with the square


def diff(notebook: Notebook, name: str, part: str, full: bool) -> Answer:
    note = find_note(notebook, name)
    claims = find_claims(notebook, note, part)
    behind = [claim for claim in claims if claim.file_state != FRESH]
    absence = notebook.absence(note)
    label = label_of(grounds_of(claims), absence, with_symbols=len(claims) == 1)
    lines = [f"{note.id} {label}"]
    differ = _Differ(notebook, full)
    rows = []
    for claim in sorted(behind, key=lambda claim: not claim.symbols):  # narrow diffs before the page is full
        remark, changes = differ.compare(claim) if claim.file_state == CHANGED else ("", [])
        rows.append({**claim.as_json(), "remark": remark, "diff": "\n".join(changes)})
        lines += [
            claim_line(claim, labelled=len(claims) > 1),
            *([f"  {remark}"] if remark else []),
            *differ.fit(changes),
        ]
    if differ.cut:
        lines.append(f"{plural(differ.cut, 'more line')} of diff: name a symbol, or add --full.")
    if behind:
        fresh = f"{len(claims) - len(behind)} of {len(claims)} claims are fresh. " * (
            len(behind) < len(claims)
        )
        lines.append(
            f"{fresh}What still holds: `coldstart kb verify {note.id} [symbol]`. The rest: `kb write`."
        )
    data = {"id": note.id, "state": notebook.state_of(note), "label": notebook.label_of(note), "claims": rows}
    return Answer("\n".join(lines), data)


class _Differ:
    def __init__(self, notebook: Notebook, full: bool) -> None:
        self._notebook, self._full = notebook, full
        self._versions: dict[tuple[str, str], tuple[Evidence | None, str]] = {}
        self._shown: list[list[str]] = []
        self.cut = 0

    def compare(self, claim: Claim) -> tuple[str, list[str]]:
        """A remark on what was compared, and the lines of the diff."""
        now = self._notebook.evidence(claim.path)
        verdicts = {} if self._full else claim.symbol_states
        unsettled = [symbol for symbol, verdict in verdicts.items() if verdict != symbol_drift.UNCHANGED]
        if now is None or (verdicts and not unsettled):
            return "", []
        then, remark = self._earlier(claim, now)
        if then is None:
            places = [f"{name} {a}-{b}" for s in claim.symbols for name, a, b in now.definitions_of(s)]
            return f"{remark} Read {now.path}{': ' * bool(places)}{', '.join(places)}.", []
        # Under either name the file may be one of secrets.
        old = withhold(now.path, "\n".join(then.lines)).split("\n")
        new = withhold(then.path, "\n".join(now.lines)).split("\n")
        if unsettled and all(then.definitions_of(symbol) for symbol in unsettled):
            changes = [line for s in unsettled for line in _hunks(_of(s, then, old), _of(s, now, new), s)]
        else:
            changes = _hunks(list(enumerate(old, 1)), list(enumerate(new, 1)), "")
        if old == new:
            remark += " No line differs but in what is not shown: secret values, encoding or binary content."
        return remark.strip(), changes

    def fit(self, changes: list[str]) -> list[str]:
        """As much of a diff as the page has room for."""
        if changes and changes in self._shown:
            return ["  (the same change as above)"]
        room = len(changes) if self._full else max(_PAGE_LINES - sum(map(len, self._shown)), 0)
        self._shown.append(changes)
        self.cut += max(len(changes) - room, 0)
        return changes if self._full else [line[:_LINE_WIDTH] for line in changes[:room]]

    def _earlier(self, claim: Claim, now: Evidence) -> tuple[Evidence | None, str]:
        root, stamp = self._notebook.root, claim.stamp or {}
        path = stamp.get("was") or claim.statement.path
        key = (path, stamp["hash"])
        if key not in self._versions:
            if git.top_folder(root) is None or self._notebook.is_ignored(now.path):
                self._versions[key] = None, "git does not track this file, so its earlier text is not known."
            else:
                self._versions[key] = _best_version(root, path, claim)
        return self._versions[key]


def _best_version(root: str, path: str, claim: Claim) -> tuple[Evidence | None, str]:
    stamp = claim.stamp or {}
    exact = git_versions.stamped_version(root, path, stamp, search=True)
    if exact:
        return exact, ""
    commit = git_versions.commit_of(stamp)
    near = git_versions.version_at(root, commit, path) if commit else None
    if near:
        return (
            near,
            f"The verified text was never committed. This is against {commit}, so it may show too much.",
        )
    return None, "git does not have the text that was verified."


def _of(symbol: str, version: Evidence, lines: list[str]) -> list[tuple[int, str]]:
    numbers = sorted({n for _, start, end in version.definitions_of(symbol) for n in range(start, end + 1)})
    return [(number, lines[number - 1]) for number in numbers if number <= len(lines)]


def _hunks(old: list[tuple[int, str]], new: list[tuple[int, str]], title: str) -> list[str]:
    """A diff of numbered lines. Each hunk is headed by the line at which it now starts."""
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
