"""What the name of a file says: whether it holds tests to run, and what they are about."""

from __future__ import annotations

from coldstart.index.store import roles
from coldstart.languages.registry import CODE, LANGUAGES, category_of, language_of
from coldstart.text.terms import parts

TEST_WORDS = frozenset({"test", "tests", "spec", "specs", "it", "unittest", "suite"})
_SUPPORT_WORDS = frozenset(
    {"fixtures", "testdata", "mocks", "support", "helper", "helpers", "util", "utils", "common", "setup", "mod"}
)  # fmt: skip
# A file of such a name is known by its folder's.
_GENERIC_STEMS = frozenset({"index", "init", "mod", "lib", "main"})


def holds_tests(path: str) -> bool:
    """Whether a file among the tests is one to run, and not there for them to use or to work on."""
    *folders, name = path.split("/")
    language, words = language_of(path), set(parts(name.replace(".", "_")))
    if category_of(language) != CODE or (
        name.partition(".")[0] in _SUPPORT_WORDS and not roles.is_test(name)
    ):
        return False
    if is_setup(path) or (language == "go" and not name.endswith("_test.go")):
        return False
    if not TEST_WORDS.isdisjoint(words):
        return True
    return LANGUAGES[language].tests_by_folder and _SUPPORT_WORDS.isdisjoint(
        folder.strip("_") for folder in folders
    )


def is_setup(path: str) -> bool:
    """Whether runners load it by its name before the tests near it."""
    words = parts(path.rpartition("/")[2].rpartition(".")[0].replace(".", "_"))
    if language_of(path) == "ruby":
        return words in (["spec", "helper"], ["rails", "helper"], ["test", "helper"])
    is_for_tests = not {"vitest", "jest", "mocha", "karma"}.isdisjoint(words) or words == ["setup", "tests"]
    return words == ["conftest"] or (is_for_tests and "setup" in words and language_of(path) != "python")


def subject(path: str) -> list[str]:
    """The words of a file's name, without those that only mark a test."""
    *folders, name = path.split("/")
    words = [
        word for word in parts((name.rpartition(".")[0] or name).replace(".", "_")) if word not in TEST_WORDS
    ]
    if "".join(words) in _GENERIC_STEMS or not words:
        folders = [folder for folder in folders if not roles.is_test(folder + "/_") and folder != "src"]
        return parts(folders[-1].replace(".", "_")) if folders else words
    return words


def shared_folders(one: str, other: str) -> int:
    return len(set(one.split("/")[:-1]) & set(other.split("/")[:-1])) + (
        one.rpartition("/")[0] == other.rpartition("/")[0]
    )
