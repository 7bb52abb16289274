"""Which files a module's name may mean, going by paths, since the notebook has no code index."""

from __future__ import annotations

import posixpath
import re

from coldstart.languages.registry import family_of, language_of
from coldstart.notebook.freshness.versions import Tree
from coldstart.system.memo import Memo
from coldstart.text.terms import squash

_STAND_FOR_THEIR_FOLDER = ("init", "index", "mod", "lib")
MOST_FILES = 3  # that one name may mean
_MOST_SCANNED = 1000  # files
# Languages in which a package is a folder whose files may have any names.
PACKAGED = ("kotlin", "scala", "csharp")
# Languages in which a name needs no import, and how a line declares one. Ruby's classes go by their files.
_DECLARATIONS = {
    "ruby": r"(?m)^([A-Z][A-Z\d_]*) *=",
    "swift": r"(?m)^(?:\w+ ){0,3}(?:let|var|func|struct|enum|class) (\w+)",
}


class Places:
    """``of_module`` takes the folder and language of the importer, and the module; "" is the folder itself."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._folders: dict[str, list[str]] = {}
        self._files: dict[str, list[str]] = {}  # by the last word of `_place`
        self._packages: dict[str, str] | None = None
        self._declarations: Memo[str, dict[str, list[str]]] = Memo(self._scan)
        self.of_module: Memo[tuple[str, str, str], list[str]] = Memo(self._paths_of)

    def declaring(self, language: str, name: str) -> list[str]:
        """The files that declare a name for the whole program."""
        if language not in _DECLARATIONS or (language == "ruby" and not name.isupper()):
            return []
        found = self._declarations[language].get(name, [])
        return found if len(found) <= MOST_FILES else []

    def _scan(self, language: str) -> dict[str, list[str]]:
        paths = _of_family(language, self._tree.files)
        paths.sort(key=lambda path: (not re.search("(?i)config|const", path), path.count("/"), path))
        found: dict[str, list[str]] = {}
        for file in filter(None, self._tree.several(paths[:_MOST_SCANNED])):
            for name in set(re.findall(_DECLARATIONS[language], file.text)):
                found.setdefault(name, []).append(file.path)
        return found

    def _paths_of(self, question: tuple[str, str, str]) -> list[str]:
        folder, language, module = question
        if not self._folders:
            for path in self._tree.files:
                self._folders.setdefault(posixpath.dirname(path), []).append(path)
                self._files.setdefault("".join(_place(path)[-1:]), []).append(path)
        if not module:
            return _of_family(language, self._folders.get(folder, []))
        if language == "rust" and module in ("crate", "super"):
            return self._rust_parents(folder, module == "crate")
        if module.startswith("."):
            dots = len(module) - len(module.lstrip("."))
            relative = module if "/" in module else "../" * (dots - 1) + module[dots:].replace(".", "/")
            module = posixpath.normpath(posixpath.join("/", folder, relative))
        elif family_of(language) == "javascript" and (found := self._in_workspace(language, module)):
            return found
        words = _words_of(re.sub(r"\.(?:[cm]?[jt]sx?|h(?:pp|h)?|dart|rb|php|sh)$", "", module))
        paths = _of_family(language, self._files.get("".join(words[-1:]), []))
        chosen = _likest(folder, words, {path: _place(path) for path in paths})
        if language == "go":  # a module's own package is at the top, whatever that folder is called
            is_module = "." in module.partition("/")[0]
            return chosen or (_of_family(language, self._folders.get("", [])) if is_module else [])
        if language in PACKAGED and words:
            named = {it: _words_of(it) for it in self._folders if squash(it).endswith(words[-1])}
            members = [
                path for it in _likest(folder, words, named)[:MOST_FILES] for path in self._folders[it]
            ]
            return list(dict.fromkeys(chosen[:MOST_FILES] + _of_family(language, members)))
        return chosen[:MOST_FILES]

    def _rust_parents(self, folder: str, is_root: bool) -> list[str]:
        """The file of the nearest module around the folder, or of its crate."""
        while True:
            names = ("lib.rs", "main.rs") if is_root else ("lib.rs", "main.rs", "mod.rs")
            found = [path for path in self._folders.get(folder, []) if posixpath.basename(path) in names]
            beside = folder + ".rs"
            found += (
                [beside] if not is_root and beside in self._folders.get(posixpath.dirname(folder), []) else []
            )
            if found or not folder:
                return found
            folder = posixpath.dirname(folder)

    def _in_workspace(self, language: str, module: str) -> list[str]:
        if self._packages is None:
            manifests = [path for path in self._files.get("package", []) if path.endswith("package.json")]
            self._packages = {
                named[1]: posixpath.dirname(file.path)
                for file in filter(None, self._tree.several(manifests))
                if (named := re.search(r'"name"\s*:\s*"([^"]+)"', file.text))
            }
        name = "/".join(module.split("/")[: 1 + module.startswith("@")])
        if name not in self._packages:
            return []
        places = [
            _words_of(f"{self._packages[name]}/{inner}{module[len(name) :]}/index")
            for inner in ("src", "lib", "")
        ]
        found = [
            p for words in places for p in self._files.get("".join(words[-1:]), []) if _place(p) == words
        ]
        return _of_family(language, found)[:MOST_FILES]


def _likest(folder: str, words: list[str], places: dict[str, list[str]]) -> list[str]:
    """Those that end most like the module's name, and of them the nearest."""
    ranks = {
        path: (_shared(words[::-1], place[::-1]), _shared(folder.split("/"), path.split("/")))
        for path, place in places.items()
    }
    best = max(ranks.values(), default=(0, 0))
    return [path for path in ranks if ranks[path] == best]


def _of_family(language: str, paths: list[str]) -> list[str]:
    return [path for path in paths if family_of(language_of(path)) == family_of(language)]


def _words_of(module: str) -> list[str]:
    words = [squash(word) for word in re.split(r"[./\\:]+", module) if word]
    is_implied = words and (words[-1] in _STAND_FOR_THEIR_FOLDER or re.fullmatch(r"v\d+", words[-1]))
    return words[:-1] if is_implied else words


def _place(path: str) -> list[str]:
    """The words by which an import names the file. A Go package is its folder."""
    return _words_of(posixpath.dirname(path) if path.endswith(".go") else posixpath.splitext(path)[0])


def _shared(one: list[str], other: list[str]) -> int:
    differing = (at for at, (ours, theirs) in enumerate(zip(one, other)) if ours != theirs)
    return next(differing, min(len(one), len(other)))
