"""What part a file plays in its repository. Stored as one character per file."""

from __future__ import annotations

from coldstart.languages.registry import LANGUAGES, language_of
from coldstart.text.marks import STAMP_OPENING

CODE, TEST, MARKUP, DATA, PROSE, STYLE = "c", "t", "m", "d", "p", "s"
AUXILIARY = "a"  # code that builds, shows or measures the product, and is not part of it
BORROWED = "v"  # vendored, generated or minified
UNINDEXED = "-"  # binary, too large or gone

_BY_CATEGORY = {"code": CODE, "markup": MARKUP, "data": DATA, "prose": PROSE, "style": STYLE}
_TEST_FOLDERS = frozenset(
    {"test", "tests", "spec", "specs", "__tests__", "__tests_dts__", "__mocks__", "__snapshots__", "__fixtures__",
     "testdata", "test_data", "e2e", "cypress", "testfixtures", "unittests", "integration_test"}
)  # fmt: skip
_TEST_FOLDER_ENDINGS = (".tests", ".test", ".unittests", "-tests", "_tests")
_TEST_STEM_ENDINGS = (
    "_test",
    "_tests",
    "_spec",
    "_unittest",
    ".test",
    ".spec",
    "-test",
    "-spec",
    ".cy",
    ".test-d",
)
_PRODUCT_FOLDERS = frozenset({"lib", "libexec", "src", "bin", "app", "include", "commands"})
_TEST_OPENINGS = (
    "def test", "async def test", "class Test", "@test", "#[test]", "TEST", "test(", "test ", "it(", "it ",
    "describe", "assert", "self.assert", "expect(", "void test", "static void test", "int main",
)  # fmt: skip
_EXAMPLE_FOLDERS = frozenset(
    {
        "example",
        "examples",
        "sample",
        "samples",
        "demo",
        "demos",
        "playground",
        "bench",
        "benches",
        "benchmarks",
    }
)
_BUILD_ENDINGS = (".gradle", ".gradle.kts", ".sbt", ".gemspec", "gemfile", "rakefile", "jenkinsfile")
_TRANSLATION_ENDINGS = (".po", ".pot", ".xlf", ".xliff", ".arb", ".strings")
_TRANSLATION_FOLDERS = frozenset({"locale", "locales", "i18n", "l10n", "lang", "translations"})
_VIEW_ENDINGS = (".jbuilder", ".builder", ".rsb")
_BORROWED_FOLDERS = frozenset(
    {"node_modules", "bower_components", "vendor", "vendored", "third_party", "third-party", "thirdparty",
     "site-packages", "pods", "dist", "generated", "__generated__", ".yarn"}
)  # fmt: skip
_BORROWED_ENDINGS = (
    ".min.js", ".min.css", "-min.js", ".map", ".lock", "-lock.json", "-lock.yaml", "go.sum", ".pb.go", "_pb2.py",
    "_pb2_grpc.py", ".pb.cc", ".pb.h", ".g.dart", ".freezed.dart", ".designer.cs", ".g.cs",
)  # fmt: skip
_MINIFIED_LINE_LENGTH = 400  # on average; written code stays far below it


def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    stem, _, extension = name.rpartition(".")
    if "main" in folders and "src" in folders[: folders.index("main")]:
        # Below src/main the folders are packages, and a package may well be called "test".
        return any(_is_test_folder(folder) for folder in folders[: folders.index("main")])
    return (
        any(map(_is_test_folder, folders))
        or "test/integration/" in path
        or name.startswith("test_")
        or name in ("test.py", "tests.py", "conftest.py", "tests.rs")
        or (stem.endswith(_TEST_STEM_ENDINGS) and extension not in ("yml", "yaml", "json", "md", "toml"))
        or (stem.endswith(LANGUAGES[language_of(name)].test_classes) and not stem.isupper())
    )


def _is_test_folder(folder: str) -> bool:
    lower = folder.lower()
    return (
        lower in _TEST_FOLDERS or lower.endswith(_TEST_FOLDER_ENDINGS) or folder.endswith(("Test", "Tests"))
    )


def role_of(path: str, category: str, text: str) -> str:
    """``category`` is that of the file's language."""
    lower = path.lower()
    # Past a source root, names such as com/example or vendor are packages.
    folders = lower.partition("src/main/")[0].split("/")[:-1]
    if is_test(path) and not _is_only_named_like_a_test(path, text):
        return TEST
    if lower.endswith(_BORROWED_ENDINGS) or not _BORROWED_FOLDERS.isdisjoint(folders):
        return BORROWED
    if STAMP_OPENING in text[:300]:  # the guidance that `init` writes
        return BORROWED
    role = _BY_CATEGORY[category]
    if lower.endswith(_TRANSLATION_ENDINGS) or (
        (role == DATA or lower.endswith(".php")) and not _TRANSLATION_FOLDERS.isdisjoint(folders)
    ):
        return PROSE  # one message in thirty languages would fill the page
    if role in (CODE, STYLE) and _looks_machine_made(text):
        return BORROWED
    if role == CODE and lower.endswith(_VIEW_ENDINGS):
        return MARKUP
    is_auxiliary = lower.endswith(_BUILD_ENDINGS) or not _EXAMPLE_FOLDERS.isdisjoint(folders)
    return AUXILIARY if role == CODE and is_auxiliary else role


def _is_only_named_like_a_test(path: str, text: str) -> bool:
    """A test runner's own ``lib/test_functions.bash`` is among the product's files, and tests nothing."""
    folder, _, name = path.rpartition("/")
    return (
        bool(text)
        and name.startswith(("test_", "test."))
        and not _PRODUCT_FOLDERS.isdisjoint(folder.split("/"))
        and not is_test(f"{folder}/x{name[4:]}")
        and not any(line.lstrip().startswith(_TEST_OPENINGS) for line in text.split("\n"))
    )


def _looks_machine_made(text: str) -> bool:
    if len(text) > 4000 and len(text) > _MINIFIED_LINE_LENGTH * (text.count("\n") + 1):
        return True
    comments = (
        line for line in text[:1200].lower().split("\n") if line.lstrip().startswith(("/", "#", "*", "--"))
    )
    return any(
        "@generated" in line or "<auto-generated" in line or ("generated" in line and "do not edit" in line)
        for line in comments
    )
