"""One script as its passes share it, with the ways to step over an expression or a type."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.calls import extend
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.outline import Outline
from coldstart.languages.engine.braces.signatures import MAX_TYPE_LENGTH, Types, split_list
from coldstart.languages.engine.braces.source import Source, backwards, match_end, stop_at
from coldstart.languages.engine.braces.variables import Variables
from coldstart.languages.engine.facts import ANY_COUNT, Facts
from coldstart.languages.javascript.scope import ScriptScope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol

TYPES = Types(
    builtins="string number boolean void null undefined never symbol bigint true false",
    unknowns="any unknown object const",
    wrappers="Promise PromiseLike Awaited Readonly Partial Required NonNullable Omit Pick",
    containers="Array ReadonlyArray Set ReadonlySet WeakSet Map ReadonlyMap WeakMap Record Iterable "
    "IterableIterator AsyncIterable",
    modifiers="readonly typeof",
    selves="this",
)
STYLE = CallStyle(
    keywords="if for while switch catch with function return throw typeof void delete await yield async "
    "else do case in of instanceof import require default extends as satisfies keyof new",
    separators=". ?. !.",
    prefixes="new await",
    suffixes="?. !",
    name_characters="$#",
    fallbacks="?? ||",
)

NAME = re.compile(r"[\w$]+")

# A newline ends a statement unless an operator on either side of it carries the statement on.
_LINE_END = r"\n(?<![-+*/%=&|^,.?:<(]\n)(?<!=>\n)(?![ \t]*(?:[-+*/%=&|^,.?:<>]|as |satisfies |extends )|\")"
_STATEMENT_END = stop_at(f";|{_LINE_END}")
_EXPRESSION_END = stop_at(rf";|,(?![\w\s,.\[\]|\"]{{0,200}}>)|{_LINE_END}")
# Type arguments, or an arrow function's type parameters, that are more than a list of names.
_RICH_ARGUMENTS = re.compile(r"<(?:(?<=[\w$.(]<)|(?<=[=:,c] <))(?![\w\s.,\[\]]{0,200}>|[<=])")
_COMPARED = re.compile(r"=|[ \t]*(?!(?:as|satisfies|extends|implements)\b)[-\w$]")
_PLAIN_END = re.compile(r'(?<=[\w)\]}"])(?:[;,)]|\n\s*[\w}])')
_CARRIES_ON = re.compile(r"[-+*/%=&|^,.?:<]\Z|=>\Z")
_CARRIED_ON = re.compile(r'[-+*/%=&|^,.?:<>]|"(?<=\n")')
_TYPE_OPERAND = re.compile(
    r"[\s|&]*(?:(?:typeof|keyof|readonly|new|infer|asserts|unique|abstract)\s+)*(?:([(\[{<])|-?[\w$.]+|\"+)"
)
# The colon of an annotation, and its type when that is only a name.
_ANNOTATION = re.compile(
    r"\s*(:)( [\w.]+(?:\[\]|)(?=[,;)]| [{}]| = |\n *[\w}](?<![ie]))(?<!typeof|.keyof)(?<!readonly)|)"
)
_TYPE_OPERATOR = re.compile(r"([<\[(])|(?=\")|\s*(?:(=>)|\|(?!\|)|&(?!&)|\.|is\s|(extends)\s|([?:]))")
_PARAMETERS_START = re.compile(r"\(\s*(?:[).{\[]|[\w$]+\s*[?:,)])")
_ANGLE_MARK = re.compile(r"=>|[<>(\[{;)\]}]")
_MODIFIERS = "export default declare abstract async const"
# Without a semicolon, the statement before may end in such a word: `as const`, `loaded.default`.
_REVERSED_MODIFIERS = re.compile(rf"(?:\s+{backwards(_MODIFIERS)}(?![.$#]|[ \t]+sa\b))*")
_CALLBACK = re.compile(r"[\s:]*(?:<[^()]{0,300}>)?\((?=\s*\w+\??:)")
_RETURN_TYPE = re.compile(r"\s*ReturnType<\s*typeof ([\w$.]+)\s*>")
_CONDITIONAL = re.compile(r"([^?]*)\?([^?:]*):([^?:]*)")
_MEMBER_TYPE = re.compile(r'\s*([\w$.]+)\[("+)\]\s*')

# Steps through one type, and `<` within each other; none written in earnest has more.
MAX_TYPE_STEPS, MAX_ANGLES = 200, 12
MAX_ALTERNATIVES = 50


class Function:
    """``body`` is the offset of its ``{`` or expression, and -1 for a bare signature."""

    __slots__ = (
        "start",
        "end",
        "body",
        "name",
        "returns",
        "arity",
        "parameters",
        "properties",
        "expected",
        "symbol",
    )

    def __init__(self, start: int, name: str = "") -> None:
        self.start = self.end = start
        self.body = -1
        self.name = name
        self.returns = ""
        self.arity = (0, ANY_COUNT)
        self.parameters: list[tuple[str, str]] = []  # (name, ref); a pattern gives several
        self.properties: list[tuple[str, int, str]] = []  # name, offset and ref of `private store: Store`
        self.expected: list[tuple[int, str, int, int]] = []  # a typed parameter's place, ref and annotation
        self.symbol: Symbol | None = None


class Script:
    def __init__(self, source: Source, is_typed: bool) -> None:
        self.source = source
        self.code = source.code
        self.is_typed = is_typed
        self.facts = Facts()
        self.outline = Outline(source)
        self.scope = ScriptScope(self, STYLE)
        self.variables = Variables(self.scope)
        self.generics: dict[str, str] = {}
        self.functions: dict[int, Function] = {}  # by the offset at which each starts
        self.methods: list[Function] = []  # of classes and object literals
        self.local_blocks: dict[Symbol, int] = {}  # the block of each symbol that is a local
        self.module_blocks = {-1}  # the file, and blocks that stand for it: namespaces, AMD factories
        self.factories: set[int] = set()  # the bodies of AMD modules
        self.imported: set[int] = set()  # offsets of the declarators that are imports
        self.loads: dict[int, str] = {}  # the ref of the module, by the `(` of `require` or `import`
        self.exported_results: set[int] = set()  # offsets of the calls in `exports.pay = wrap(...)`
        self.in_type = bytearray(len(source.code) + 2)  # 1 where the code is a type
        # A value and steps, to read once locals are known.
        self.pending_types: list[tuple[Symbol, int, str]] = []
        self.pending_fields: list[tuple[str, int, int, int]] = []  # `this.name =`: name, offset, owner, value
        self.classes: set[int] = set()  # offsets of the keywords of named classes
        self.objects: set[int] = set()  # object literals that have methods
        self.assigned_to_this: set[Symbol] = set()  # `this.save = () => {}`
        self.undeclared: set[Symbol] = set()  # the fields that are known from `this.name =`
        self.held_values: list[tuple[Symbol, int]] = []  # what a variable holds, or a function returns
        self.type_parameter_starts: dict[int, int] = {}  # by the `(` after them; not the simplest ones
        self._argument_commas: dict[int, int] = {}  # each in type arguments, and the `>` that ends those

    def at(self, position: int) -> str:
        return self.code[position : position + 1]

    def statement_end(self, start: int) -> int:
        return self._end(_STATEMENT_END, start)

    def expression_end(self, start: int) -> int:
        return self._end(_EXPRESSION_END, start)

    def _end(self, stops: re.Pattern[str], start: int) -> int:
        """The pattern judges a newline by its neighbours; comments may stand between it and the code."""
        source, code = self.source, self.code
        stop = self._stop(stops, source.skip_space(start))
        if _PLAIN_END.match(code, stop):
            return stop
        while code.startswith("\n", stop) and not source.is_overworked:
            end, following = source.trim(stop), source.skip_space(stop)
            is_continued = _CARRIES_ON.search(code[max(0, end - 2) : end]) or _CARRIED_ON.match(
                code, following
            )
            if not is_continued or code[end - 2 : end] in ("++", "--"):
                return end
            stop = self._stop(stops, following)
        return source.trim(stop)

    def _stop(self, stops: re.Pattern[str], start: int) -> int:
        """The first match that is no comma between type arguments."""
        stop = self.source.find(stops, start, len(self.code))
        while stop in self._argument_commas:
            stop = self.source.find(stops, self._argument_commas[stop], len(self.code))
        return stop

    def read_type_arguments(self) -> None:
        """Set aside those that would pass for code, as in ``useRef<() => void>(null)``."""
        code, end, before_calls = self.code, 0, []
        for match in _RICH_ARGUMENTS.finditer(code):
            start = match.start()
            if start < end or (end := self.angle_end(start)) == start + 1:
                continue
            inside = code[start:end]
            if "&&" in inside or "||" in inside or _COMPARED.match(code, end):  # `low<x && x>high`
                continue
            if code[start - 1] in " (":
                if self.at(end) != "(":
                    continue
                self.type_parameter_starts[end] = start
            self.mark_type(start, end)
            comma = start
            while (comma := code.find(",", comma + 1, end)) > 0:
                self._argument_commas[comma] = end - 1
            if self.at(end) == "(":
                before_calls.append((start + 1, end - 1))
        self.scope.overlook(before_calls)

    def annotation(self, position: int) -> tuple[str, int]:
        """The ref of the ``: Type`` that may follow this offset, or ""; and where that ends."""
        match = _ANNOTATION.match(self.code, position)
        if not match:
            return "", position
        colon = match.start(1)
        end = match.end() if match[2] else self.type_end(colon + 1)
        self.mark_type(colon, end)
        return self.type_ref(colon + 1, end), end

    def note_value(self, symbol: Symbol, value: int, has_type: bool) -> None:
        """A variable or a field starts with the expression at this offset, or -1."""
        if value >= 0:
            self.held_values.append((symbol, value))
            self.pending_types += [] if has_type else [(symbol, value, "")]

    def note_alternatives(self, prefix: str, start: int, end: int, inside: int) -> bool:
        """Note the types of the union or intersection in this range, if it is one, in what is around ``inside``."""
        text = self.source.excerpt(start, end).strip(" :;\n").replace("&", "|")
        if text[:1] == "(" and text[-1] == ")" and text.count("(") == 1:
            text = text[1:-1]
        refs = [TYPES.ref(part, self.generics) for part in split_list(text, "|")] if "|" in text else []
        named = [ref for ref in refs if ref[0] not in "?!"][:MAX_ALTERNATIVES]
        if len(named) < 2:
            return False
        for index, ref in enumerate(named):
            self.outline.typed(f"{prefix}|{index}", inside, ref)
        return True

    def note_callback(self, prefix: str, start: int, inside: int) -> bool:
        """The same for the parameters of the function type that starts here."""
        found = _CALLBACK.match(self.code, start)
        written = (
            split_list(self.source.excerpt(found.end(), self.source.closers[found.end() - 1]))
            if found
            else []
        )
        refs = [TYPES.ref(parameter.partition(":")[2].strip(), self.generics) for parameter in written]
        named = [(index, ref) for index, ref in enumerate(refs) if ref[0] not in "?!"]
        for index, ref in named:
            self.outline.typed(f"{prefix}{index}", inside, ref)
        return bool(named)

    def mark_type(self, start: int, end: int) -> None:
        if start < end and not (self.in_type[start] and self.in_type[end - 1]):
            self.in_type[start:end] = b"\x01" * (end - start)
            while (start := self.code.find("(", start, end) + 1) > 0:
                self.scope.not_calls.add(start - 1)

    def type_ref(self, start: int, end: int) -> str:
        if end - start > MAX_TYPE_LENGTH:
            return "?"
        text = self.code[start:end]
        if "extends" in text and (conditional := _CONDITIONAL.fullmatch(text)):
            test, first, second = conditional.groups()
            written = [second] if f"infer {first.strip()}" in test else [first, second]
            branches = {TYPES.ref(it, self.generics) for it in written} - {"!"}
            return branches.pop() if len(branches) == 1 else "?"
        if "typeof" in text and (returned := _RETURN_TYPE.match(text)):
            return returned[1] + "()"
        if '["' in text and (member := _MEMBER_TYPE.fullmatch(text)):
            key = self.source.string(start + member.start(2), start + member.end(2))
            return extend(TYPES.ref(member[1], self.generics), "." + key) if NAME.fullmatch(key) else "?"
        first = text.partition("&")[0]
        return TYPES.ref(first if first.count("<") == first.count(">") else text, self.generics)

    def type_end(self, position: int) -> int:
        """Where the type that starts here ends."""
        code, conditions, wants_operand = self.code, 0, True
        for _ in range(MAX_TYPE_STEPS):
            match = (_TYPE_OPERAND if wants_operand else _TYPE_OPERATOR).match(code, position)
            if not match:
                break
            if match[1]:
                opener = match.end() - 1
                position = self.angle_end(opener) if match[1] == "<" else self.source.after(opener)
                wants_operand = wants_operand and match[1] == "<"
                continue
            if not wants_operand:
                conditions += 2 if match[3] else -1 if match[4] else 0
                if conditions < 0 or (match[2] and not self._closes_parameters(position - 1)):
                    break
            position, wants_operand = match.end(), not wants_operand
        return position

    def _closes_parameters(self, closer: int) -> bool:
        """Whether ``=>`` after this goes on with a function type, as it does not after ``(() => void)``."""
        opener = self.source.opener(closer)
        return opener >= 0 and bool(_PARAMETERS_START.match(self.code, opener))

    def angle_end(self, opener: int) -> int:
        """The offset after the ``>`` that closes this ``<``."""
        position, depth = opener + 1, 1
        for _ in range(MAX_TYPE_STEPS):
            mark = _ANGLE_MARK.search(self.code, position, position + 10 * MAX_TYPE_LENGTH)
            if not mark or mark[0] in ";)]}":
                break
            position = self.source.after(mark.start()) if mark[0] in "([{" else mark.end()
            depth += (mark[0] == "<") - (mark[0] == ">")
            if not depth:
                return position
            if depth > MAX_ANGLES:
                break
        return opener + 1

    def type_parameters(self, position: int) -> int:
        """Note the ``<T extends Tile>`` that may follow, and return the offset of the code after it."""
        position = self.source.skip_space(position)
        if not self.code.startswith("<", position):
            return position
        end = self.angle_end(position)
        self.generics.update(TYPES.generics(self.code[position + 1 : end - 1]))
        self.mark_type(position, end)
        return self.source.skip_space(end)

    def note_local(self, symbol: Symbol, position: int) -> None:
        """Within its block, the name of a nested function or object means that symbol."""
        block = self.source.block(position)
        if block not in self.module_blocks:
            self.local_blocks[symbol] = block
            self.scope.bind(symbol.name, symbol.name, block + 1, self.source.closers[block])

    def is_top_level(self, position: int) -> bool:
        return self.source.block(position) in self.module_blocks

    def is_function_body(self, block: int) -> bool:
        before = self.source.trim(block)
        if self.at(before - 1) != ")":
            return self.at(before - 1) == ">"
        return not self.code.endswith(
            ("if", "for", "while"), 0, self.source.trim(self.source.opener(before - 1))
        )

    def find_keyword(self, keyword: str, rest: str) -> list[re.Match[str]]:
        """Each match of a keyword and the pattern after it, which is compiled only if the word is there."""
        code = self.code
        position = code.find(keyword)
        if position < 0:
            return []
        match_here, matches = re.compile(rf"(?<![\w$.#]){keyword}{rest}").match, []
        while position >= 0:
            if match := match_here(code, position):
                matches.append(match)
            position = code.find(keyword, match.end() if match else position + 1)
        return matches

    def starts_word(self, position: int) -> bool:
        """Whether the keyword found here is one, and not a member or the tail of a longer name."""
        before = self.code[position - 1] if position else " "
        return not (before.isalnum() or before in "_$.#")

    def modifiers_before(self, position: int) -> tuple[int, str]:
        """Where the declaration with its keyword here starts, and its words like ``export default``."""
        window = self.code[max(0, position - 40) : position]
        start = position - match_end(_REVERSED_MODIFIERS, window[::-1], 0)
        return start, self.code[start:position]
