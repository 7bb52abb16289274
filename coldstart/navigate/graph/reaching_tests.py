"""The tests that reach a file: by their name, by calls, by imports, and by history."""

from __future__ import annotations

from coldstart.index.store import keys, roles
from coldstart.index.store.history import History
from coldstart.languages.registry import CODE, LANGUAGES, category_of, language_of
from coldstart.navigate.graph.relations import Relations
from coldstart.text.display import plural
from coldstart.text.terms import parts, tokens

# How near each kind of evidence puts a test. They add up; the largest gives the reason.
NAMED, NAMED_IN_PART, CALLS_CHANGED, CALLS, IMPORTS, HABIT, BESIDE = 10.0, 3.0, 6.0, 2.0, 2.0, 12.0, 1.0
SHARED_NAMES = 4.0
INDIRECT = 0.4  # share that is left of it for each file in between
_MOST_NAMES, _MOST_SHARERS = 120, 40  # of a change that are looked up; files that have a rare one
_MOST_STEPS = 3
_MOST_FOLLOWED = 40  # files per step
_TEST_WORDS = frozenset({"test", "tests", "spec", "specs", "it", "unittest", "suite"})
_SUPPORT_WORDS = frozenset(
    {
        "fixtures",
        "testdata",
        "mocks",
        "support",
        "helper",
        "helpers",
        "util",
        "utils",
        "common",
        "setup",
        "mod",
    }
)
# A file of such a name is known by its folder's.
_GENERIC_STEMS = frozenset({"index", "init", "mod", "lib", "main"})


class Evidence:
    """Test -> how near it is, and why."""

    def __init__(self) -> None:
        self.nearness: dict[str, float] = {}
        self._best: dict[str, tuple[float, str]] = {}

    def add(self, test: str, weight: float, reason: str) -> None:
        self.nearness[test] = self.nearness.get(test, 0.0) + weight
        if test not in self._best or weight > self._best[test][0]:
            self._best[test] = weight, reason

    def add_faint(self, test: str, weight: float, reason: str) -> None:
        """It counts in full, but any other reason tells the reader more."""
        self.add(test, 0.0, reason)
        self.nearness[test] += weight

    def ranked(self) -> list[tuple[str, str]]:
        order = sorted(self.nearness, key=lambda test: (-round(self.nearness[test], 6), test))
        return [(test, self._best[test][1]) for test in order]


class TestFinder:
    def __init__(self, relations: Relations) -> None:
        self._relations = relations
        catalog = relations.snapshot.catalog
        self._tests = [
            (path, path.lower()) for path, role in zip(catalog.paths, catalog.roles) if role == roles.TEST
        ]

    def of_file(self, path: str) -> list[tuple[str, str]]:
        """(test, reason), the nearest first. Through other files only when no test reaches it directly."""
        evidence = Evidence()
        self.add_direct(evidence, path, set())
        if not evidence.nearness:
            self.add_indirect(evidence, path, until_found=True)
        return [
            (test, why)
            for test, why in evidence.ranked()
            if test != path or not self._relations.is_test(path)
        ]

    def add_direct(self, evidence: Evidence, path: str, changed: set[str]) -> None:
        """``changed`` holds the dotted names that matter most. The file may be one that was deleted."""
        relations, name = self._relations, path.rpartition("/")[2]
        for test, weight in self._named_after(path):
            evidence.add(test, weight, f"named after {name}")
        if relations.snapshot.id_of(path) is None:
            return
        if name.endswith(".rs") and any(
            s.kind == "module" and s.short_name in _TEST_WORDS for s in relations.symbols(path)
        ):
            evidence.add(path, NAMED, "its own test module")
        for test, calls in relations.calls_to(path).items():
            if self.is_runnable(test):
                hits = sorted(changed.intersection(calls))
                weight = CALLS_CHANGED if hits else CALLS
                evidence.add(test, weight, "calls " + ", ".join((hits or sorted(calls))[:2]))
        for test, reason in relations.importers(path).items():
            if self.is_runnable(test):
                evidence.add(test, IMPORTS * 0.99, f"uses {name}" if reason else f"imports {name}")

    def add_possible_call(self, evidence: Evidence, test: str, name: str, tests_alike: int) -> None:
        evidence.add(test, CALLS / tests_alike**0.5, f"may call {name}")

    def add_shared_names(self, evidence: Evidence, changed_tokens: set[bytes], symbols: set[str]) -> None:
        """An end-to-end test imports nothing of the code, but speaks of the same options and messages.

        Parts of names count too. ``symbols`` holds the short names of the change's symbols.
        """
        longest = sorted(changed_tokens, key=lambda token: (-len(token), token))[:_MOST_NAMES]
        names = [token.decode() for token in longest]
        shared: dict[str, float] = {}
        for key in sorted({key for name in names for key in keys.token_keys(name)}):
            for prefix, worth in (("", 1.0), (keys.NAMED, 2.0)):
                files = self._relations.snapshot.files_under(prefix + key)
                for test in self._tests_if_few(files):
                    shared[test] = shared.get(test, 0.0) + worth / len(files) ** 0.5
        best, mentioned = max([*shared.values(), 1.0]), self._mentioned(names, symbols)
        for test, nearness in shared.items():
            if test in mentioned:
                evidence.add(test, SHARED_NAMES * nearness / best, f"mentions {mentioned[test]}")
            else:
                evidence.add_faint(test, SHARED_NAMES * nearness / best, "shares words with the change")

    def _mentioned(self, names: list[str], symbols: set[str]) -> dict[str, str]:
        """Test -> the most telling name that it has letter for letter. A plain word tells nothing."""
        snapshot = self._relations.snapshot
        found: dict[str, str] = {}
        held: dict[str, set[bytes]] = {}
        for name in sorted(names, key=lambda name: name not in symbols):
            if (name in symbols or len(parts(name)) > 1) and (name_keys := keys.token_keys(name)):
                for test in self._tests_if_few(snapshot.files_under(name_keys[-1])):
                    if test not in held:
                        held[test] = set(tokens(snapshot.read(self._relations.ids[test])))
                    if name.encode() in held[test]:
                        found.setdefault(test, name)
        return found

    def _tests_if_few(self, files: list[int]) -> list[str]:
        paths = map(self._relations.paths.__getitem__, files if len(files) <= _MOST_SHARERS else ())
        return [path for path in paths if self.is_runnable(path)]

    def add_indirect(self, evidence: Evidence, path: str, until_found: bool = False) -> None:
        relations = self._relations
        seen, layer, share = {path}, [path], 1.0
        for _ in range(_MOST_STEPS - 1):
            users = sorted({user for used in layer for user in relations.importers(used)} - seen)
            layer = [user for user in users if not self.is_runnable(user)][:_MOST_FOLLOWED]
            seen.update(users)
            share *= INDIRECT
            for user in layer:
                weight = share / len(layer) ** 0.5
                reason = f"reaches it through {'/'.join(user.split('/')[-2:])}"
                for test, named in self._named_after(user):
                    evidence.add(test, weight * named, reason)
                for test in relations.importers(user):
                    if self.is_runnable(test):
                        evidence.add(test, weight * IMPORTS * INDIRECT, reason)
            if until_found and evidence.nearness:
                return

    def add_habits(self, evidence: Evidence, path: str, history: History) -> None:
        name, folder = path.rpartition("/")[2], path.rpartition("/")[0]
        for test, shared, total in history.edited_together(path, least=1):
            if self.is_runnable(test):
                reason = f"edited with {name} in {shared} of {plural(total, 'commit')}"
                evidence.add(test, HABIT * ((shared - 0.6) / (total + 2)) ** 0.6, reason)
        for test, _ in self._tests:
            if test.rpartition("/")[0] == folder and self.is_runnable(test):
                evidence.add(test, BESIDE, f"beside {name}")

    def is_runnable(self, path: str) -> bool:
        return self._relations.is_test(path) and _holds_tests(path)

    def _named_after(self, path: str) -> list[tuple[str, float]]:
        subject = _subject(path)
        if not subject:
            return []
        longest, joined = max(subject, key=len), " ".join(subject)
        exact, partial = [], []
        for test in [
            test
            for test, lower in self._tests
            if longest in lower[lower.rfind("/", 0, lower.rfind("/")) + 1 :]
        ]:
            if test != path and self.is_runnable(test):
                about = " ".join(_subject(test))
                if about == joined:
                    exact.append(test)
                elif f" {joined} " in f" {about} ":
                    partial.append(test)
        # Many files are called utils: of those tests, the ones that share most folders with it are its own.
        shared = {test: _shared_folders(test, path) for test in exact + partial}
        best = max((shared[test] for test in exact), default=0)
        found = [(test, NAMED) for test in exact if shared[test] == best and self._may_be_its_own(test, path)]
        return found + [
            (test, NAMED_IN_PART / len(partial) ** 0.5) for test in partial if self._links(test, path)
        ]

    def _may_be_its_own(self, test: str, path: str) -> bool:
        """Not if the test imports another file of that name instead."""
        name = path.rpartition("/")[2]
        namesakes = [used for used in self._relations.imports(test) if used.rpartition("/")[2] == name]
        return not namesakes or path in namesakes

    def _links(self, test: str, path: str) -> bool:
        return path in self._relations.imports(test) or _shared_folders(test, path) > 0


def _holds_tests(path: str) -> bool:
    """Whether a file among the tests is one to run, and not there for them to use or to work on."""
    *folders, name = path.split("/")
    language, words = language_of(path), set(parts(name.replace(".", "_")))
    if category_of(language) != CODE or (
        name.partition(".")[0] in _SUPPORT_WORDS and not roles.is_test(name)
    ):
        return False
    if not _TEST_WORDS.isdisjoint(words):
        return True
    return LANGUAGES[language].tests_by_folder and _SUPPORT_WORDS.isdisjoint(
        folder.strip("_") for folder in folders
    )


def _subject(path: str) -> list[str]:
    """The words of a file's name, without those that only mark a test."""
    *folders, name = path.split("/")
    words = [
        word for word in parts((name.rpartition(".")[0] or name).replace(".", "_")) if word not in _TEST_WORDS
    ]
    if "".join(words) in _GENERIC_STEMS or not words:
        folders = [folder for folder in folders if not roles.is_test(folder + "/_") and folder != "src"]
        return parts(folders[-1].replace(".", "_")) if folders else words
    return words


def _shared_folders(one: str, other: str) -> int:
    return len(set(one.split("/")[:-1]) & set(other.split("/")[:-1])) + (
        one.rpartition("/")[0] == other.rpartition("/")[0]
    )
