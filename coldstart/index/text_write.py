"""Reading files into a text segment. There are millions of words, so most loops over them run in C."""

from __future__ import annotations

from collections import Counter, defaultdict, deque

from coldstart.index import keys, roles
from coldstart.languages import registry
from coldstart.languages.facts import Facts
from coldstart.link import filing
from coldstart.repo import fingerprint
from coldstart.repo.read import Unreadable, read_bytes, to_text
from coldstart.system import portable
from coldstart.system.tables import TableWriter
from coldstart.text.terms import tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from coldstart.index.worker import Job, Result


def write_text_segment(job: Job, begin: Callable[[int], object], seconds_per_file: float) -> Result:
    result: Result = {"indexed": [], "skipped": {}, "problems": {}}
    postings = _Postings()
    with TableWriter(job["out"]) as writer:
        for file, path in zip(job["files"], job["paths"]):
            begin(file)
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
            length = postings.add_text(file, text)
            postings.add_names(file, path, facts)
            postings.add_keys(file, [keys.FILED + key for key in filing.keys(path, language, facts)])
            columns = {
                "digests": fingerprint.digest(content),
                "roles": roles.role_of(path, registry.category_of(language), text),
                "lengths": length,
                "lines": text.count("\n") + (text[-1:] not in ("\n", "")),
                "ascii": content.isascii() and b"\0" not in content,
                "has_symbols": bool(facts.symbols),
            }
            result["indexed"].append([file, columns])
        postings.write(writer)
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


class _KeysByToken(dict):  # type: ignore[type-arg]
    """Token -> its keys, worked out once. Equal keys are one object."""

    def __init__(self) -> None:
        self._shared: dict[str, str] = {}

    def __missing__(self, token: bytes) -> tuple[str, ...]:
        found = keys.token_keys(token.decode())
        self[token] = shared = tuple(map(self._shared.setdefault, found, found))
        return shared


class _WeightByCount(dict):  # type: ignore[type-arg]
    def __missing__(self, count: int) -> int:
        self[count] = weight = sum(count >= least for least in keys.COUNTS) - 1
        return weight


class _Postings:
    """Key -> postings, each already the text of its number."""

    def __init__(self) -> None:
        self._lists: defaultdict[str, list[str]] = defaultdict(list)
        self._named: defaultdict[str, list[str]] = defaultdict(list)
        self._keys_of = _KeysByToken().__getitem__
        self._weight_of = _WeightByCount().__getitem__

    def add_text(self, file: int, text: str) -> int:
        """Returns the number of tokens."""
        found = tokens(text)
        counts = self._count(found)
        _append(self._lists, file, counts, map(self._weight_of, counts.values()))
        return len(found)

    def add_names(self, file: int, path: str, facts: Facts) -> None:
        names = {symbol.short_name for symbol in facts.symbols}
        counts = self._count(tokens(" ".join(names)))
        weights = {key: 1 if count == 1 else 2 if count < 4 else 3 for key, count in counts.items()}
        folder, _, name = path.rpartition("/")
        for text, flag in ((name.rpartition(".")[0] or name, keys.IN_FILE_NAME), (folder, keys.IN_FOLDER)):
            for key in self._count(tokens(text)):
                weights[key] = weights.get(key, 0) | flag
        _append(self._named, file, weights, weights.values())
        self.add_keys(file, {keys.name_key(name), *map(keys.definition_key, names)})

    def add_keys(self, file: int, plain_keys: Iterable[str]) -> None:
        entry = str(file << keys.WEIGHT_BITS)
        for key in plain_keys:
            self._lists[key].append(entry)

    def write(self, writer: TableWriter) -> None:
        for prefix, lists in ((keys.NAMED, self._named), ("", self._lists)):
            writer.add_lists(prefix, lists)

    def _count(self, found: list[bytes]) -> dict[str, int]:
        """Key -> how often the tokens give it."""
        repeats = Counter(found)
        counts: dict[str, int] = {}
        so_far = counts.get
        for own, times in zip(map(self._keys_of, repeats), repeats.values()):
            for key in own:
                counts[key] = so_far(key, 0) + times
        return counts


def _append(lists: dict[str, list[str]], file: int, which: Iterable[str], weights: Iterable[int]) -> None:
    entries = [str(file << keys.WEIGHT_BITS | weight) for weight in range(keys.WEIGHT_MASK + 1)]
    deque(map(list.append, map(lists.__getitem__, which), map(entries.__getitem__, weights)), 0)
