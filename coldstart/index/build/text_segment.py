"""Reading files into a text segment."""

from __future__ import annotations

from coldstart.index.build.blobs import without_blobs
from coldstart.index.build.postings import Postings
from coldstart.index.store import keys, roles
from coldstart.index.store.snapshot import Snapshot
from coldstart.languages import registry
from coldstart.languages.engine.facts import Facts
from coldstart.link import filing
from coldstart.repo import fingerprint, read
from coldstart.repo.scan import is_plain
from coldstart.repo.unread import UNDECODABLE
from coldstart.system import portable
from coldstart.system.tables import TableWriter
from coldstart.text.decode import decode, is_whole
from coldstart.text.secrets.files import withhold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.index.build.job import Job, Result


def write_text_segment(job: Job, snapshot: Snapshot, files: Iterable[int], seconds_per_file: float) -> Result:
    notes: dict[str, dict[str, str]] = {
        name: {} for name in ("skipped", "unsearched", "undecodable", "problems", "symlinks")
    }
    result: Result = {"out": job["out"], "files": [], "indexed": [], "notes": notes}
    postings = Postings()
    with TableWriter(job["out"]) as writer:
        for file in files:
            result["files"].append(file)
            path = snapshot.catalog.paths[file]
            encoding = snapshot.catalog.encodings.get(path, "")
            try:
                content, whole = _read(job["root"], path, encoding)
            except read.Unreadable as error:
                if error.kind != read.GONE:
                    notes["skipped"][path] = str(error)
                if error.kind in (read.LARGE, read.DENIED, UNDECODABLE):
                    notes["unsearched"][path] = error.kind
                if error.kind == read.LINK and (target := read.link_target(job["root"], path)):
                    notes["symlinks"][path] = target
                continue
            text = withhold(path, whole)
            if not is_whole(content, text):
                notes["undecodable"][path] = UNDECODABLE
            language = registry.language_of(path, text)
            facts = _extract(path, text, seconds_per_file, crashed=file in job.get("spared", ()))
            if facts.problem:
                notes["problems"][path] = facts.problem
            writer.add(keys.row_key(file, keys.BODY), facts.body_row())
            writer.add(keys.row_key(file, keys.LOCALS), facts.locals)
            writer.add(keys.row_key(file, keys.OUTLINE), [language, facts.outline_row()])
            postings.add_keys(file, [keys.FILED + key for key in filing.keys(path, language, facts)])
            category = registry.category_of(language)
            columns = {
                "digests": fingerprint.digest(content),
                "roles": roles.role_of(path, category, text),
                "lines": text.count("\n") + (text[-1:] not in ("\n", "")),
                "plain": not encoding and is_plain(content),
                "has_symbols": bool(facts.symbols),
                "is_masked": text != whole,
            }
            result["indexed"].append((file, columns))
            words = (
                text if category == registry.CODE and not registry.is_notebook(path) else without_blobs(text)
            )
            topics = registry.main_symbols(language, facts.symbols)
            postings.add_file(file, path, words, {symbol.name for symbol in topics})
            postings.add_keys(file, {keys.definition_key(symbol.name) for symbol in facts.symbols})
        postings.write(writer)
    for file, columns in result["indexed"]:
        columns["lengths"] = postings.lengths[file]
    return result


def _read(root: str, path: str, encoding: str) -> tuple[bytes, str]:
    """The text still has its secrets."""
    try:
        content = read.read_bytes(root, path)
    except read.Unreadable as error:
        if error.kind == read.LARGE and read.is_binary(root, path, encoding):
            raise read.Unreadable(read.BINARY) from None
        raise
    text = decode(content, encoding)
    if text is None:
        is_source = registry.category_of(registry.language_of(path)) != registry.DATA
        raise read.Unreadable(UNDECODABLE if is_source else read.BINARY)
    return content, text


def _extract(path: str, text: str, seconds: float, crashed: bool) -> Facts:
    facts = Facts()
    facts.problem = "no symbols: parsing it crashed a worker"
    if not crashed:
        try:
            facts = portable.within(seconds, lambda: registry.extract(path, text))
        except portable.OutOfTime:
            facts.problem = f"no symbols: parsing it took over {seconds:g} s"
    return facts
