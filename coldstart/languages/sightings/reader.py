"""Reads the code around each occurrence of a name in one file."""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS, FIELD, enclosing
from coldstart.languages.registry import CODE
from coldstart.languages.sightings import locals as local_names
from coldstart.languages.sightings.chains import Chains
from coldstart.languages.sightings.keys import Keys
from coldstart.languages.sightings.literals import code_of
from coldstart.languages.sightings.outlined import mark_definitions, mark_imports
from coldstart.languages.sightings.sighting import KEY, LABEL, LOCAL, NAMED, SIGILS, TEXT, WORD, find
from coldstart.languages.sightings.writes import is_written

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Facts, Locals, Symbol
    from coldstart.languages.registry import Language
    from coldstart.languages.sightings.sighting import Sighting

_READ_AHEAD = 4000  # characters after the last occurrence that its bracket or statement may reach


def sight(
    path: str, text: str, name: str, language: Language, facts: Facts, locals_: Callable[[], Locals]
) -> list[Sighting]:
    """``locals_`` is called only if they are needed."""
    sightings = find(text, name)
    if sightings and language.extractor:
        is_code = language.category == CODE and name.strip(SIGILS + "?!").replace("$", "_").isidentifier()
        code = code_of(path, text, language, sightings[-1].end + _READ_AHEAD) if is_code else ""
        _Reader(code, name, language, facts, locals_, sightings).read(text)
    return sightings


class _Reader:
    def __init__(
        self, code: str, name: str, language: Language, facts: Facts, locals_: Callable[[], Locals],
        sightings: list[Sighting],
    ) -> None:  # fmt: skip
        self._name = name
        self._language = language
        self._facts = facts
        self._locals = locals_
        self._sightings = sightings
        self._current = sightings[0]
        self._code = Chains(code, language, self._local)
        self._keys = Keys(self._code, self._result)
        self._declared_until = -1  # the end of the widest scope of the locals that are declared so far

    def read(self, text: str) -> None:
        code, sightings = self._code, self._sightings
        for sighting in sightings:
            if code.code.startswith(self._name, sighting.start):
                sighting.form = NAMED
        mark_definitions(code, self._name, self._facts.symbols, sightings)
        mark_imports(code, self._name, self._facts.imports, sightings)
        for sighting in sightings:
            self._current = sighting
            if sighting.form == NAMED:
                self._read_name(sighting)
            elif sighting.symbol and sighting.symbol.kind == FIELD:
                sighting.is_written = is_written(code, sighting.start, sighting.end)
                sighting.ref = "@." + sighting.symbol.short_name
            elif sighting.form == TEXT and self._language.family == "python":
                self._read_quoted_type(sighting, text)

    def _read_name(self, sighting: Sighting) -> None:
        code, language = self._code, self._language
        start, end = (
            code.word_start(sighting.start),
            sighting.end if self._name[-1] in "?!" else code.word_end(sighting.end),
        )
        word, separator = code.code[start:end], code.separator_before(start)
        following = code.angle_end(end)
        sighting.is_called = code.code.startswith(("(", "?.(", "!(", "::<"), code.skip(following, " "))
        sighting.leads_on = code.code.startswith(language.separators, code.skip(following))
        sighting.is_written = is_written(code, start, end)
        if self._is_something_else(word, start):
            sighting.form = LOCAL
        elif separator >= 0 and not (language.family == "c" and self._read_key(sighting, start, end)):
            start += language.family == "php" and word[0] == "$"
            sighting.ref = code.ref_of_name(start, end)
            sighting.is_written |= language.name == "dart" and self._is_field_parameter(separator, end)
        elif separator < 0 and not self._read_key(sighting, start, end):
            self._read_bare(sighting, word, start, end)

    def _is_something_else(self, word: str, start: int) -> bool:
        """A part of a longer name, a variable of PHP, or the name of the file's package."""
        if self._language.family == "php" and word[0] == "$":
            return not self._code.code.endswith("::", 0, start)
        is_whole = word == self._name or word.rpartition("\\")[2].lstrip("@#") == self._name.lstrip("@#")
        return not is_whole or self._code.line_before(start).startswith(("package ", "namespace "))

    def _read_bare(self, sighting: Sighting, word: str, start: int, end: int) -> None:
        language, sighting.ref = self._language, word
        if language.family == "c" and sighting.is_called and self._is_initialiser(start):
            sighting.ref, sighting.is_called, sighting.is_written = "@." + word, False, not word[0].isupper()
        elif self._is_local(sighting, word, start, end):
            sighting.form = LOCAL
        elif language.family == "ruby" and not word[0].isupper():
            sighting.ref = "@." + word
        elif language.name == "java":
            self._read_label(sighting, start)

    def _read_key(self, sighting: Sighting, start: int, end: int) -> bool:
        code, keys = self._code, self._keys
        opener = keys.bracket_of(start, end) if self._language.keys else -1
        if opener < 0:
            return False
        is_pattern = keys.is_pattern(opener)
        if code.at(code.skip(end)) in ",}" and not is_pattern and not self._local(self._name, start):
            return False  # `{ save }` names that function
        sighting.form, sighting.is_written = KEY, not is_pattern
        sighting.ref = f"{keys.owner(opener)}.{self._name}"
        return True

    def _read_label(self, sighting: Sighting, start: int) -> None:
        """Java names the constant of an enum after ``case`` without its type."""
        code = self._code
        before = code.line_before(start)
        if before.startswith("case ") and ":" not in before and "->" not in before and not sighting.leads_on:
            subject = code.trim(code.enclosing(start)) - 1
            if code.at(subject) == ")":
                sighting.form, sighting.ref = LABEL, f"{code.ref_before(subject)}.{self._name}"

    def _read_quoted_type(self, sighting: Sighting, text: str) -> None:
        """``def load() -> "Tile":``"""
        code = self._code
        before = code.line_before(sighting.start).rstrip('"')
        lead = before.rstrip(WORD + '.[], |"')
        if not self._name[0].isupper() or self._name.isupper() or not lead.endswith(("->", ":")):
            return
        quoted = text[sighting.start - len(code.line_before(sighting.start)) + len(before) : sighting.start]
        is_key = code.at(code.enclosing(sighting.start)) == "{" or lead.endswith('":')
        is_type = (
            quoted[:1] in ("'", '"')
            and quoted[-1] in "'\"[ "
            and text[sighting.end : sighting.end + 1] in "'\"],[ "
        )
        if is_type and not is_key and not lead.startswith(("if ", "else", "elif ", "case ")):
            sighting.form, sighting.ref = NAMED, self._name

    def _is_initialiser(self, start: int) -> bool:
        """C++'s ``Tile(int size) : size_(size) {``."""
        code = self._code
        before = code.trim(start)
        if code.at(before - 1) not in ":," or code.at(code.trim(before - 1) - 1) not in ")}":
            return False
        around = self._function_at(start)
        return around is not None and around.kind == "constructor" and code.at(code.enclosing(start)) != "("

    def _is_field_parameter(self, separator: int, end: int) -> bool:
        """Dart's ``Tile(this.size)``."""
        code = self._code
        if code.word_before(separator) != "this" or code.at(code.skip(end)) not in ",)}]":
            return False
        around = self._function_at(end)
        return around is not None and around.kind == "constructor"

    def _is_local(self, sighting: Sighting, word: str, start: int, end: int) -> bool:
        language, code = self._language, self._code
        if (sighting.is_called and language.name == "java") or word[0] in "@#":
            return False
        if code.code.startswith("::", end) and language.family in ("rust", "c"):
            return False
        if local_names.declares(code, start, end):
            if language.type_first:
                self._declared_until = max(self._declared_until, local_names.end_of_scope(code, start))
            return True
        ref = self._local(word, start)
        if ref and self._is_definition(ref, word, sighting.line):
            sighting.ref = ref
            return False
        return bool(ref) or (start < self._declared_until and not sighting.is_called)

    def _is_definition(self, ref: str, word: str, line: int) -> bool:
        """Whether the local is a nested definition or an import, and not a variable that holds something."""
        if ref.partition("~")[0] == word:
            return True
        owner, _, last = ref.rpartition(".")
        symbols = self._facts.symbols
        return last == word and any(it.name == owner and it.start <= line <= it.end for it in symbols)

    def _line_at(self, position: int) -> int:
        count, current = self._code.code.count, self._current
        return current.line - count("\n", position, current.start) + count("\n", current.start, position)

    def _local(self, name: str, position: int) -> str:
        ranges = self._locals().get(name)
        return local_names.held(self._code, ranges, name, position, self._line_at(position)) if ranges else ""

    def _function_at(self, position: int) -> Symbol | None:
        return enclosing(
            [it for it in self._facts.symbols if it.kind in CALLABLE_KINDS], self._line_at(position)
        )

    def _result(self, position: int) -> str:
        around = self._function_at(position)
        return (around and around.type) or "?"
