"""The tests that reach code without naming it: through a fixture, a setup file or a base class."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coldstart.languages.engine.facts import Symbol, enclosing
from coldstart.languages.registry import family_of, language_of
from coldstart.navigate.graph.holders import lines_holding, numbers_of
from coldstart.navigate.graph.reaching_tests import TestFinder
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.graph.test_names import is_setup
from coldstart.system.memo import Memo

_FIXTURE = re.compile(r"@[\w.]*fixture\b")
_FIXTURE_NAME = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_AUTOUSE = re.compile(r"\bautouse\s*=\s*True")
_SETUP_SETTING = re.compile(r"(?:setupFiles\w*|globalSetup|bootstrap)\W{0,3}[:=]\s*(\[[^\]]*|.*)")
_RUNNER_SETTINGS = re.compile(r"(vite|vitest|jest|playwright)\..*config.*|package\.json|phpunit\..*")
_PROJECT_FILES = ("package.json", "Gemfile", "composer.json")


class Support:
    def __init__(self, relations: Relations, finder: TestFinder) -> None:
        self._relations = relations
        self._finder = finder
        self._below: Memo[tuple[str, str], list[str]] = Memo(lambda key: self._tests_below(*key))
        self._settings: list[tuple[str, str]] | None = None

    def tests_relying_on(self, path: str, symbol: Symbol | None) -> Iterator[tuple[str, str]]:
        """(test, what it goes through), for code in a symbol or, with None, at the top of a file."""
        relations, family = self._relations, family_of(language_of(path))
        if symbol and family == "python" and _FIXTURE.search(self._header(path, symbol)):
            yield from self._takers(path, symbol, set())
        elif (folder := self._set_up_for(path, symbol)) is not None:
            yield from ((test, f"the setup in {path}") for test in self._below[folder, family])
        if symbol and relations.is_test(path):
            owner = symbol.name.partition(".")[0]
            heirs = {place for place, _ in relations.descendants(path, owner)} - {path}
            yield from (
                (test, f"its base class {owner}") for test in sorted(heirs) if self._finder.is_runnable(test)
            )

    def _takers(self, path: str, fixture: Symbol, seen: set[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """pytest hands a fixture to what names it below its conftest.py, unless a nearer one has the name."""
        relations, header = self._relations, self._header(path, fixture)
        renamed = _FIXTURE_NAME.search(header.partition("def ")[0])
        name = renamed[1] if renamed else fixture.short_name
        seen.add((path, fixture.name))
        is_own = self._finder.is_runnable(path)
        folder = path[: path.rfind("/") + 1] if is_setup(path) else ""  # a plugin's is for all
        if _AUTOUSE.search(header):
            yield from (
                (t, f"the fixture {name}") for t in ([path] if is_own else self._below[folder, "python"])
            )
            return
        holders = lines_holding(
            relations, name, lambda p: p == path if is_own else p.startswith(folder) and p.endswith(".py")
        )
        rivals = [place for place in holders if place != path and self._overrides(place, name)]
        hidden = tuple(place[: place.rfind("/") + 1] if is_setup(place) else place for place in rivals)
        for place, lines in holders.items():
            for line in lines if not place.startswith(hidden) else ():
                taker = enclosing(relations.symbols(place), line)
                head = self._header(place, taker) if taker else ""
                if "fixture" not in relations.line(place, line) and not numbers_of(
                    head.partition("(")[2], name
                ):
                    continue
                if taker and _FIXTURE.search(head):
                    if (place, taker.name) not in seen:
                        yield from self._takers(place, taker, seen)
                elif self._finder.is_runnable(place):
                    yield place, f"the fixture {name}"

    def _overrides(self, path: str, name: str) -> bool:
        """Whether the file has a fixture of this name that does not build on the outer one."""
        headers = (self._header(path, symbol) for symbol in self._relations.named(path, name))
        return any(
            _FIXTURE.search(h) and not numbers_of(h.partition(f"def {name}")[2], name) for h in headers
        )

    def _header(self, path: str, symbol: Symbol) -> str:
        """A Python definition's decorators and parameters."""
        text = "\n".join(self._relations.source(path)[symbol.start : symbol.end + 1])
        found = re.match(r"(?s).*?\bdef\s.*?\)\s*(?:->[^:]*)?:|.*?\bclass\s", text)
        return found[0] if found else ""

    def _set_up_for(self, path: str, symbol: Symbol | None) -> str | None:
        """The folder, with its slash, before whose tests this code runs."""
        folder, name = path[: path.rfind("/") + 1], path.rpartition("/")[2]
        if name == "conftest.py":
            return folder if symbol is None or symbol.name.startswith("pytest_") else None
        if name.endswith("_test.go"):
            return folder if symbol and symbol.name in ("TestMain", "init") else None
        if language_of(path) == "ruby":
            return folder if is_setup(path) and symbol is None else None
        if symbol and symbol.exported and self._relations.importers(path):
            return None  # a helper, which its callers name
        for home, setting in self._setup_settings():
            if path.startswith(home) and re.search(
                rf"[/'\"]{re.escape(path[len(home) :].rpartition('.')[0])}[.'\"]", setting
            ):
                return home
        return self._project_of(folder) if is_setup(path) else None

    def _setup_settings(self) -> list[tuple[str, str]]:
        """(folder, the files that a runner's settings there name for setting up)."""
        if self._settings is None:
            relations = self._relations
            files = [p for p in relations.paths if _RUNNER_SETTINGS.fullmatch(p.rpartition("/")[2])]
            self._settings = [
                (path[: path.rfind("/") + 1], setting)
                for path in sorted(filter(relations.is_indexed, files))
                for setting in _SETUP_SETTING.findall(relations.texts[path])
            ]
        return self._settings

    def _project_of(self, folder: str) -> str:
        while folder and not any(self._relations.is_indexed(folder + name) for name in _PROJECT_FILES):
            folder = folder[: folder.rfind("/", 0, -1) + 1]
        return folder

    def _tests_below(self, folder: str, family: str) -> list[str]:
        inside = [path for path in self._finder.test_files if path.startswith(folder)]
        if family == "go":
            inside = [path for path in inside if "/" not in path[len(folder) :]]
        return sorted(
            p for p in inside if family_of(language_of(p)) == family and self._finder.is_runnable(p)
        )
