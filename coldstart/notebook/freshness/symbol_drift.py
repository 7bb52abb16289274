"""In a file that changed, what became of the symbols that a statement is about."""

from __future__ import annotations

from coldstart import __version__
from coldstart.notebook.freshness.versions import line_mark, span_of
from coldstart.notebook.store import cache
from coldstart.system import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.versions import Evidence
    from coldstart.notebook.store.note import Stamp, Statement

UNCHANGED, CHANGED, GONE, UNKNOWN = "unchanged", "changed", "gone", "unknown"


def symbol_states(root: str, statement: Statement, stamp: Stamp, now: Evidence) -> dict[str, str]:
    """A verdict for each symbol; none at all where the language is not parsed."""
    if not statement.symbols or not (now.is_parsed or now.definitions) or now.has_secrets:
        return {}
    spans = stamp.get("spans", {})
    same_extractor = stamp.get("by") == __version__
    if not spans and "by" not in stamp:
        spans, same_extractor = _spans_from_git(root, statement, stamp), True
    return {name: _compare(name, spans.get(name, ""), same_extractor, now) for name in statement.symbols}


def _compare(symbol: str, then: str, same_extractor: bool, now: Evidence) -> str:
    spans = now.spans_of(symbol)
    if not then:
        return UNKNOWN if spans or now.mentions(symbol) else GONE
    if sorted(spans.split()) == sorted(then.split()):
        return UNCHANGED
    if same_extractor and now.is_parsed:
        return CHANGED if spans else GONE
    # The extractor may now draw the symbol's bounds elsewhere, or miss it, so go by the text alone.
    if not spans:
        return UNKNOWN if now.mentions(symbol) else GONE
    return UNKNOWN if all(_still_occurs(span, now.lines) for span in then.split()) else CHANGED


def _still_occurs(span: str, lines: list[str]) -> bool:
    count, _, rest = span.partition(":")
    if not (count.isascii() and count.isdigit() and len(count) < 9):
        return True  # not a span that we know, so it proves no change
    starts = (at for at, line in enumerate(lines) if line_mark(line) == rest[:4])
    return any(span_of(lines[at : at + int(count)]) == span for at in starts)


def _spans_from_git(root: str, statement: Statement, stamp: Stamp) -> dict[str, str]:
    """The Node tool stamps only the whole file, but git may have that version."""
    name = f"past.{state.key_for(statement.path)}.json"
    saved = cache.recall(root, name)
    spans: dict[str, str] = saved.setdefault(f"{stamp['hash']} {stamp.get('head', '')}", {})
    if not spans.keys() >= set(statement.symbols):
        from coldstart.notebook.freshness.git_versions import stamped_version

        then = stamped_version(root, stamp.get("was") or statement.path, stamp, search=False)
        spans.update({symbol: then.spans_of(symbol) if then else "" for symbol in statement.symbols})
        cache.remember(root, name, saved)
    return spans
