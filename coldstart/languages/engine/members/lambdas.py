"""Lambdas: which braces are a call's last argument, and what their parameters stand for."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.source import SEMICOLON_OR_COMMA
from coldstart.languages.engine.choices import on_receivers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.members.reader import Reader

# Methods of the libraries that hand their lambda an element of their receiver, or the receiver itself.
_ITERATING = (
    "foreach each map flatmap compactmap mapnotnull filter filternot where select selectmany any all none "
    "every exists forall find findall first firstornull firstordefault firstwhere single last count collect "
    "oneach sortedby sortby orderby groupby sumof allsatisfy contains removeall removewhere takewhile"
)
_STEPS_TO_ARGUMENT = {
    **dict.fromkeys(_ITERATING.split(), "[]"),
    **dict.fromkeys(("let", "also", "use", "takeif", "takeunless", "tap", "with"), ""),
}

# These two are spelled backwards. The first gives the name before each `{`, or the `)` there.
_BEFORE_BRACE = re.compile(r"\{[ \t]*(\)|>(?![-=])|\w*)")
_METHOD = re.compile(r"\s*\(?(\w+)\.[?!]*\s*")
_NAME = re.compile(r"\w*")
_NAMES = re.compile(r"\b[a-z]\w*")
_BARE_NAME = re.compile(r"(?<![\w.@$])(?<!::)([a-z]\w*)(?![\w@])")
_IN_STRING = re.compile(r"\$([a-z]\w*)")
_MOST_RECEIVERS = 4  # of blocks within each other
# A longer list of parameters belongs to no lambda.
MAX_PARAMETERS = 300


def find_trailing_blocks(reader: Reader) -> list[int]:
    """Tells the scope of each `{` that follows a name or arguments and is neither body nor statement."""
    source, keywords = reader.source, reader.style.keywords
    blocks = []
    for opener, before in zip(source.positions(b"{"), reversed(_BEFORE_BRACE.findall(reader.backwards))):
        if not before or opener in reader.bodies:
            continue
        end = source.trim(opener)
        if before == ")":
            is_statement = reader.follows_keyword(end)
        else:
            is_statement = before[::-1] in keywords and not reader.code.endswith(".", 0, end - len(before))
        if not is_statement:
            blocks.append(opener)
    reader.scope.trailing_blocks.update(blocks)
    return blocks


def bind_block_parameters(reader: Reader, head: re.Pattern[str], implicit: str) -> None:
    """For lambdas like ``{ tile -> ... }``, whose parameters are the first group of `head`."""
    code, closers = reader.code, reader.source.closers
    reader.scope.bind(implicit, "?", 0, len(code))
    declaring = {match.start(): match[1] for match in head.finditer(code)}
    for opener in find_trailing_blocks(reader):
        if opener not in declaring:
            bind_lambda(reader, [(implicit, "")], opener, closers[opener])
    for opener, text in declaring.items():
        if opener not in reader.bodies:
            bind_lambda(reader, _named(reader, text), opener, closers[opener])


def bind_receivers(reader: Reader, opening: re.Pattern[str], has_own_this: bool = True) -> None:
    """In ``tile.apply { save() }`` and ``with(tile) { }``, a name that is no local is first the tile's member.

    `opening` matches from the separator to the brace, or up to the parenthesis. All locals must be bound by now.
    """
    source, scope = reader.source, reader.scope
    receivers: dict[int, str] = {}
    for match in opening.finditer(reader.code):
        bracket = match.end() - 1
        block = bracket if match[0][-1] == "{" else source.skip_space(source.after(bracket))
        if block in scope.trailing_blocks:
            is_argument = block > bracket
            receivers[block] = (
                scope.value(bracket + 1) if is_argument else scope.ref_before(source.trim(match.start()))
            )
    is_local = scope.local_test()
    for block, around, names in _bare_names(reader, sorted(receivers)):
        refs = [receivers[it] for it in around]
        head, end = (
            on_receivers([*refs[:_MOST_RECEIVERS], *"?" * (len(refs) > _MOST_RECEIVERS)]),
            source.closers[block],
        )
        for name, start in names.items():
            if name == "this":
                scope.bind("@", refs[0] if has_own_this else "@", start, end)
            elif name not in reader.style.keywords and not is_local(name, block, end):
                scope.bind(name, f"{head}.{name}", start, end)


def _bare_names(reader: Reader, blocks: list[int]) -> Iterable[tuple[int, list[int], dict[str, int]]]:
    """Each block, those that are open in it from the inside out, and where each name first stands directly in it."""
    closers = reader.source.closers
    stack: list[tuple[int, dict[str, int]]] = []
    position = 0
    for block in [*blocks, len(reader.code) + 1]:
        while stack:
            inner, names = stack[-1]
            end = min(block, closers[inner])
            for pattern, text in (_BARE_NAME, reader.code), (_IN_STRING, reader.source.text):
                for name in pattern.finditer(text, position, end):
                    names[name[1]] = min(name.start(), names.get(name[1], end))
            if block < closers[inner]:
                break
            yield inner, [it for it, _ in stack[: -_MOST_RECEIVERS - 2 : -1]], names
            position = closers[stack.pop()[0]]
        stack.append((block, {}))
        position = block


def bind_arrow_parameters(reader: Reader, declarations: set[int]) -> None:
    """For lambdas like ``(a, b) => ...``. An arrow at one of these offsets starts a function's body."""
    source, code = reader.source, reader.code
    arrow = -1
    while (arrow := code.find("=>", arrow + 1)) >= 0:
        if arrow in declarations:
            continue
        last = source.trim(arrow)
        if code.endswith(")", 0, last):
            first = source.opener(last - 1)
            named = _named(reader, code[first:last]) if 0 < last - first < MAX_PARAMETERS else []
        else:
            first = reader.word_before(_NAME, last)
            named = [(code[first:last], "")] if code[first].islower() else []
        if named:
            bind_lambda(reader, named, first, source.find(SEMICOLON_OR_COMMA, arrow, len(code)))


def bind_lambda(reader: Reader, named: list[tuple[str, str]], start: int, end: int) -> None:
    if len(named) == 1 and not named[0][1]:
        code = reader.code
        method = _METHOD.match(reader.backwards, len(code) - start)
        if method and (steps := _STEPS_TO_ARGUMENT.get(method[1][::-1].lower())) is not None:
            reader.scope.bind(named[0][0], (method.end() - len(code), steps), start, end)
            return
    reader.bind_all(named, start, end)


def _named(reader: Reader, text: str) -> list[tuple[str, str]]:
    """The parameters that have a type, and every other name in the list."""
    typed = reader.parse_parameters(text.strip("() \n"))[0] if " " in text.strip() else []
    return list({**dict.fromkeys(_NAMES.findall(text), ""), **dict(typed)}.items())
