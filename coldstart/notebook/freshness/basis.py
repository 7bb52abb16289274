"""What a symbol rests on: its own code, and the constants and functions that it names.

The notebook works without the code index, so names are followed here, by imports and file names. A name
that leads to no one place counts for nothing. A constant is followed on to the constants in its value.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS, Import, Symbol
from coldstart.languages.registry import CODE, LANGUAGES, family_of, language_of
from coldstart.notebook.freshness.tokens import chains_in, tokens_of
from coldstart.notebook.freshness.versions import Evidence, Tree, digest_of
from coldstart.system.memo import Memo
from coldstart.text.terms import squash

if TYPE_CHECKING:
    from coldstart.notebook.store.note import Basis

    Target = tuple[Evidence, Symbol]

_SELVES = ("self", "this", "cls", "Self", "$this", "static", "super", "@", "^")
_STAND_FOR_THEIR_FOLDER = ("__init__", "index", "mod", "lib")
_ONLY_TYPES_AT_THE_TOP = ("java", "csharp")
_NAME_BEFORE_TYPE = ("python", "javascript", "go", "rust", "ruby")
_MOST_HOPS = 4  # through imports, base types and constants
_LONGEST_CHAIN = 5  # names parted by dots
_MOST_FILES = 3  # that one module's name may mean


def file_digest(version: Evidence) -> str:
    """For a claim on the whole file; "" if its code cannot be seen."""
    return digest_of(tokens_of(version.lines, version.language)) if version.is_legible else ""


def own_digest(version: Evidence, spans: list[tuple[int, int]], name: str) -> str:
    """Without the symbol's name and its being exported, which a rename and a move change."""
    short = name.rpartition(".")[2]
    forms = []
    for start, end in spans:
        tokens = tokens_of(version.lines[start - 1 : end], version.language)
        tokens = tokens[1:] if tokens[:1] in (["export"], ["pub"]) else tokens
        forms += [digest_of(["" if token == short else token for token in tokens])] if tokens else []
    return forms[0] if len(forms) == 1 else digest_of(sorted(forms))


class Reach:
    """Follows names through one tree of files."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._by_name: Memo[Evidence, dict[str, list[Symbol]]] = Memo(_by_short_name)
        self._places: dict[str, list[str]] = {}  # a file's or folder's squashed name -> the files in or at it
        self._folders: dict[str, list[str]] = {}
        self._modules: Memo[tuple[str, str, str], list[str]] = Memo(self._paths_of)
        self._meanings: dict[
            tuple[str, ...], tuple[list[Target], dict[str, str]]
        ] = {}  # with the files passed
        self._passed: dict[str, str] = {}  # the files that the current question led through

    def basis(self, version: Evidence, symbol: str) -> Basis | None:
        """None if the file is not parsed, or does not define the symbol."""
        found = version.definitions_of(symbol) if version.is_parsed else []
        if not found:
            return None
        self._passed = {}
        digests: dict[str, set[str]] = {}
        for name, (holder, used) in self.uses(version, symbol):
            spans = [(used.start, used.end)]
            digests.setdefault(name, set()).add(
                own_digest(holder, spans, name) if holder.is_legible else holder.hash
            )
        self._passed.pop(version.path, None)
        return {
            "own": own_digest(version, [(start, end) for _, start, end in found], found[0][0]),
            "uses": {name: digest_of(sorted(forms)) for name, forms in sorted(digests.items())},
            "files": dict(sorted(self._passed.items())),
        }

    def uses(self, version: Evidence, symbol: str) -> list[tuple[str, Target]]:
        """The definitions outside the symbol that it rests on, each with its short name."""
        if LANGUAGES[version.language].category != CODE:
            return []
        named = {name for name, _, _ in version.definitions_of(symbol)}
        own = [found for name in named for found in self._named(version, name) if found.name == name]
        pending = [(version, found, 0) for found in own]
        reached: dict[tuple[str, str, int], Target] = {}
        for holder, user, hops in pending:  # grows
            for target in self._used_by(holder, user):
                file, used = target
                is_inside = file is version and any(o.start <= used.start and used.end <= o.end for o in own)
                is_value = used.kind not in CALLABLE_KINDS
                if (
                    not is_inside
                    and (is_value or not hops)
                    and (file.path, used.name, used.start) not in reached
                ):
                    reached[file.path, used.name, used.start] = target
                    if is_value and hops < _MOST_HOPS and not _holds_a_function(file, used):
                        pending.append((file, used, hops + 1))
        return [(used.short_name, (file, used)) for file, used in reached.values()]

    def _used_by(self, version: Evidence, user: Symbol) -> Iterator[Target]:
        tokens = tokens_of(version.lines[user.start - 1 : user.end], version.language)
        parameters = _parameters(tokens, user) if family_of(version.language) in _NAME_BEFORE_TYPE else set()
        chains = {tuple(chain) for chain in chains_in(tokens) if chain[0] not in parameters}
        # An extractor knows the types of some receivers.
        refs = (ref for ref, line, _ in version.facts.calls if user.start <= line <= user.end)
        chains.update(tuple(re.split(r"\.|::", ref.replace("()", ""))) for ref in refs)
        owner = user.name if user.kind in TYPE_KINDS else user.name.rpartition(".")[0]
        for head, *members in sorted(chains):
            passed, self._passed = self._passed, {}
            found = self._member(version, owner, (members or [""])[0], 0) if head in _SELVES else []
            if head not in (*_SELVES, "?"):
                if version.language != "python" and family_of(version.language) not in ("javascript", "go"):
                    found = self._member(version, owner, head.lstrip("@"), 0)  # a bare name may be a member
                found = found or self._look_up(version, [head, *members], 0)
            found = [target for target in found if _is_constant_or_function(*target)]
            self._passed = passed | self._passed if found else passed
            yield from found

    def _named(self, version: Evidence, name: str) -> list[Symbol]:
        return self._by_name[version].get(name.rpartition(".")[2], [])

    def _member(self, version: Evidence, owner: str, name: str, hops: int) -> list[Target]:
        """Of the type, of one around it, or of a base."""
        if not owner or hops > _MOST_HOPS:
            return []
        holders = (
            [version, *self._neighbours(version, name)]
            if LANGUAGES[version.language].splits_types
            else [version]
        )
        found = [
            (file, s) for file in holders for s in self._named(file, name) if s.name == f"{owner}.{name}"
        ]
        bases = [base for s in self._named(version, owner) if s.name == owner for base in s.bases]
        for base in () if found else bases:
            found += self._look_up(version, [*re.split(r"\.|::", base), name], hops + 1)
        return self._passing(found) or self._member(version, owner.rpartition(".")[0], name, hops)

    def _look_up(self, version: Evidence, chain: list[str], hops: int) -> list[Target]:
        """What a name means at the top of a file."""
        key, passed = (version.path, version.hash, str(hops), *chain[:_LONGEST_CHAIN]), self._passed
        if key not in self._meanings:
            self._passed = {}
            found = (
                self._search(version, chain[:_LONGEST_CHAIN], hops) if chain and hops <= _MOST_HOPS else []
            )
            self._meanings[key], self._passed = (found, self._passed), passed
        passed.update(self._meanings[key][1])
        return self._meanings[key][0]

    def _search(self, version: Evidence, chain: list[str], hops: int) -> list[Target]:
        head, members = chain[0], chain[1:]
        if head == "default":
            head = str(version.facts.config.get("exports", {}).get("default", head))
        here = self._defined(version, head, members, hops)
        if here:
            return here
        imports = version.facts.imports
        naming = [
            line for line in imports if head == (line.alias or _last_word(line.module)) and line.name != "*"
        ]
        for line in naming:
            here += self._through(version, line, [line.name, *members] if line.name else members, hops)
        if here or any(line.alias for line in naming):
            return here
        language = LANGUAGES[version.language]
        for line in imports:
            if line.name == "*" or not (line.name or line.alias or language.name == "go"):
                here += self._through(version, line, chain, hops)
        if here or language.imports_all or hops > 1:
            return here
        near = [] if language.name in _ONLY_TYPES_AT_THE_TOP else self._neighbours(version, head)
        near += self._files_of(version, head) if members and head[:1].isupper() else []
        return [target for file in near for target in self._defined(file, head, members, hops)]

    def _defined(self, version: Evidence, head: str, members: list[str], hops: int) -> list[Target]:
        named = self._named(version, head)
        found = [s for s in named if s.name == head] or [s for s in named if s.kind in TYPE_KINDS and members]
        if found and members and found[0].kind in TYPE_KINDS:
            self._passed[version.path] = version.hash
            inner = self._member(version, found[0].name, members[0], hops)
            is_nested = members[1:] and inner and inner[0][1].kind in TYPE_KINDS
            return self._member(inner[0][0], inner[0][1].name, members[1], hops) if is_nested else inner
        held = (
            found[0].type.removesuffix("()")
            if members and found and found[0].kind not in CALLABLE_KINDS
            else ""
        )
        inner = (
            self._look_up(version, [*held.split("."), *members], hops + 1) if held else []
        )  # as in `settings.VAT`
        return self._passing([(version, symbol) for symbol in found]) + inner

    def _through(self, version: Evidence, line: Import, chain: list[str], hops: int) -> list[Target]:
        """An import names a module and perhaps a name, which may itself be a module, or a member of a type."""
        module, last = line.module, _last_word(line.module)
        dotted = line.module.split(".")[1:] if line.kind == "dotted" else []
        chain = chain[len(dotted) :] if chain[: len(dotted)] == dotted else chain
        inner = module + ("" if module.endswith(".") else ".") + "".join(chain[:1])
        for place, wanted in ((module, chain), (inner, chain[1:]), (inner, chain), (module, [last, *chain])):
            for file in self._files_of(version, place, wanted[0]) if wanted else ():
                if _passes_names_on(file):
                    found = self._look_up(file, wanted, hops + 1)
                else:
                    found = self._defined(file, wanted[0], wanted[1:], hops + 1)
                if found:
                    self._passed[file.path] = file.hash
                    return found
        return []

    def _passing(self, found: list[Target]) -> list[Target]:
        self._passed.update({file.path: file.hash for file, symbol in found if symbol.kind not in TYPE_KINDS})
        return found

    def _neighbours(self, version: Evidence, name: str) -> list[Evidence]:
        return self._files_of(version, "", name)

    def _files_of(self, version: Evidence, module: str, name: str = "") -> list[Evidence]:
        """Those of the module that may define the name, or pass it on from another."""
        paths = self._modules[posixpath.dirname(version.path), version.language, module]
        files = filter(None, self._tree.several([path for path in paths if path != version.path]))
        if not name or _passes_names_on(version):
            return [file for file in files if module or name in file.text]
        return [file for file in files if name in file.text and file.definitions_of(name)]

    def _paths_of(self, question: tuple[str, str, str]) -> list[str]:
        """Those that end most like the module's name, and of them the nearest. With no module, the folder's."""
        folder, language, module = question
        if not self._folders:
            for path in self._tree.files:
                self._folders.setdefault(posixpath.dirname(path), []).append(path)
                self._places.setdefault("".join(_place(path)[-1:]), []).append(path)
        if not module:
            return _of_family(language, self._folders.get(folder, []))
        if module.startswith("."):
            dots = len(module) - len(module.lstrip("."))
            relative = module if "/" in module else "../" * (dots - 1) + module[dots:].replace(".", "/")
            module = posixpath.normpath(posixpath.join("/", folder, relative))
        words = _words_of(re.sub(r"\.(?:[cm]?[jt]sx?|h(?:pp|h)?|dart|rb|php|sh)$", "", module))[::-1]
        paths = _of_family(language, self._places.get(words[0] if words else "", []))
        ranks = {
            p: (_shared(words, _place(p)[::-1]), _shared(folder.split("/"), p.split("/"))) for p in paths
        }
        best = max(ranks.values(), default=(0, 0))
        chosen = [path for path in paths if ranks[path] == best]
        if language != "go":
            return chosen[:_MOST_FILES]
        # A Go module's own package is at the top, whatever that folder is called.
        return chosen or (
            _of_family(language, self._folders.get("", [])) if "." in module.partition("/")[0] else []
        )


def _passes_names_on(version: Evidence) -> bool:
    """Whether what a file imports can be imported from it."""
    return LANGUAGES[version.language].imports_all or version.language == "rust"


def _of_family(language: str, paths: list[str]) -> list[str]:
    return [path for path in paths if family_of(language_of(path)) == family_of(language)]


def _by_short_name(version: Evidence) -> dict[str, list[Symbol]]:
    found: dict[str, list[Symbol]] = {}
    for symbol in version.facts.symbols:
        found.setdefault(symbol.short_name, []).append(symbol)
    return found


def _parameters(tokens: list[str], function: Symbol) -> set[str]:
    """Those that come first in each entry of the list after its name. They hide what else has their names."""
    found, depth = set(), 0
    is_listed = function.kind in CALLABLE_KINDS and function.short_name in tokens
    rest = tokens[tokens.index(function.short_name) + 1 :] if is_listed else []
    for before, token in zip(rest, rest[1:]) if rest[:1] == ["("] else ():
        depth += (before in ("(", "[", "{")) - (before in (")", "]", "}"))
        if not depth:
            break
        if depth == 1 and before in ("(", ",") and token.islower() and token not in _SELVES:
            found.add(token)
    return found


def _is_constant_or_function(version: Evidence, symbol: Symbol) -> bool:
    """A field counts only if its declaration gives it a value; otherwise it holds an instance's state."""
    if symbol.kind != "field":
        return symbol.kind not in TYPE_KINDS
    declaration = " ".join(version.lines[symbol.start - 1 : symbol.end]).lstrip()
    return "=" in declaration and not declaration.startswith(("self.", "this.", "@"))


def _holds_a_function(version: Evidence, symbol: Symbol) -> bool:
    return any("=>" in line for line in version.lines[symbol.start - 1 : symbol.end])


def _words_of(module: str) -> list[str]:
    words = [squash(word) for word in re.split(r"[./\\:]+", module) if word]
    is_implied = words and (
        words[-1] in ("init", *_STAND_FOR_THEIR_FOLDER) or re.fullmatch(r"v\d+", words[-1])
    )
    return words[:-1] if is_implied else words


def _last_word(module: str) -> str:
    return re.split(r"[./\\:]", re.sub(r"/v\d+$", "", module))[-1]


def _place(path: str) -> list[str]:
    """The words by which an import names the file. A Go package is its folder."""
    return _words_of(posixpath.dirname(path) if path.endswith(".go") else posixpath.splitext(path)[0])


def _shared(one: list[str], other: list[str]) -> int:
    return len(posixpath.commonprefix([one, other]))
