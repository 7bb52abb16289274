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
from coldstart.languages.registry import CODE, LANGUAGES, family_of
from coldstart.notebook.freshness.basis.assignments import later_assignments
from coldstart.notebook.freshness.basis.places import MOST_FILES, PACKAGED, Places
from coldstart.notebook.freshness.basis.tokens import chains_in, tokens_of
from coldstart.notebook.freshness.versions import Evidence, Tree, digest_of
from coldstart.system.memo import Memo

if TYPE_CHECKING:
    from coldstart.notebook.store.note import Basis

    Target = tuple[Evidence, Symbol]

_SELVES = ("self", "this", "cls", "Self", "$this", "static", "super", "@", "^")
_NAME_BEFORE_TYPE = ("python", "javascript", "go", "rust", "ruby")
_DECLARATION = re.compile(
    r"(?=\b(?:va[lr]|def|fun|object|class|trait|interface|enum|record|struct) +(?:<[^()\n]*?> )?(?:[\w<>?]+\.)*(\w+))"
)
_MOST_HOPS = 4  # through imports, base types and constants
_LONGEST_CHAIN = 5  # names parted by dots
_EXPORTS_A_VALUE = re.compile(r"""(?:export default|module\.exports *=) *(?:[\w.]+\()?[{\[\d'"]""")


def file_digest(version: Evidence) -> str:
    """For a claim on the whole file; "" if its code cannot be seen."""
    return digest_of(tokens_of(version.lines, version.language)) if version.is_legible else ""


def own_digest(version: Evidence, spans: list[tuple[int, int]], name: str) -> str:
    """Without the symbol's name and its being exported, which a rename and a move change."""
    short = name.rpartition(".")[2]
    forms = []
    for start, end in spans:
        tokens = _without_its_taker(tokens_of(version.lines[start - 1 : end], version.language), short)
        tokens = tokens[1:] if tokens[:1] in (["export"], ["pub"]) else tokens
        forms += [digest_of(["" if token == short else token for token in tokens])] if tokens else []
    return forms[0] if len(forms) == 1 else digest_of(sorted(forms))


def _without_its_taker(tokens: list[str], name: str) -> list[str]:
    """A function that is an argument shares its first and last lines with the call, or not, as they are wrapped."""
    at = next((at for at in range(1, len(tokens)) if tokens[at - 1 : at + 1] == ["function", name]), 1) - 1
    if tokens[:at].count("(") <= tokens[:at].count(")"):
        return tokens
    depth = 0
    for end in range(at, len(tokens)):
        depth += (tokens[end] in ("(", "[", "{", "${")) - (tokens[end] in (")", "]", "}"))
        if depth < 0 or (not depth and tokens[end] == ","):
            return tokens[at - (tokens[at - 1] == "async") : end]
    return tokens


class Reach:
    """Follows names through one tree of files."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._by_name: Memo[Evidence, dict[str, list[Symbol]]] = Memo(_by_short_name)
        self._later: Memo[Evidence, dict[str, list[Symbol]]] = Memo(later_assignments)
        self._places = Places(tree)
        self._declared: Memo[Evidence, set[str]] = Memo(lambda file: set(_DECLARATION.findall(file.text)))
        # With the files passed.
        self._meanings: dict[tuple[str, ...], tuple[list[Target], dict[str, str]]] = {}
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
                own_digest(holder, spans, name) if holder.shows(used.start, used.end) else holder.hash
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
            if head not in (*_SELVES, "?") or (head, version.language) == ("super", "rust"):
                if version.language != "python" and family_of(version.language) not in ("javascript", "go"):
                    found = self._member(version, owner, head.lstrip("@"), 0)  # a bare name may be a member
                found = found or self._look_up(version, [head, *members], 0)
            found = [target for target in found if _is_constant_or_function(*target)]
            self._passed = passed | self._passed if found else passed
            yield from found
            for file, used in found:
                if used.kind not in CALLABLE_KINDS:
                    yield from ((file, later) for later in self._later[file].get(used.name, ()))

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
        for cut in range(1, len(chain)) if language.name == "rust" and head.islower() else ():
            module = "::".join(chain[:cut])
            if not here and f"{module}::{chain[cut]}" in version.text:  # and so no variable's field
                here = self._through(version, Import(module, "", "", 0), chain[cut:], hops)
        for line in imports:
            if line.name == "*" or not (line.name or line.alias or language.name == "go"):
                here += self._through(version, line, chain, hops)
        if here or language.imports_all or hops > 1:
            return here
        is_a_type = bool(members) and head[:1].isupper()
        may_be_beside = language.name != "java" and (is_a_type or language.name != "csharp")
        near = self._neighbours(version, head) if may_be_beside else []
        near += self._files_of(version, head) if is_a_type else []
        near = near or [*filter(None, self._tree.several(self._places.declaring(language.name, head)))]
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
        # As in `settings.VAT`.
        inner = self._look_up(version, [*held.split("."), *members], hops + 1) if held else []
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
        is_script = family_of(version.language) == "javascript" and module.startswith(".")
        files = self._files_of(version, module) if is_script and line.alias else []
        return self._passing([(file, value) for file in files for value in _exported_value(file, line)])

    def _passing(self, found: list[Target]) -> list[Target]:
        self._passed.update({file.path: file.hash for file, symbol in found if symbol.kind not in TYPE_KINDS})
        return found

    def _neighbours(self, version: Evidence, name: str) -> list[Evidence]:
        return self._files_of(version, "", name)

    def _files_of(self, version: Evidence, module: str, name: str = "") -> list[Evidence]:
        """Those of the module that may define the name, or pass it on from another."""
        paths = self._places.of_module[posixpath.dirname(version.path), version.language, module]
        files = filter(None, self._tree.several([path for path in paths if path != version.path]))
        if not name or _passes_names_on(version):
            return [file for file in files if module or name in file.text]
        holders = [file for file in files if name in file.text]
        # This spares parsing a whole package. A partial class's members, in C#, have no keyword.
        if (
            version.language in PACKAGED
            and len(paths) > MOST_FILES
            and (module or version.language != "csharp")
        ):
            named = f"/{_last_word(module)}."
            holders = [it for it in holders if name in self._declared[it] or named in "/" + it.path]
        return [file for file in holders if file.definitions_of(name)]


def _exported_value(version: Evidence, line: Import) -> list[Symbol]:
    """A literal that is a script's whole export has no symbol. It is taken to run to the end of the file."""
    return [
        Symbol(line.alias.partition("~")[0], "constant", number, len(version.lines))
        for number, text in enumerate(version.lines, 1)
        if _EXPORTS_A_VALUE.match(text) and (line.name in ("", "default") or text.startswith("module"))
    ]


def _passes_names_on(version: Evidence) -> bool:
    """Whether what a file imports can be imported from it."""
    return LANGUAGES[version.language].imports_all or version.language == "rust"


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


def _last_word(module: str) -> str:
    return re.split(r"[./\\:]", re.sub(r"/v\d+$", "", module))[-1]
