"""Reads the code around each occurrence of a name in one file."""

from __future__ import annotations

from coldstart.languages.engine.choices import is_on_receivers
from coldstart.languages.engine.facts import FIELD, TYPE_KINDS
from coldstart.languages.registry import CODE
from coldstart.languages.sightings import locals as local_names
from coldstart.languages.sightings.chains import KEYWORDS, Chains
from coldstart.languages.sightings.context import Context
from coldstart.languages.sightings.keys import Keys
from coldstart.languages.sightings.literals import code_of
from coldstart.languages.sightings.outlined import mark_definitions, mark_imports
from coldstart.languages.sightings.script_keys import ScriptKeys
from coldstart.languages.sightings.sighting import COMPARED, KEY, LABEL, LOCAL, NAMED, SIGILS, TEXT, WORD
from coldstart.languages.sightings.writes import is_written
from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Facts, Locals, Symbol
    from coldstart.languages.registry import Language
    from coldstart.languages.sightings.sighting import Sighting

_MOST_LABELS = 100  # after one `case`


def sight(
    path: str,
    text: str,
    sightings: list[Sighting],
    language: Language,
    facts: Facts,
    locals_: Callable[[], Locals],
) -> None:
    """Fill in those that ``find`` gave for one name. ``locals_`` is called only if they are needed."""
    name = text[sightings[0].start : sightings[0].end]
    spans = _members_around(text, sightings, facts.symbols) if may_be_code(name, language) else None
    code = code_of(path, text, language, spans) if spans else ""
    Reader(code, language, facts, locals_).read(text, name, sightings)


def of_whole_file(
    path: str, text: str, language: Language, facts: Facts, locals_: Callable[[], Locals]
) -> Reader:
    """For any number of names that ``may_be_code``, at no further cost for the file's size."""
    return Reader(code_of(path, text, language), language, facts, locals_)


def may_be_code(name: str, language: Language) -> bool:
    letters = ["_" if letter in "$" + language.letters else letter for letter in name.strip(SIGILS + "?!")]
    return language.category == CODE and "".join(letters).isidentifier()


def _members_around(text: str, sightings: list[Sighting], symbols: list[Symbol]) -> list[tuple[int, int]]:
    """The ranges that are worth masking: each from the start of a function, type or value to that of the next."""
    starts, covered = [1], 0
    for symbol in symbols:
        if symbol.start > covered and symbol.start > starts[-1]:
            starts.append(symbol.start)
        if symbol.end > covered and symbol.kind not in TYPE_KINDS:
            covered = symbol.end
    spans: list[tuple[int, int]] = []
    following = 1
    for sighting in sightings:
        if spans and sighting.start < spans[-1][1]:
            continue
        while following < len(starts) and starts[following] <= sighting.line:
            following += 1
        start = end = sighting.start
        for _ in range(sighting.line - starts[following - 1] + 1):
            start = text.rfind("\n", 0, max(0, start))
        for _ in range(starts[following] - sighting.line if following < len(starts) else 0):
            end = text.find("\n", end) + 1 or len(text)
        spans.append((start + 1, end if following < len(starts) else len(text)))
    return spans


class Reader:
    def __init__(self, code: str, language: Language, facts: Facts, locals_: Callable[[], Locals]) -> None:
        self._name = ""  # the one that is being read
        self._by_name: dict[str, list[Symbol]] | None = None  # made for the second name
        self._language = language
        self._facts = facts
        self._ranges: Memo[str, local_names.Ranges] = Memo(
            lambda it: local_names.Ranges(locals_().get(it, []))
        )
        self._context = Context(code, facts.symbols)
        self._code = Chains(code, language, self._local)
        self._keys = (ScriptKeys if language.family == "javascript" else Keys)(self._code, self._context)
        self._is_inferring = False
        self._generic_until = 0  # the last line on which the name is a type parameter
        self._declared_until = -1  # the end of the widest scope of the locals that are declared so far

    def read(self, text: str, name: str, sightings: list[Sighting]) -> None:
        code, symbols = self._code, self._facts.symbols
        if self._name and self._by_name is None:
            self._by_name = {}
            for symbol in symbols:
                self._by_name.setdefault(symbol.short_name.lstrip(SIGILS), []).append(symbol)
        if self._by_name is not None:
            symbols = self._by_name.get(name.lstrip(SIGILS), [])
        self._name, self._generic_until, self._declared_until = name, 0, -1
        for sighting in sightings:
            if code.code.startswith(self._name, sighting.start):
                sighting.form = NAMED
        mark_definitions(code, self._name, symbols, sightings)
        mark_imports(code, self._name, self._facts.imports, sightings)
        for sighting in sightings:
            if sighting.form == NAMED:
                self._read_name(sighting)
            elif sighting.symbol:
                self._read_definition(sighting, sighting.symbol)
            elif sighting.form == TEXT and self._language.family == "python":
                self._read_quoted_type(sighting, text)
            elif (
                sighting.form == TEXT
                and isinstance(self._keys, ScriptKeys)
                and code.at(sighting.start) == '"'
            ):
                self._read_markup(sighting, text, self._keys)

    def _read_definition(self, sighting: Sighting, symbol: Symbol) -> None:
        start, end = sighting.start, sighting.end
        sighting.is_written = symbol.kind == FIELD and is_written(self._code, start, end)
        if sighting.is_written and not self._language.type_first:  # a base may have the field
            sighting.sets = "@." + symbol.short_name
            sighting.only_overrides = symbol.short_name[0] != "@" and self._code.separator_before(start) < 0
        elif symbol.kind == "method" and self._language.family == "javascript":
            opener = self._keys.bracket_of(start, end, is_method=True)
            sighting.sets = f"{self._keys.owner(opener)}.{self._name}" if opener >= 0 else ""

    def _read_name(self, sighting: Sighting) -> None:
        code, language = self._code, self._language
        start, end = (
            code.word_start(sighting.start),
            sighting.end if self._name[-1] in "?!" else code.word_end(sighting.end),
        )
        word, separator = code.code[start:end], code.separator_before(start)
        following = code.angle_end(end)
        sighting.is_called = code.code.startswith(("(", "?.(", "!(", "::<"), code.skip(following, " "))
        sighting.is_called |= language.family == "javascript" and code.at(start - 1) == '"'  # a tag of JSX
        following = code.skip(following)
        if code.code.startswith(language.separators, following):
            sighting.leads_to = code.word_after(code.skip(following, ".?:->&")) or "?"
        sighting.is_written = is_written(code, start, end)
        if language.family == "ruby" and code.at(start - 1) == ":" and separator < 0:
            sighting.form = TEXT  # a symbol is a literal
        elif self._is_something_else(word, start):
            sighting.form = LOCAL
        elif separator >= 0 and not (language.family == "c" and self._read_key(sighting, start, end)):
            sighting.ref = code.ref_of_name(start, end)
            if language.family == "javascript" and self._is_compared(start, following):
                sighting.form = COMPARED
            sighting.is_written |= language.name == "dart" and self._is_field_parameter(separator, end)
        elif separator < 0 and not self._read_key(sighting, start, end):
            self._read_bare(sighting, word, start, end)

    def _is_compared(self, start: int, following: int) -> bool:
        code = self._code
        is_subject = code.at(following) == ")" and code.line_before(start).startswith("switch")
        return is_subject or code.code.startswith(("==", "!="), following)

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
        elif language.name == "csharp":
            following = self._code.word_after(self._code.skip(end, "?[] "))
            sighting.precedes_name = following.isidentifier() and following not in KEYWORDS
        elif language.name == "java":
            self._read_label(sighting, start)

    def _read_key(self, sighting: Sighting, start: int, end: int) -> bool:
        code, keys = self._code, self._keys
        opener = keys.bracket_of(start, end) if self._language.keys else -1
        if opener < 0:
            return False
        is_pattern = keys.is_pattern(opener)
        ref = f"{keys.owner(opener)}.{self._name}"
        if (
            code.at(code.skip(end)) in ",}"
            and not is_pattern
            and self._local(self._name, start) in ("", self._name)
        ):
            sighting.sets = ref
            return False  # `{ save }` names that function too
        sighting.form, sighting.is_written, sighting.ref = KEY, not is_pattern, ref
        return True

    def _read_label(self, sighting: Sighting, start: int) -> None:
        """Java names the constant of an enum after ``case`` without its type."""
        code = self._code
        first = start
        for _ in range(_MOST_LABELS):
            if code.at(comma := code.trim(first) - 1) != ",":
                break
            first = code.word_start(code.trim(comma))
        if code.word_before(first) == "case" and not sighting.leads_to:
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

    def _read_markup(self, sighting: Sighting, text: str, keys: ScriptKeys) -> None:
        """In JSX, a component's closing tag and its attributes."""
        start, end = sighting.start, sighting.end
        if text.endswith("</", 0, start) and text.startswith(">", end) and self._name[0].isupper():
            sighting.form, sighting.ref = NAMED, self._name
        elif component := keys.component(text, start, end):
            sighting.form, sighting.ref, sighting.is_written = KEY, f"{component}.{self._name}", True

    def _is_initialiser(self, start: int) -> bool:
        """C++'s ``Tile(int size) : size_(size) {``."""
        code = self._code
        before = code.trim(start)
        if code.at(before - 1) not in ":," or code.at(code.trim(before - 1) - 1) not in ")}":
            return False
        return self._context.is_in_constructor(start) and code.at(code.enclosing(start)) != "("

    def _is_field_parameter(self, separator: int, end: int) -> bool:
        """Dart's ``Tile(this.size)``."""
        code = self._code
        if code.word_before(separator) != "this" or code.at(code.skip(end)) not in ",)}]":
            return False
        return self._context.is_in_constructor(end)

    def _is_local(self, sighting: Sighting, word: str, start: int, end: int) -> bool:
        language, code = self._language, self._code
        if (sighting.is_called and language.name == "java") or word[0] in "@#":
            return False
        if language.family == "ruby" and word[0].isupper():
            return False
        if code.code.startswith("::", end) and language.family in ("rust", "c"):
            return False
        if language.family == "javascript" and local_names.declares_type(code, start, end):
            self._generic_until = self._context.last_line_around(sighting.line)
        if sighting.line <= self._generic_until:
            return True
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
        """Whether the local is a nested definition, an import or a receiver's member, and no variable."""
        if self._language.family not in ("python", "javascript"):
            return is_on_receivers(ref, word)
        owner, _, last = ref.partition("~")[0].rpartition(".")
        return last == word and (not owner or self._context.is_within(owner, line))

    def _local(self, name: str, position: int) -> str:
        ref, line = self._ranges[name].held(self._code, name, position, self._context.line_at(position))
        if ref == "?" and isinstance(self._keys, ScriptKeys) and not self._is_inferring:
            self._is_inferring = True  # one callback deep
            ref = self._keys.parameter(name, position, line)
            self._is_inferring = False
        return ref
