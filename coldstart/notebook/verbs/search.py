"""``kb search``: hits as a page and as JSON."""

from __future__ import annotations

from coldstart.notebook.freshness.claims import once_each, worst
from coldstart.notebook.freshness.verdicts import FRESH, MOVED, STALE, UNVERIFIED, USABLE
from coldstart.notebook.read.page_lines import HEADING, PREVIEW_WIDTH, note_lines
from coldstart.notebook.read.search import search
from coldstart.notebook.store.note import INVARIANT, SUMMARY
from coldstart.notebook.store.tallies import search_words
from coldstart.system.command import Answer
from coldstart.text.budget import Section, fit
from coldstart.text.display import plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.read.search import Hit
    from coldstart.notebook.store.note import Note

DEFAULT_HITS = 8
_WEAKEST_SHOWN = 0.25  # of the first score; a default page leaves weaker hits out
# The best hit is shown nearly whole, since it usually ends the question; the rest as previews.
_BEST_WIDTH, _BEST_CLAIMS, _OTHER_CLAIMS = 900, 10, 2


def answer(notebook: Notebook | None, query: str, most: int, seen: list[str], as_json: bool) -> Answer:
    """``most`` is 0 for a default page, which is also cut by score and size."""
    data: dict[str, Any] = {"query": query, "terms": search_words(query), "omitted": 0, "hits": []}
    if notebook is None:
        return Answer("No notebook here yet. `coldstart kb write` shows how to add the first note.", data)
    results = search(notebook, query, most or DEFAULT_HITS, set(seen))
    hits = results.hits
    if not (most or as_json):
        hits = [hit for hit in hits if hit.score >= _WEAKEST_SHOWN * hits[0].score]
    notebook.check_absences([hit.note for hit in hits])
    matching = results.omitted + len(results.hits)

    def word(number: int) -> list[str]:
        return _lines(notebook, hits[number].note, set(results.words), is_best=number == 0)

    def rest(shown: int) -> list[str]:
        omitted = matching - shown
        return (
            [f"{omitted:,} weaker not shown: --max {shown + min(omitted, DEFAULT_HITS)}."] if omitted else []
        )

    if as_json:
        rows = [_row(notebook, hit, "\n".join(word(number))) for number, hit in enumerate(hits)]
        data.update(
            terms=results.words, omitted=matching - len(hits), maxUsed=most or DEFAULT_HITS, hits=rows
        )
    lines = fit([Section("", len(hits), word, rest=lambda _: [])], most)
    lines += rest(sum(line.startswith(HEADING) for line in lines))
    text = "\n".join(lines) or f"No match among {plural(results.notes, 'note')}. Try `coldstart find`."
    return Answer(text, data, warnings=notebook.damage_notice())


def _lines(notebook: Notebook, note: Note, words: set[str], is_best: bool) -> list[str]:
    def words_shared(claim: Claim) -> int:
        said = [*claim.symbols, claim.text, claim.path if note.type != "file" else ""]
        return len(words.intersection(search_words("\n".join(said))))

    claims = [claim for claim in notebook.claims_of(note) if claim.kind not in (SUMMARY, INVARIANT)]
    relevant = sorted(claims, key=words_shared, reverse=True)
    if not is_best or note.type == "file":
        relevant = list(filter(words_shared, relevant)) or relevant
    shown = [claim for claim in claims if claim in relevant[: _BEST_CLAIMS if is_best else _OTHER_CLAIMS]]
    return note_lines(notebook, note, shown, _BEST_WIDTH if is_best else PREVIEW_WIDTH, whole=is_best)


def _row(notebook: Notebook, hit: Hit, block: str) -> dict[str, Any]:
    note = hit.note
    claims = notebook.claims_of(note)
    states = [claim.file_state for claim in claims]
    absence = notebook.absence(note)
    is_stale = notebook.state_of(note) in STALE
    tier = worst([state for state in states if state in (MOVED, USABLE)] or [FRESH])
    return {
        "id": note.id, "type": note.type, **({"kind": note.kind} if note.kind else {}), "title": note.title,
        "status": note.status, "updated": note.updated, "score": round(hit.score, 3),
        "tier": "inactive" if hit.inactive else "stale" if is_stale else tier,
        "anchors": [_anchor_row(notebook, note, path, claims) for path in note.paths],
        **({"absence": absence.label} if absence else {}),
        "label": notebook.label_of(note), "claims": [claim.as_json() for claim in once_each(claims)],
        "notePath": notebook.page_of(note), "page": block,
    }  # fmt: skip


def _anchor_row(notebook: Notebook, note: Note, path: str, claims: list[Claim]) -> dict[str, Any]:
    anchor = next((anchor for anchor in note.anchors if anchor["path"] == path), {})
    state = worst([claim.file_state for claim in claims if claim.statement.path == path] or [UNVERIFIED])
    if_any = {
        "symbols": anchor.get("symbols"),
        "hash": anchor.get("hash"),
        "movedTo": notebook.vanished.get(path),
    }
    return {"path": path, "state": state, **{key: value for key, value in if_any.items() if value}}
