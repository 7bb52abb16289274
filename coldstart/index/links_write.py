"""Linking files into a link segment."""

from __future__ import annotations

from collections import Counter, defaultdict

from coldstart.index import keys
from coldstart.index.snapshot import TEXT, Snapshot
from coldstart.languages.facts import Facts
from coldstart.languages.registry import language_of
from coldstart.link.linker import Linker
from coldstart.link.records import Links
from coldstart.system import portable
from coldstart.system.errors import Damaged
from coldstart.system.fastjson import dumps, quote
from coldstart.system.tables import TableWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.index.worker import Job, Result


def write_link_segment(
    job: Job, snapshot: Snapshot, begin: Callable[[int], object], seconds_per_file: float
) -> Result:
    source = _Source(snapshot)
    linker = Linker(source)
    segment = _Segment(snapshot.catalog.ids)
    problems = {}
    with TableWriter(job["out"]) as writer:
        for file in job["files"]:
            begin(file)
            path, links = snapshot.catalog.paths[file], Links()
            try:
                if file in job.get("spared", ()):
                    problems[path] = "no links: linking it crashed a worker"
                else:
                    links = portable.within(seconds_per_file, lambda: linker.link(path))  # noqa: B023
            except (Damaged, OSError):
                raise
            except (Exception, portable.OutOfTime) as error:
                problems[path] = f"no links: linking it failed with {type(error).__name__}"
                linker = Linker(source)  # it may have been left halfway through remembering something
            segment.add(writer, file, links)
        segment.finish(writer)
    return {"imported": list(segment.imported.items()), "problems": problems}


class _Segment:
    """Writes each file's own row at once, and gathers the reverse direction as JSON text."""

    def __init__(self, ids: dict[str, int]) -> None:
        self._ids = ids
        self._postings: defaultdict[str, list[str]] = defaultdict(list)
        self._askers: defaultdict[str, list[str]] = defaultdict(list)
        self.imported: Counter[int] = Counter()

    def add(self, writer: TableWriter, file: int, links: Links) -> None:
        ids, postings = self._ids, self._postings
        imports = [(ids[path], reason) for path, reason in links.imports.items()]
        calls = [(ids[path], dumps(symbols)) for path, symbols in links.calls.items()]
        bases = [(name, ids[path], base) for name, path, base in links.bases]
        for target, reason in imports:
            postings[f"{keys.IMPORTERS}{target}"].append(f"[{file},{quote(reason)}]")
            self.imported[target] += 1
        for target, symbols in calls:
            postings[f"{keys.CALLERS}{target}"].append(f"[{file},{symbols}]")
        for name, target, base in bases:
            postings[f"{keys.SUBTYPES}{target}"].append(dumps([file, name, base]))
        for key, sites in links.possible.items():
            postings[keys.POSSIBLE + key].append(dumps([file, sites]))
        entry = str(file << keys.WEIGHT_BITS)
        for question in links.asked:
            self._askers[question].append(entry)
        key, called = keys.row_key(file), ",".join(f"[{target},{symbols}]" for target, symbols in calls)
        writer.add_line(key, f'["{key}",[{dumps(imports)},[{called}],{dumps(bases)}]]')

    def finish(self, writer: TableWriter) -> None:
        for prefix, lists in ((keys.ASKED, self._askers), ("", self._postings)):
            writer.add_lists(prefix, lists)


class _Source:
    """The snapshot as ``link.records.Source``."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._ids = snapshot.catalog.ids

    def has(self, path: str) -> bool:
        return self._snapshot.id_of(path) is not None

    def language(self, path: str) -> str:
        language = language_of(path)
        return self._snapshot.outline(self._ids[path])[0] if language == "text" else language

    def outline(self, path: str) -> Facts:
        return self._snapshot.outline(self._ids[path])[1]

    def facts(self, path: str) -> Facts:
        facts = self.outline(path)
        facts.calls, facts.uses = self._snapshot.row(TEXT, self._ids[path], keys.BODY)
        return facts

    def filed_under(self, key: str) -> list[str]:
        paths = self._snapshot.catalog.paths
        return sorted(paths[file] for file in self._snapshot.files_under(keys.FILED + key))
