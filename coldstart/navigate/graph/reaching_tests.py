"""The tests that reach a file: by their name, by calls and by imports."""

from __future__ import annotations

from coldstart.index.store import roles
from coldstart.languages.registry import family_of, language_of
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.graph.test_names import TEST_WORDS, holds_tests, shared_folders, subject
from coldstart.system.memo import Memo

# How near each kind of evidence puts a test, at full strength. They add up; the largest gives the reason.
WEIGHTS = {
    "edited": 1000.0, "broken": 8.0, "named": 10.0, "partly named": 6.0, "calls change": 6.0, "calls": 2.0,
    "imports": 2.0, "may call": 1.0, "supported": 5.0, "chain": 3.0, "through named": 1.0, "through imports": 0.1,
    "habit": 8.0, "mentions": 4.0, "package": 1.0, "words": 6.0, "one commit": 6.0, "beside": 1.0, "lately": 4.0,
    "requests": 5.0,
}  # fmt: skip
_FARTHER = 0.4  # the share of its strength that evidence keeps for each further file in between
_MOST_STEPS = 2
_MOST_FOLLOWED = 40  # files per step


class Evidence:
    """Test -> the strength of each kind of evidence for it."""

    def __init__(self) -> None:
        self.strengths: dict[str, dict[str, float]] = {}
        self._reasons: dict[str, tuple[float, str]] = {}

    def add(self, test: str, kind: str, strength: float, reason: str) -> None:
        """Without a reason it is too faint to name a test, and only orders those that have one."""
        own = self.strengths.setdefault(test, {})
        own[kind] = own.get(kind, 0.0) + strength
        if reason and WEIGHTS[kind] * strength > self._reasons.get(test, (-1.0, ""))[0]:
            self._reasons[test] = WEIGHTS[kind] * strength, reason

    def __bool__(self) -> bool:
        return bool(self._reasons)

    def ranked(self) -> list[tuple[str, str]]:
        """(test, reason), the nearest first."""

        def distance(test: str) -> tuple[float, str]:
            return -round(sum(WEIGHTS[kind] * value for kind, value in self.strengths[test].items()), 6), test

        return [(test, self._reasons[test][1]) for test in sorted(self._reasons, key=distance)]


class TestFinder:
    def __init__(self, relations: Relations) -> None:
        self._relations = relations
        catalog = relations.snapshot.catalog
        tests = [path for path, role in zip(catalog.paths, catalog.roles) if role == roles.TEST]
        self.test_files = tests  # with those that only support tests
        ends = [(path, path[path.rfind("/", 0, path.rfind("/")) + 1 :].lower()) for path in tests]
        self._with_word: Memo[str, list[str]] = Memo(lambda word: [path for path, end in ends if word in end])
        self._holds_tests = Memo(holds_tests)
        self._by_folder: dict[str, list[str]] = {}

    def of_file(self, path: str) -> list[tuple[str, str]]:
        """(test, reason), the nearest first. Through other files only when no test reaches it directly."""
        evidence = Evidence()
        self.add_direct(evidence, path, "it")
        if not evidence:
            self.add_indirect(evidence, path, until_found=True)
        return [(test, why) for test, why in evidence.ranked() if test != path or not self.is_runnable(path)]

    def in_folder(self, folder: str) -> list[str]:
        if not self._by_folder:
            for path in self.test_files:
                self._by_folder.setdefault(path.rpartition("/")[0], []).append(path)
        return [path for path in self._by_folder.get(folder, ()) if self._holds_tests[path]]

    def is_runnable(self, path: str) -> bool:
        if not (self._relations.is_test(path) and self._holds_tests[path]):
            return False
        # Cargo builds a file that lies deeper in `tests` only if a `mod` names it. Any other is a sample.
        is_nested = path.endswith(".rs") and "/" in f"/{path}".partition("/tests/")[2].removesuffix(
            "/main.rs"
        )
        return not is_nested or bool(self._relations.importers(path))

    def add_direct(self, evidence: Evidence, path: str, called: str) -> None:
        """``called`` is how a reason speaks of the file, which may be one that was deleted."""
        relations = self._relations
        for test, kind, strength in self._named_after(path):
            evidence.add(test, kind, strength, f"named after {called}")
        if not relations.is_indexed(path):
            return
        if path.endswith(".rs") and any(
            s.kind == "module" and s.short_name in TEST_WORDS for s in relations.symbols(path)
        ):
            evidence.add(path, "named", 1.0, "its own test module")
        for test, calls in relations.calls_to(path).items():
            if self.is_runnable(test):
                evidence.add(test, "calls", 1.0, "calls " + ", ".join(sorted(calls)[:2]))
        for test, reason in relations.importers(path).items():
            if self.is_runnable(test):
                evidence.add(test, "imports", 0.99, f"uses {called}" if reason else f"imports {called}")

    def add_indirect(self, evidence: Evidence, path: str, until_found: bool = False) -> None:
        relations = self._relations
        seen, layer, share = {path}, [path], 1.0
        for _ in range(_MOST_STEPS):
            users = sorted({user for used in layer for user in relations.importers(used)} - seen)
            layer = [user for user in users if not self.is_runnable(user)][:_MOST_FOLLOWED]
            seen.update(users)
            for user in layer:
                strength, reason = share / len(layer) ** 0.5, f"reaches it through {user}"
                for test, kind, named in self._named_after(user):
                    evidence.add(
                        test, "through named", strength * named * WEIGHTS[kind] / WEIGHTS["named"], reason
                    )
                for test in relations.importers(user):
                    if self.is_runnable(test):
                        evidence.add(test, "through imports", strength, reason)
            share *= _FARTHER
            if until_found and evidence:
                return

    def _named_after(self, path: str) -> list[tuple[str, str, float]]:
        """(test, kind of evidence, strength)."""
        words = subject(path)
        joined, exact, partial = " ".join(words), [], []
        for test in self._with_word[max(words, key=len)] if words else ():
            if test != path and self.is_runnable(test) and _could_test(test, path):
                about = " ".join(subject(test))
                if about == joined:
                    exact.append(test)
                elif f" {joined} " in f" {about} ":
                    partial.append(test)
        # Many files are called utils: of those tests, the ones that share most folders with it are its own.
        shared = {test: shared_folders(test, path) for test in exact + partial}
        best = max((shared[test] for test in exact), default=0)
        found = [(t, "named", 1.0) for t in exact if shared[t] == best and self._may_be_its_own(t, path)]
        linked = [test for test in partial if shared[test] or path in self._relations.imports(test)]
        return found + [(test, "partly named", len(partial) ** -0.5) for test in linked]

    def _may_be_its_own(self, test: str, path: str) -> bool:
        """Not if the test imports another file of that name instead."""
        name = path.rpartition("/")[2]
        namesakes = [used for used in self._relations.imports(test) if used.rpartition("/")[2] == name]
        return not namesakes or path in namesakes


def _could_test(test: str, path: str) -> bool:
    """A like name in another language is chance, unless the file is the template or style beside it."""
    language = language_of(path)
    if family_of(language_of(test)) == family_of(language):
        return True
    return language in ("html", "css") and test.rpartition("/")[0] == path.rpartition("/")[0]
