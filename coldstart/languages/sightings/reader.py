"""Every whole-word occurrence of a name in a file, with what the code around it says."""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS, enclosing
from coldstart.languages.registry import CODE
from coldstart.languages.sightings.chains import KEYWORDS, Chains
from coldstart.languages.sightings.keys import Keys
from coldstart.languages.sightings.literals import code_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Facts, Import, Locals, Symbol
    from coldstart.languages.registry import Language

# The forms of a sighting. KEY is that of a literal or a named argument, and LABEL follows `case`.
TEXT, DEFINED, IMPORTED, LOCAL, NAMED, KEY, LABEL = [
    "text",
    "defined",
    "imported",
    "local",
    "named",
    "key",
    "label",
]

_WORD = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_SIGILS = "@#$"
_OPERATORS = "+ - * / % & | ^ << >> >>> ** // && || ?? &^ ."
_ASSIGNING = tuple(operator + "=" for operator in _OPERATORS.split())
_DECLARING = frozenset({"let", "var", "val", "const"})
_IMPORTING = ("import ", "from ", "use ", "pub use ", "using ", "global using ", "export ", "pub(crate) use ")
_READ_AHEAD = 4000  # characters after the last occurrence that its bracket or statement may reach


class Sighting:
    __slots__ = (
        "start",
        "end",
        "line",
        "form",
        "ref",
        "is_called",
        "is_written",
        "leads_on",
        "symbol",
        "entry",
    )

    def __init__(self, start: int, end: int, line: int) -> None:
        self.start = start
        self.end = end
        self.line = line
        self.form = TEXT
        self.ref = ""  # ends in the name. That of a KEY or LABEL starts with its literal's or its subject's.
        self.is_called = False
        self.is_written = False
        self.leads_on = False  # a member of it is taken
        self.symbol: Symbol | None = None  # what it defines
        self.entry: Import | None = None  # the import that it is part of


def find(text: str, name: str) -> list[Sighting]:
    """Whole words as ``git grep -w`` has them, each as TEXT."""
    found, line, counted = [], 1, 0
    start = text.find(name) if name else -1
    while start >= 0:
        end = start + len(name)
        is_tail = name[0] in _WORD and text[start - 1 : start] in _WORD
        if not is_tail and not (name[-1] in _WORD and text[end : end + 1] in _WORD):
            line, counted = line + text.count("\n", counted, start), start
            found.append(Sighting(start, end, line))
        start = text.find(name, start + 1)
    return found


def sight(
    path: str, text: str, name: str, language: Language, facts: Facts, locals_: Callable[[], Locals]
) -> list[Sighting]:
    """``locals_`` is called only if they are needed."""
    sightings = find(text, name)
    if sightings and language.extractor:
        is_code = language.category == CODE and name.strip(_SIGILS + "?!").replace("$", "_").isidentifier()
        code = code_of(path, text, language, sightings[-1].end + _READ_AHEAD) if is_code else ""
        _Reader(code, name, language, facts, locals_, sightings).read()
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
        self._declared_until = -1  # the end of the block of the widest local that is declared so far

    def read(self) -> None:
        code = self._code
        in_code = [it for it in self._sightings if code.code.startswith(self._name, it.start)]
        for sighting in in_code:
            sighting.form = NAMED
        self._mark_definitions()
        self._mark_imports(in_code)
        for sighting in in_code:
            self._current = sighting
            if sighting.form == NAMED:
                self._read_name(sighting)
            elif sighting.symbol and sighting.symbol.kind == "field":
                sighting.is_written = self._is_written(sighting)

    # Definitions and imports, of which the facts know the line

    def _mark_definitions(self) -> None:
        bare, first = self._name.lstrip(_SIGILS), 0
        sightings = self._sightings
        symbols = [it for it in self._facts.symbols if it.name.endswith(bare)]
        for symbol in sorted(symbols, key=lambda it: it.start):
            if symbol.short_name.lstrip(_SIGILS) != bare or symbol.kind == "extension":
                continue
            while first < len(sightings) and sightings[first].line < symbol.start:
                first += 1
            inside = [it for it in sightings[first : first + 20] if it.line <= symbol.end and not it.symbol]
            named = [it for it in inside if it.form == NAMED and not self._is_in_annotation(it)]
            candidates = [it for it in named if it.line == named[0].line]
            if not candidates or (candidates[0].line > symbol.start and symbol.kind == "component"):
                candidates = [it for it in inside if it.line == symbol.start]
            if candidates:
                chosen = min(candidates, key=lambda it: self._unlike_a_definition(it, symbol))
                chosen.form, chosen.symbol = DEFINED, symbol

    def _is_in_annotation(self, sighting: Sighting) -> bool:
        before = self._code.line_before(sighting.start)
        if not before.startswith(("@", "#[", "[")) or self._language.family == "ruby":
            return False
        return " " not in before or sum(map(before.count, "([")) > sum(map(before.count, ")]"))

    def _unlike_a_definition(self, sighting: Sighting, symbol: Symbol) -> bool:
        code = self._code
        following = code.skip(sighting.end, " ?")
        if symbol.kind in CALLABLE_KINDS:
            return code.at(following) not in "(<[=:"
        return self._language.type_first and symbol.kind not in TYPE_KINDS and code.is_letter(following)

    def _mark_imports(self, in_code: list[Sighting]) -> None:
        name, code = self._name, self._code
        for entry in self._facts.imports if in_code else ():
            alias = entry.alias.partition("~")[0]
            if name not in (entry.name, alias) and name not in entry.module:
                continue
            later = [it for it in in_code if it.line >= entry.line and it.form == NAMED]
            on_line = [it for it in later if it.line == entry.line]
            if on_line and code.line_before(on_line[0].start).startswith(_IMPORTING):
                chosen = on_line if name in entry.module.replace(".", " ").split() else on_line[:1]
            elif name in (entry.name, alias) and later:
                chosen = later[:1] if on_line or self._is_listed(later[0]) else []
            else:
                continue
            for sighting in chosen:
                sighting.form, sighting.entry, sighting.ref = IMPORTED, entry, name

    def _is_listed(self, sighting: Sighting) -> bool:
        """Whether it is an item of a list, as on the later lines of an import."""
        code = self._code
        return code.at(code.trim(sighting.start) - 1) in "({,\\" or code.word_before(sighting.start) in (
            "as",
            "type",
        )

    # Names in expressions

    def _read_name(self, sighting: Sighting) -> None:
        code, language = self._code, self._language
        start, end = code.word_start(sighting.start), code.word_end(sighting.end)
        word, separator = code.code[start:end], code.separator_before(start)
        following = code.angle_end(end)
        sighting.is_called = code.code.startswith(("(", "?.(", "!(", "::<"), code.skip(following, " "))
        sighting.leads_on = code.code.startswith(language.separators, code.skip(following))
        if language.family == "php" and word[0] == "$":
            sighting.form = NAMED if code.code.endswith("::", 0, start) else LOCAL
            start += 1
        elif (
            word.rpartition("\\")[2].lstrip("@#") != self._name.lstrip("@#").rstrip("?!")
            and word != self._name
        ):
            sighting.form = LOCAL  # a part of another name
        elif code.line_before(start).startswith(("package ", "namespace ")):
            sighting.form = LOCAL
        if sighting.form == LOCAL:
            return
        if (separator < 0 or language.family == "c") and self._read_key(sighting, start, end):
            return
        if separator < 0 and self._is_local(sighting, word, start, end):
            sighting.form = LOCAL
            return
        sighting.is_written = self._is_written(sighting)
        sighting.ref = sighting.ref or code.ref_of_name(start, end + (self._name[-1] in "?!"))
        if language.family == "ruby" and separator < 0 and not word[0].isupper():
            sighting.ref = "@." + sighting.ref
        elif separator < 0 and language.name == "java":
            self._read_label(sighting, start)

    def _read_key(self, sighting: Sighting, start: int, end: int) -> bool:
        code, keys = self._code, self._keys
        opener = keys.bracket_of(start, end) if self._language.keys else -1
        if opener < 0 or (code.at(opener) == "(" and self._is_in_signature(opener)):
            return False
        is_pattern = keys.is_pattern(opener)
        is_short = code.at(code.skip(end)) in ",}"
        if is_short and not is_pattern and not self._local(self._name, start):
            return False  # `{ save }` names that function
        sighting.form, sighting.is_written = KEY, not is_pattern
        sighting.ref = f"{keys.owner(opener)}.{self._name}"
        return True

    def _is_in_signature(self, opener: int) -> bool:
        code = self._code
        name_start = code.word_start(code.trim(opener))
        return code.word_before(name_start) in ("def", "fun", "func", "class") or (
            code.word_before(opener) == "init" and code.at(name_start - 1) != "."
        )

    def _read_label(self, sighting: Sighting, start: int) -> None:
        """Java names the constant of an enum after ``case`` without its type."""
        code = self._code
        before = code.line_before(start)
        if before.startswith("case ") and ":" not in before and "->" not in before and not sighting.leads_on:
            subject = code.trim(code.enclosing(start)) - 1
            if code.at(subject) == ")":
                sighting.form, sighting.ref = LABEL, f"{code.ref_before(subject)}.{self._name}"

    def _is_written(self, sighting: Sighting) -> bool:
        code = self._code
        after = code.skip(sighting.end, " \t")
        if code.at(after) == "=":
            return code.at(after + 1) not in "=>~"
        if code.code.startswith((*_ASSIGNING, "++", "--"), after):
            return True
        if sighting.leads_on or code.at(after) in "([":
            return False
        before = code.line_before(sighting.start)
        lead = before.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.>$@#")
        if lead.endswith(("++", "--", "del ", "delete ")):
            return True
        if code.at(after) not in ",:" or self._language.family not in ("python", "go", "ruby"):
            return False
        # One of several targets, or one with an annotation.
        targets, equals, _ = code.code[after : after + 300].partition("\n")[0].partition(" = ")
        is_plain = not any(mark in before + targets for mark in "(={")
        return bool(equals) and is_plain and (code.at(after) == "," or " " not in before)

    # Locals

    def _is_local(self, sighting: Sighting, word: str, start: int, end: int) -> bool:
        language, code = self._language, self._code
        if (sighting.is_called and language.family == "java") or word[0] in "@#":
            return False
        if code.code.startswith("::", end) and language.family in ("rust", "c"):
            return False
        if self._declares(start, end):
            if language.type_first:  # their extractors pass over the locals that have no members
                self._declared_until = max(self._declared_until, self._end_of_scope(start))
            return True
        ref = self._local(word, start, is_head=False)
        if ref and self._is_definition(ref, word, sighting.line):
            sighting.ref = ref
            return False
        return bool(ref) or (start < self._declared_until and not sighting.is_called)

    def _is_definition(self, ref: str, word: str, line: int) -> bool:
        """Whether the local is a nested definition or an import, and not a variable that holds something."""
        if ref.partition("~")[0] == word:
            return True
        owner, _, last = ref.rpartition(".")
        return last == word and any(
            it.name == owner and it.start <= line <= it.end for it in self._facts.symbols
        )

    def _declares(self, start: int, end: int) -> bool:
        code = self._code
        before, after = code.trim(start), code.skip(end, " \t")
        word = code.word_before(before)
        if self._language.family == "go":
            rest = code.code[after : after + 200].partition("\n")[0]
            names, found, _ = rest.partition(":=")
            return word == "var" or (
                bool(found)
                and not names.replace(",", " ").strip(" _").count("(")
                and (not names or names[0] == ",")
                and "{" not in names
                and ";" not in names
            )
        if not self._language.type_first:
            return (
                word in _DECLARING and "\n" not in code.code[before:start] and code.at(after) not in "(.{:"
            ) or (word in _DECLARING and code.code.startswith(": ", after))
        if (code.at(after) not in "=;,):[" and code.word_after(after) != "in") or code.code.startswith(
            ("==", "::"), after
        ):
            return False
        if word:
            return (
                word not in KEYWORDS
                and word not in ("struct", "enum", "union", "class", "define", "permits")
                and before < start
                and not code.line_before(start).startswith("#")
            )
        if code.at(before - 1) in "*&" and self._language.family == "c":
            stars = (
                len(code.code[:before].rstrip("*&"))
                if before < 3
                else before - 1 - (code.at(before - 2) == "*")
            )
            typed = code.word_before(stars)
            return bool(typed) and typed not in KEYWORDS and (code.at(stars - 1) == " ") != (before < start)
        return code.code.endswith(("[]", "..."), 0, before) or (
            code.at(before - 1) == ">" and code.angle_start(before) >= 0
        )

    def _end_of_scope(self, start: int) -> int:
        code = self._code
        opener = code.enclosing(start)
        if opener < 0:
            return start
        if code.at(opener) != "(":
            around = enclosing(self._facts.symbols, self._current.line)
            return (
                start
                if around and around.kind in TYPE_KINDS and around.kind == "struct"
                else code.closer(opener)
            )
        after = code.closer(opener)
        ends = [at for mark in "{;" if (at := code.code.find(mark, after, after + 1000)) >= 0]
        end = min(ends, default=after)
        return code.closer(end) if code.at(end) == "{" else end

    def _local(self, name: str, position: int, is_head: bool = True) -> str:
        ranges = self._locals().get(name)
        if not ranges:
            return ""
        code, current = self._code, self._current
        line = current.line - code.code.count("\n", position, current.start)
        line += code.code.count("\n", current.start, position)
        # In `tile = tile.next()` the second is still the earlier one.
        target, equals, value = code.line_before(position).rpartition("= ")
        is_own_value = equals and name in target.replace(",", " ").replace(":", " ").split()
        is_own_value = is_own_value and ";" not in value and "{" not in value and "=>" not in value
        latest, found = 0, ""
        for at in range(0, len(ranges), 3):
            first, last, ref = ranges[at : at + 3]
            if latest <= first <= line <= last and not (
                is_own_value and first == line and self._language.family != "python"
            ):
                found = "?" if first == latest == line and ref != found else ref
                latest = first
        return found

    def _result(self, position: int) -> str:
        line = self._current.line - self._code.code.count("\n", position, self._current.start)
        around = enclosing([it for it in self._facts.symbols if it.kind in CALLABLE_KINDS], line)
        return (around and around.type) or "?"
