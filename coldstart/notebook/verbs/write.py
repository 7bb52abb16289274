"""``kb write``: each spec is checked, gated and appended on its own, in order."""

from __future__ import annotations

from coldstart.notebook.freshness.claims import listed
from coldstart.notebook.freshness.verdicts import FRESH, SOUND
from coldstart.notebook.freshness.versions import same_symbol
from coldstart.notebook.store import layout, limits
from coldstart.notebook.write import batching, credentials, gate, specs
from coldstart.notebook.write.draft import Draft
from coldstart.notebook.write.drafting import Put, stored_path
from coldstart.notebook.write.session import Session
from coldstart.repo import tally
from coldstart.system.command import Answer
from coldstart.system.errors import Refusal, explain
from coldstart.text.display import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from coldstart.notebook.store.note import Note
    from coldstart.notebook.write.gate import Candidate
    from coldstart.notebook.write.specs import Spec

    class Result(TypedDict, total=False):
        status: str
        op: str  # with the next three, when written
        id: str
        paths: list[str]
        warnings: list[str]
        message: str  # otherwise
        candidates: list[Candidate]


WRITTEN, CANDIDATES, ERROR = "written", "candidates", "error"
_EXIT_CODES = {ERROR: 1, CANDIDATES: 3}
_MARKS = {WRITTEN: "✓", CANDIDATES: "?", ERROR: "✗"}


class Choices:
    """How the caller answers the gate, for every spec."""

    __slots__ = ("into", "new", "force")

    def __init__(self, into: str, new: bool, force: bool) -> None:
        self.into = into
        self.new = new
        self.force = force


def write(root: str, given: object, into: str = "", new: bool = False, force: bool = False) -> Answer:
    """Write one parsed spec, or a list of them. ``data`` is what MCP's kb_write returns.

    A single bad spec raises Refusal. In a list, the sound specs are written and the exit code tells of the rest.
    """
    if into and new:
        raise Refusal("--into and --new contradict each other. Give one.")
    batch = given if isinstance(given, list) else [given]
    if not 0 < len(batch) <= limits.BATCH_SPECS:
        raise Refusal(f"a batch holds 1 to {limits.BATCH_SPECS:,} specs, not {len(batch):,}.")
    if into and len(batch) > 1:
        raise Refusal(
            f"--into would put all {len(batch):,} specs into {clip(into, 100)}, each over the last. Send the one "
            'that belongs there alone, or leave --into out and give each update its own "id".'
        )
    session = Session(root)
    secrets = credentials.known_secrets(root, session.notebook.listing)
    results = _write_all(session, batch, Choices(into, new, force), secrets)
    for result in results:
        if result["status"] == WRITTEN:
            result["warnings"] = result["warnings"] + session.warnings
            tally.add(root, tally.WRITTEN)
    if isinstance(given, list):
        return _batch_answer(batch, results, secrets)
    if results[0]["status"] == ERROR:
        raise Refusal(results[0]["message"])
    return Answer("\n".join(_lines(results[0])), dict(results[0]), _EXIT_CODES.get(results[0]["status"], 0))


def _write_all(
    session: Session, batch: list[object], choices: Choices, secrets: dict[str, str]
) -> list[Result]:
    root = session.notebook.root
    layout.refuse_links(root, layout.LOGS)
    if not layout.exists(root):  # refused specs must not leave an empty notebook behind
        rehearsal = _Writer(session, choices, secrets, saves=False)
        results = rehearsal.attempt_all(batch)
        if all(result["status"] == ERROR for result in results):
            return results
    with session:
        writer = _Writer(session, choices, secrets, saves=True)
        return writer.attempt_all(batch)


class _Writer:
    def __init__(self, session: Session, choices: Choices, secrets: dict[str, str], saves: bool) -> None:
        self._session, self._notebook, self._choices, self._saves = session, session.notebook, choices, saves
        self._secrets = secrets

    def attempt_all(self, batch: list[object]) -> list[Result]:
        results: dict[int, Result] = {}
        sound: dict[int, Spec] = {}
        for number, given in enumerate(batch):
            try:
                spec = specs.checked(given)
                if spec["op"] == "put":
                    self._refuse_credentials(spec)
                sound[number] = spec
            except Refusal as refusal:
                results[number] = {"status": ERROR, "message": str(refusal)}
        pending = batching.groups(sound)[::-1]
        while pending:
            group = pending.pop()
            result = self._attempt([sound[number] for number in group])
            if result["status"] == WRITTEN or len(group) == 1:
                results.update({number: result.copy() for number in group})
            else:  # halve it until the spec at fault stands alone
                pending += [group[len(group) // 2 :], group[: len(group) // 2]]
        return [results[number] for number in range(len(batch))]

    def _attempt(self, group: list[Spec]) -> Result:
        spec, replaced = batching.joined(group) if len(group) > 1 else (group[0], [])
        try:
            target = self._target(spec)
            return self._put(spec, target, replaced) if spec["op"] == "put" else self._withdraw(spec, target)
        except (Refusal, OSError) as failure:
            return {"status": ERROR, "message": explain(failure)}

    def _refuse_credentials(self, spec: Spec) -> None:
        for field, text in specs.texts_in(spec):
            kind = credentials.credential_in(text, self._secrets)
            if kind:
                raise Refusal(
                    f"{field}: holds {kind}, and notes get committed. Say where it is kept instead."
                )

    def _target(self, spec: Spec) -> Note | None:
        if self._choices.into:
            specs.check_id(self._choices.into, "--into")
            spec["id"] = self._choices.into
        target = self._notebook.note(spec["id"]) if "id" in spec else None
        if "id" not in spec and spec["op"] != "put" and "path" in spec:
            target = self._notebook.file_note(stored_path(self._notebook.root, spec["path"], "path") or "")
        if target is None and (
            self._choices.into or spec["op"] != "put" or ("id" in spec and "type" not in spec)
        ):
            fault = f"there is no note {spec['id']}" if "id" in spec else "is missing"
            raise Refusal(f"id: {fault}. `coldstart kb search` shows each note's id in its path.")
        if target and spec.get("type", target.type) != target.type:
            raise Refusal(f"type: {target.id} is a {target.type} note. Give that type, or leave it out.")
        return target

    def _put(self, spec: Spec, target: Note | None, replaced: list[str]) -> Result:
        notebook, choices = self._notebook, self._choices
        put = Put(self._session, spec, target)
        draft = put.draft
        if not (choices.force or choices.into):
            clashes = gate.clashing_facets(notebook, draft.note, put.payload.get("facets", []))
            if clashes:
                return _stopped(clashes, "to replace the facet, repeat with --into ID")
        revived = not draft.note.is_active
        for summary in replaced:
            draft.add({"summary": summary})
        put.complete()
        if put.type != "file" and not (choices.force or choices.new or "id" in spec):
            duplicates = gate.near_duplicates(notebook, draft.note)
            if duplicates:
                return _stopped(
                    duplicates, "repeat with --into ID to update that note, or --new if this differs"
                )
        warnings = put.warnings + (["the note was retracted, and is active again"] if revived else [])
        warnings += [f"{field} is kept, but not shown or searched" for field in specs.unknown_fields(spec)]
        return self._save(draft, "put", warnings + self._gaps(draft))

    def _withdraw(self, spec: Spec, target: Note | None) -> Result:
        assert target is not None
        draft = Draft(self._session, target.id, target.type)
        if spec["op"] == "retract":
            draft.retract(spec["target"]["kind"], _key_to_retract(draft.note, spec["target"]))
        else:
            successor = self._notebook.note(spec.get("by", ""))
            if successor is None or not successor.is_active or successor.id == target.id:
                raise Refusal("by: must be the id of another, active note. Write that note first.")
            draft.add({"op": "supersede", "by": successor.id})
        return self._save(draft, spec["op"], [])

    def _save(self, draft: Draft, op: str, warnings: list[str]) -> Result:
        note = draft.note
        if self._saves:
            draft.save()
            damage = [text for text in self._notebook.damage() if text.startswith(note.id + ": ")]
            warnings = warnings + [
                f"the log is damaged, but this record is safe: {text}" for text in damage[:3]
            ]
        return {"status": WRITTEN, "op": op, "id": note.id, "paths": note.paths, "warnings": warnings}

    def _gaps(self, draft: Draft) -> list[str]:
        """What the author should know of the note as it now stands."""
        note, gaps = draft.note, []
        if draft.is_new and note.type != "lesson" and not note.all_aliases:
            gaps.append("no identityAliases: add the words that a task would use for this")
        if not note.paths and not note.is_absence:
            gaps.append("no anchor or step, so the note's freshness cannot be checked")
        ignored = [path for path in note.paths if self._notebook.is_ignored(path)]
        if ignored and not self._session.warnings:  # where git fails, every file counts as ignored
            gaps.append(f"git ignores {listed(ignored)}, so in other clones that anchor will be missing")
        behind = [c for c in self._notebook.claims_of(note) if c.file_state not in SOUND]
        if behind:
            names = listed([claim.path if claim.kind == "anchor" else claim.name for claim in behind])
            gaps.append(f"still not fresh: {names}. See `coldstart kb diff {note.id}`")
        absence = self._notebook.absence(note) if self._saves else None
        if absence and absence.state != FRESH:
            gaps.append(f"{absence.label} Change scope.terms or scope.globs")
        return gaps


def _key_to_retract(note: Note, target: Spec) -> str:
    if target["kind"] == "note":
        return ""
    keys: list[str] = {
        "alias": note.all_aliases + note.incident_aliases,
        "invariant": note.invariants,
        "anchor": [anchor["path"] for anchor in note.anchors],
        "facet": [facet["symbol"] for facet in note.facets],
        "behavior": [behavior["concept_id"] for behavior in note.behaviors],
        "feature": [feature["concept_id"] for feature in note.features],
    }[target["kind"]]
    key = target["key"]
    fitting = [known for known in keys if known == key] or [
        known
        for known in keys
        if (same_symbol(known, key) if target["kind"] == "facet" else known == key.strip().removeprefix("./"))
    ]
    if len(set(fitting)) != 1:
        has = listed([clip(known, 60) for known in keys], 12) or "none"
        raise Refusal(f"target.key: names no one {target['kind']} of {note.id}. It has: {has}.")
    return fitting[0]


def _stopped(candidates: list[Candidate], advice: str) -> Result:
    message = f"not written, as the notebook may have this already; {advice}."
    return {"status": CANDIDATES, "candidates": candidates, "message": message}


def _lines(result: Result, opening: str = "kb write:") -> list[str]:
    if result["status"] == WRITTEN:
        first, rest = f"{result['op']} → {result['id']}", [f"warning: {w}" for w in result["warnings"]]
    else:
        first = result["message"]
        rest = [f"--into {c['id']}  {c['title']}: {c['summary']}" for c in result.get("candidates", [])]
    return [one_line(line) for line in [f"{opening} {first}", *rest]]


def _batch_answer(batch: list[object], results: list[Result], secrets: dict[str, str]) -> Answer:
    statuses = [result["status"] for result in results]
    written, errors, candidates = (statuses.count(status) for status in (WRITTEN, ERROR, CANDIDATES))
    rows = [{"index": n, "label": _label(batch[n], secrets), **result} for n, result in enumerate(results)]
    lines = [f"kb write: {written} written, {errors} refused, {candidates} held as possible duplicates"]
    for row, result in zip(rows, results):
        place = "" if result["status"] == WRITTEN else f" [{row['index']}] {row['label']}:"
        first, *rest = _lines(result, _MARKS[result["status"]] + place)
        lines += [first, *("  " + line for line in rest)]
    if 0 < written < len(rows):
        lines.append("Send again only those not written.")
    data = {
        "status": "batch",
        "written": written,
        "errors": errors,
        "candidates": candidates,
        "results": rows,
    }
    return Answer("\n".join(lines), data, 1 if errors else 3 if candidates else 0)


def _label(spec: object, secrets: dict[str, str]) -> str:
    """What to call a spec. Not by a field that holds a credential."""
    names = [spec.get(field) for field in ("path", "title", "id")] if isinstance(spec, dict) else []
    texts = (name[: limits.NOTE_BYTES] for name in names if isinstance(name, str) and name)
    return clip(next((text for text in texts if not credentials.credential_in(text, secrets)), "spec"), 80)
