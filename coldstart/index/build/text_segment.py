"""Reading files into a text segment."""

from __future__ import annotations

from coldstart.index.build.blobs import without_blobs
from coldstart.index.build.postings import Postings
from coldstart.index.store import keys, roles
from coldstart.index.store.snapshot import Snapshot
from coldstart.languages import registry
from coldstart.languages.engine.facts import Facts
from coldstart.link import filing
from coldstart.repo import fingerprint
from coldstart.repo.read import Unreadable, read_bytes, to_text
from coldstart.repo.scan import is_plain
from coldstart.system import portable
from coldstart.system.tables import TableWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.index.build.worker import Job, Result


def write_text_segment(job: Job, snapshot: Snapshot, files: Iterable[int], seconds_per_file: float) -> Result:
    result: Result = {"out": job["out"], "files": [], "indexed": [], "skipped": {}, "problems": {}}
    postings, copies = Postings(), roles.own_copies(snapshot.catalog.paths)
    with TableWriter(job["out"]) as writer:
        for file in files:
            result["files"].append(file)
            path = snapshot.catalog.paths[file]
            try:
                content = read_bytes(job["root"], path)
                text = to_text(path, content)
                if text is None:
                    raise Unreadable("binary")
            except Unreadable as reason:
                if str(reason) != "gone":
                    result["skipped"][path] = str(reason)
                continue
            language = registry.language_of(path, text)
            facts = _extract(path, text, seconds_per_file, crashed=file in job.get("spared", ()))
            if facts.problem:
                result["problems"][path] = facts.problem
            writer.add(keys.row_key(file, keys.BODY), facts.body_row())
            writer.add(keys.row_key(file, keys.OUTLINE), [language, facts.outline_row()])
            postings.add_keys(file, [keys.FILED + key for key in filing.keys(path, language, facts)])
            category = registry.category_of(language)
            columns = {
                "digests": fingerprint.digest(content),
                "roles": roles.role_of(path, category, text, copies),
                "lines": text.count("\n") + (text[-1:] not in ("\n", "")),
                "plain": is_plain(content),
                "has_symbols": bool(facts.symbols),
            }
            result["indexed"].append([file, columns])
            words = text if category == registry.CODE else without_blobs(text)
            postings.add_file(file, path, words, {symbol.name for symbol in facts.symbols})
        postings.write(writer)
    for file, columns in result["indexed"]:
        columns["lengths"] = postings.lengths[file]
    return result


def _extract(path: str, text: str, seconds: float, crashed: bool) -> Facts:
    facts = Facts()
    facts.problem = "no symbols: parsing it crashed a worker"
    if not crashed:
        try:
            facts = portable.within(seconds, lambda: registry.extract(path, text))
        except portable.OutOfTime:
            facts.problem = f"no symbols: parsing it took over {seconds:g} s"
    return facts
