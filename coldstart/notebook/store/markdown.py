"""Notes as Markdown. Pages are derived from the logs and say nothing of freshness, which would go stale."""

from __future__ import annotations

import os

from coldstart.notebook.store import layout, limits
from coldstart.notebook.store.note import RETRACTED, SUPERSEDED
from coldstart.repo.read import Unreadable, read_bytes
from coldstart.system import fastjson, files
from coldstart.system.errors import Refusal
from coldstart.text.display import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.note import Entry, Note

_INDEX_SECTIONS = {"file": "Files", "flow": "Flows", "lesson": "Lessons"}


def page_of(root: str, note: Note) -> str:
    """The path of the note's Markdown, written now if need be; where that fails, of its log."""
    try:
        Pages(root).save(note)
    except (OSError, Refusal):
        return layout.log_path(note.id)
    return layout.page_path(note.id)


class Pages:
    """The folder of pages. A page is replaced atomically, and only if it differs."""

    def __init__(self, root: str) -> None:
        layout.refuse_links(root, layout.PAGES)
        self._root = root

    def save(self, note: Note) -> None:
        self._save(layout.page_path(note.id), markdown(note))

    def save_index(self, notes: list[Note]) -> None:
        lines = ["# Notebook"]
        for note_type, heading in _INDEX_SECTIONS.items():
            listed = [note for note in notes if note.type == note_type and note.is_active]
            lines += _section(heading, [f"- [{_link_text(note.title)}]({note.id}.md)" for note in listed])
        self._save(layout.page_path("_index"), "\n".join(lines) + "\n")

    def _save(self, path: str, text: str) -> None:
        content = printable(text.replace("\r\n", "\n")).encode()
        try:
            if read_bytes(self._root, path, limits.LOG_BYTES) == content:
                return
        except Unreadable:
            pass
        layout.make_unshared_folder(self._root, layout.PAGES)
        files.write_atomically(os.path.join(self._root, path), content, files.SHARED)


def markdown(note: Note) -> str:
    lines = ["---", *_front_matter(note), "---", "", "# " + " ".join(note.title.split())]
    if note.status == RETRACTED:
        lines += ["", "> Retracted. Do not rely on this note."]
    elif note.status == SUPERSEDED:
        lines += ["", f"> Superseded by [[{note.superseded_by}]]."]
    for text in filter(str.strip, (note.summary, note.body)):
        lines += ["", text.strip()]
    rivals = [f"- {slot}: {rival['text']}" for slot, texts in note.rivals.items() for rival in texts]
    lines += _section("In conflict with", rivals)
    lines += _section("Facets", [_facet_line(facet) for facet in note.facets])
    lines += _section(
        "Behaviors", [f"- {b['concept_id']}{_symbols(b)}: {b['detail']}" for b in note.behaviors]
    )
    lines += _section("Part of", [f"- [[{f['concept_id']}]] {f['role']}".rstrip() for f in note.features])
    steps = enumerate(note.steps, 1)
    lines += _section(
        "Steps", [f"{n}. `{step['path']}`{_symbols(step)}: {step['role']}" for n, step in steps]
    )
    lines += _section("Invariants", [f"- {invariant}" for invariant in note.invariants])
    lines += _section(
        "Scope", [f"- {key}: {', '.join(values)}" for key, values in note.scope.items() if values]
    )
    return "\n".join(lines) + "\n"


def _front_matter(note: Note) -> list[str]:
    plain = {"id": note.id, "type": note.type, "character": note.character, "kind": note.kind}
    anchors = [
        {key: anchor[key] for key in ("path", "symbols") if anchor.get(key)} for anchor in note.anchors
    ]
    quoted = {
        "title": note.title, "aliases": note.aliases + note.incident_aliases, "anchors": anchors,
        "status": note.status, "superseded_by": note.superseded_by, "updated": note.updated,
    }  # fmt: skip
    extra = {k: v for k, v in note.extra.items() if k.isidentifier() and k not in plain and k not in quoted}
    lines = [f"{key}: {value}" for key, value in plain.items() if value]
    return lines + [f"{key}: {_quote(value)}" for key, value in {**quoted, **extra}.items() if value]


def _quote(value: object) -> str:
    """JSON with its letters readable. Most text is ASCII and spares a query the import of ``json``."""
    text = fastjson.dumps(value)
    if "\\u" not in text:
        return text
    from coldstart.notebook.store.log import encode

    return encode(value).decode()


def _section(heading: str, lines: list[str]) -> list[str]:
    return ["", f"## {heading}", "", *(line.replace("\n", "\n  ") for line in lines)] if lines else []


def _symbols(entry: Entry) -> str:
    return f" ({', '.join(entry['symbols'])})" if entry.get("symbols") else ""


def _facet_line(facet: Entry) -> str:
    return f"- `{facet['symbol']}`: {facet['detail']}" + "".join(
        f" [[{flow}]]" for flow in facet.get("flows", [])
    )


def _link_text(title: str) -> str:
    return " ".join(title.split()).replace("[", "\\[").replace("]", "\\]")
