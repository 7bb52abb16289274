"""The command that runs some tests, where the repository makes its runner evident. It is never run here."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from coldstart.languages.engine.facts import TYPE_KINDS
from coldstart.languages.registry import family_of
from coldstart.navigate.graph.relations import Relations
from coldstart.system import portable


class TestCommand(NamedTuple):
    argv: list[str]
    cwd: str  # from the root, which is "."


class _Run(NamedTuple):
    """How one test is run. Those that differ only in ``targets`` share a command."""

    folder: str
    program: tuple[str, ...]
    targets: tuple[tuple[str, ...], ...]  # groups of words, none of which is given twice
    separator: str = ""  # if set, the targets are joined by it, and appended to the program's last word


def test_commands(relations: Relations, tests: list[str]) -> list[TestCommand]:
    targets: dict[_Run, dict[tuple[str, ...], None]] = {}
    for path in tests:
        runner = _RUNNERS.get(family_of(relations.language(path)))
        if runner and (run := runner(_Test(relations, path))):
            targets.setdefault(run._replace(targets=()), {}).update(dict.fromkeys(run.targets))
    commands = []
    for run, groups in targets.items():
        words = [word for group in groups for word in group]
        argv = [*run.program[:-1], run.program[-1] + run.separator.join(words)]
        commands.append(TestCommand(argv if run.separator else [*run.program, *words], run.folder or "."))
    return commands


class _Test:
    """A file of tests, and the project files in the folders above it."""

    def __init__(self, relations: Relations, path: str) -> None:
        self.relations = relations
        self.path = path
        self.folder, _, self.name = path.rpartition("/")
        self.symbols = relations.symbols(path)
        self.modules = {entry.module for entry in relations.facts(path).imports}
        pieces = path.split("/")
        self._above = ["/".join(pieces[:depth]) for depth in reversed(range(len(pieces)))]

    def text(self, folder: str, name: str) -> str | None:
        path = f"{folder}/{name}" if folder else name
        return self.relations.texts[path] if self.relations.is_indexed(path) else None

    def folders_with(self, names: str, pattern: str = "") -> list[str]:
        """Those that have a file of one of these names in which the pattern occurs, the nearest first."""
        texts = ((folder, self.text(folder, name)) for folder in self._above for name in names.split())
        return [folder for folder, text in texts if text is not None and re.search(pattern, text)]

    def nearest(self, names: str, pattern: str = "") -> str | None:
        return next(iter(self.folders_with(names, pattern)), None)

    def files_above(self, pattern: str) -> list[tuple[str, str]]:
        """(folder, name) for the names that the pattern matches, the nearest first."""
        matches = re.compile(pattern).fullmatch
        places = (path.rpartition("/")[::2] for path in self.relations.paths)
        found = [(folder, name) for folder, name in places if folder in self._above and matches(name)]
        return sorted(found, key=lambda place: (-len(place[0]), place[1]))

    def below(self, folder: str) -> str:
        """Its path from there, which no program takes for an option."""
        path = self.path[len(folder) :].lstrip("/")
        return "./" + path if path.startswith(("-", "@")) else path

    def run(self, folder: str, *program: str) -> _Run:
        return _Run(folder, program, ((self.below(folder),),))

    def classes(self) -> list[str]:
        own = [s.name for s in self.symbols if s.kind in TYPE_KINDS and "." not in s.name]
        stem = self.name.partition(".")[0]
        return [stem] if stem in own or not own else own


def _python(test: _Test) -> _Run | None:
    project = test.nearest("pyproject.toml setup.py setup.cfg tox.ini pytest.ini manage.py") or ""
    settings = "pyproject.toml setup.cfg tox.ini setup.py requirements.txt requirements-dev.txt Pipfile"
    if (
        "pytest" in test.modules
        or test.folders_with("pytest.ini .pytest.ini conftest.py")
        or test.folders_with(settings, r"\bpytest\b")
    ):
        return test.run(project, portable.PYTHON, "-m", "pytest")
    site = test.nearest("manage.py", "django")
    if site is not None:
        label = test.below(site).removesuffix(".py").replace("/", ".")
        return _Run(site, (portable.PYTHON, "manage.py", "test"), ((label,),))
    imports_unittest = any("unittest" in test.relations.texts[path] for path in _with_bases(test))
    has_cases = any(symbol.bases for symbol in test.symbols)
    return test.run(project, portable.PYTHON, "-m", "unittest") if imports_unittest and has_cases else None


def _with_bases(test: _Test) -> set[str]:
    bases = (base for s in test.symbols if s.bases for base in test.relations.ancestors(test.path, s.name))
    return {test.path, *(path for path, _ in bases)}


def _javascript(test: _Test) -> _Run | None:
    package = test.nearest("package.json") or ""
    if "node:test" in test.modules:
        return test.run(package, "node", "--test")
    if "@playwright/test" in test.modules:
        return test.run(package, "npx", "playwright", "test")
    homes = {name: _home_of(test, name) for name in _SCRIPT_RUNNERS}
    installed = {name: home for name, home in homes.items() if home is not None}
    if not installed or "cypress" in test.path or ".cy." in test.name:
        return None
    # The one that it imports, else the nearest, else the one that `npm test` runs.
    name = max(
        installed,
        key=lambda name: (
            not test.modules.isdisjoint([name, f"@{name}/globals"]),
            len(installed[name]),
            bool(test.folders_with("package.json", rf'"test"\s*:\s*"[^"]*{name}')),
        ),
    )
    # Without this flag, Vitest passes over a test of types in silence.
    mode = ["--typecheck"] if name == "vitest" and re.search(r"\.(test|spec)-d\.", test.name) else []
    return test.run(installed[name], "npx", name, *_SCRIPT_RUNNERS[name], *mode, *_other_config(test, name))


def _home_of(test: _Test, runner: str) -> str | None:
    configs = test.files_above(rf"{runner}\.(config|workspace)\.\w+")
    return configs[0][0] if configs else test.nearest("package.json", rf'"{runner}"\s*:|:\s*"{runner}\b')


def _other_config(test: _Test, runner: str) -> list[str]:
    """End-to-end tests often have a configuration of their own, which includes their folder by name."""
    for folder, name in test.files_above(rf"{runner}(\.config\.\w+|\.\w+\.config)\.\w+"):
        top = re.escape(test.below(folder).partition("/")[0])
        if re.search(
            rf"\b(include|testMatch)\s*:\s*\[\s*.(\./|<rootDir>/)?{top}/", test.text(folder, name) or ""
        ):
            return ["--config", name]
    return []


def _go(test: _Test) -> _Run | None:
    module = test.nearest("go.mod")
    if module is None:
        return None
    return _Run(module, ("go", "test"), ((("./" + test.folder[len(module) :].lstrip("/")).rstrip("/"),),))


def _rust(test: _Test) -> _Run | None:
    crate = test.nearest("Cargo.toml")
    if crate is None:
        return None
    path = test.below(crate)
    own = re.fullmatch(r"tests/([^/]+?)(?:\.rs|/main\.rs)", path)
    if own and "autotests" not in (test.text(crate, "Cargo.toml") or ""):
        target: tuple[str, ...] = ("--test", own[1])
    elif (
        path.startswith("src/")
        and not re.match(r"src/(main\.rs|bin/)", path)
        and test.text(crate, "src/lib.rs")
    ):
        target = ("--lib",)
    else:
        target = ("--tests",)
    return _Run(crate, ("cargo", "test"), (target,))


def _jvm(test: _Test) -> _Run | None:
    packages = test.relations.facts(test.path).namespaces[:1]
    classes = [".".join([*packages, name]) for name in test.classes()]
    poms, builds = test.folders_with("pom.xml"), test.folders_with("build.gradle build.gradle.kts")
    top = test.nearest("settings.gradle settings.gradle.kts")
    if poms and not (builds and len(builds[0]) > len(poms[0])):
        maven = "mvn" if test.text(poms[-1], "mvnw") is None else "./mvnw"
        module = poms[0][len(poms[-1]) :].lstrip("/")
        # The modules that it depends on are built too, and have no test of that name.
        only = ("-pl", module, "-am", "-Dsurefire.failIfNoSpecifiedTests=false") if module else ()
        return _Run(poms[-1], (maven, "test", *only, "-Dtest="), tuple((name,) for name in classes), ",")
    if top is None and not builds:
        return None
    top = builds[0] if top is None else top
    module, _, rest = ("/" + test.below(top)).partition("/src/")
    task = rest.partition("/")[0] if rest.partition("/")[0].endswith("Test") else "test"
    if task == "test" and test.folders_with("src/main/AndroidManifest.xml"):
        task = "testDebugUnitTest"
    gradle = "gradle" if test.text(top, "gradlew") is None else "./gradlew"
    qualified = f"{module.replace('/', ':')}:{task}" if module and rest else task
    return _Run(top, (gradle, qualified), tuple(("--tests", name) for name in classes))


def _dotnet(test: _Test) -> _Run | None:
    for folder, name in test.files_above(r".+\.csproj")[:1]:
        wanted = tuple((f"FullyQualifiedName~{name}",) for name in test.classes())
        return _Run(folder, ("dotnet", "test", "./" + name, "--filter", ""), wanted, "|")
    return None


def _ruby(test: _Test) -> _Run | None:
    project = test.nearest("Gemfile")
    bundled = () if project is None else ("bundle", "exec")
    if test.name.endswith("_spec.rb") and "minitest" not in test.relations.texts[test.path].lower():
        return test.run(project or "", *bundled, "rspec")
    rails = test.nearest("bin/rails")
    if rails is not None:
        return test.run(rails, "bin/rails", "test")
    if not re.search(r"(?i)minitest|test[/_]?(unit|helper)", test.relations.texts[test.path]):
        return None
    return test.run(
        project or "", *bundled, "ruby", "-Ilib", "-Itest", "-e", 'ARGV.each { |f| require "./#{f}" }'
    )


def _php(test: _Test) -> _Run | None:
    pest = test.nearest("composer.json", "pestphp/pest")
    if pest is not None:
        return test.run(pest, "vendor/bin/pest")
    folders = test.folders_with("phpunit.xml phpunit.xml.dist phpunit.dist.xml")
    for folder in folders[:1] or test.folders_with("composer.json", "phpunit")[:1]:
        # PHPUnit 4 to 9 takes only one file.
        if test.folders_with("composer.json", r'phpunit/phpunit"\s*:\s*"\D*[4-9]\.'):
            return _Run(folder, ("vendor/bin/phpunit", test.below(folder)), ())
        return test.run(folder, "vendor/bin/phpunit")
    return None


_SCRIPT_RUNNERS = {"vitest": ("run",), "jest": ("--runTestsByPath",), "mocha": ()}
_RUNNERS: dict[str, Callable[[_Test], _Run | None]] = {
    "python": _python, "javascript": _javascript, "go": _go, "rust": _rust, "java": _jvm, "csharp": _dotnet,
    "ruby": _ruby, "php": _php,
}  # fmt: skip
