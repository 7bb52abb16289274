"""Naming the files that history edits along with those just edited."""

from __future__ import annotations

from coldstart.agents.hooks.observe.memory import Memory

_EDITS_NEEDED = 2  # one edited file is often the whole task
_LEAST_SHARE = 0.3  # of the edited file's commits; below this a partner is chance more than habit
_MOST_NAMED = 5


def notice(root: str, memory: Memory) -> str:
    if len(memory.edited) < _EDITS_NEEDED:
        return ""
    from coldstart.index.store.roles import is_test

    sources = [path for path in memory.edited if not is_test(path)]
    if len(sources) < _EDITS_NEEDED:
        return ""
    habits = _habits(root, sources)
    # An agent looks for the tests unprompted, and `impact` lists them.
    unnamed = [
        path for path in habits if not (path in memory.edited or path in memory.named or is_test(path))
    ]
    unnamed.sort(key=lambda path: (-len(habits[path]), -max(habits[path])[0], path))
    chosen = unnamed[:_MOST_NAMED]
    if not chosen:
        return ""
    from coldstart.agents import wording
    from coldstart.text.display import one_line

    memory.named += chosen
    lines = [one_line(f"- {path} ({max(habits[path])[1]})") for path in chosen]
    return wording.load("edited-together.md", FILES="\n".join(lines))


def _habits(root: str, sources: list[str]) -> dict[str, list[tuple[float, str]]]:
    """For each partner, its share of each source's commits, and that in words."""
    from coldstart.navigate.peek import edited_together

    habits: dict[str, list[tuple[float, str]]] = {}
    for source in sources:
        for path, shared, total in edited_together(root, source):
            if shared >= _LEAST_SHARE * total > 0:
                reason = f"in {shared} of {total} commits to {source}"
                habits.setdefault(path, []).append((shared / total, reason))
    return habits
