"""Code as the tokens that carry its meaning, so that a formatter's run or an edited comment is no change.

Left out are layout, comments, docstrings, quote style, trailing commas, and semicolons and parentheses
that change nothing; and the type hints of Python functions, unless a decorator may read them.
In doubt a token is kept: a needless flag costs less than a missed one.
Stamps hold digests of these tokens, so they must not depend on the version of Python, as ``ast`` would.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from coldstart.languages.registry import CODE, LANGUAGES, Language
from coldstart.notebook.freshness.basis.type_hints import without_hints

_LAID_OUT = ("shell", "sql")  # a space, or what an unquoted word holds, can matter anywhere
_TOKENISED_DATA = {"json": "// /*…*/", "toml": "#"}  # with their comments
_WITHOUT_SEMICOLONS = ("javascript", "go", "swift")
_ANY_QUOTE = ("python", "javascript", "dart", "toml")
_ONE_LINE_STRINGS = ("python", "javascript", "go", "java", "c", "swift", "dart")
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_OPERATORS = r"\*\*=?|//=?|<<=?|[=!]==?|=>|->|::|\?\?=?|\?\.(?!\d)|&&=?|\|\|=?|\+\+|--|\.\.\.?|[-+*/%&|^<>:]="
_REGEX = r"/(?![/*])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/"
_BLOCK_WORDS = frozenset(
    {"if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class", "async"}
)
# Operator -> the least and the most tightly that it binds in any language. What is lower binds more loosely.
_BINDING = {
    operator: (low, high)
    for low, high, operators in (
        (0, 0, "( [ { ) ] } ; ${ return throw del while elif for with except extends"),
        (1, 1, ", yield assert"),
        (2, 2, "= += -= *= /= %= |= &= := => -> lambda async"),
        (3, 3, "? : if else"),
        (4, 4, "|| or"),
        (4, 12, "?? .. as satisfies"),
        (5, 5, "&& and"),
        (6, 6, "not"),
        (8, 9, "== != === !== < > <= >= in is instanceof"),
        (7, 13, "| ^ & <<"),
        (12, 12, "+ -"),
        (13, 13, "* / // % @"),
        (14, 15, "** ! ~ typeof await"),
        (16, 16, "new"),
    )
    for operator in operators.split()
}
_ATOM = 99


def tokens_of(lines: list[str], language_name: str) -> list[str]:
    language = LANGUAGES[language_name]
    is_code = language.category == CODE and bool(language.extractor) and language_name not in _LAID_OUT
    if not (is_code or language_name in _TOKENISED_DATA):
        return [line.rstrip() for line in lines if line.strip()]
    family = language.family if language_name not in _TOKENISED_DATA else language_name
    found = list(_scan("\n" + "\n".join(lines), _pattern(language_name), family))
    found = _statements(found) if family == "python" else [token for token in found if token[0] != "\n"]
    found = _without_separators(_without_rust_braces(found) if family == "rust" else found, family)
    return _without_parentheses(found, family)


def chains_in(tokens: list[str]) -> Iterator[list[str]]:
    """Each name that is read, with the members that follow it. A member of an unknown value follows "?"."""
    chain: list[str] = []
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""]):
        if token.lstrip("$@").isidentifier():
            if before not in (".", "?.", "::", "->"):
                chain = []
            chain = [*(chain or (["?"] if before in (".", "?.") else [])), token]
            if after not in (".", "?.", "::", "->", "="):
                yield chain
        elif token not in (".", "?.", "::", "->"):
            chain = []
            if token[0] in "\"'":
                inside = re.findall(r"(?<=\{)[^{}]{1,200}|(?<=\\\()[\w.]+|(?<=\$)\w+", token)
                yield from (name.split(".") for name in re.findall(r"\w+(?:\.\w+)*", " ".join(inside)))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    language: Language = LANGUAGES[name]
    comments = [
        re.escape(opener) + (rf"(?s:.*?){re.escape(closer)}" if closer else r"(?!go:).*")
        for opener, _, closer in (
            c.partition("…") for c in _TOKENISED_DATA.get(name, "").split() or language.comments
        )
    ]
    line_end = r"\n" if language.family in _ONE_LINE_STRINGS else ""
    strings = [rf"{quote}(?:[^\\]|\\[\s\S])*?{quote}" for quote in ('"""', "'''") if name != "rust"]
    strings += [r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'" if name == "rust" else rf"'(?:[^'\\{line_end}]|\\[\s\S])*'"]
    strings += [rf'"(?:[^"\\{line_end}]|\\[\s\S])*"']
    prefix, sigil = ("(?:[rRbBuUfFtT]{1,2})?", "") if name == "python" else ("", "[$@]?")
    raw = {"go": "`[^`]*`", "rust": r'b?r(?P<hashes>\#*)"(?s:.*?)"(?P=hashes)'}.get(name, "(?!)")
    return re.compile(
        rf"(?P<skip>[^\S\n]+|\\\n|{'|'.join(comments) or '(?!)'})|(?P<raw>{raw})"
        rf"|(?P<string>{prefix}(?:{'|'.join(strings)}))"
        rf"|(?P<number>(?:\d|(?<![\w.)\]])\.\d)(?:\w|\.(?![.A-Za-z_])|(?<=[eE])[-+](?=\d))*)"
        rf"|\n[^\S\n]*|{sigil}\w+|{_OPERATORS}|\S"
    )


def _scan(text: str, pattern: re.Pattern[str], family: str) -> Iterator[str]:
    """A token that starts with a newline holds the next line's indentation."""
    regex, template = re.compile(_REGEX), re.compile(r"(?:[^`\\$]|\\[\s\S]|\$(?!\{))*(?:`|\$\{|\\?\Z)")
    braces: list[bool] = []  # for each that is open, whether it belongs to a template
    at, last = 0, ""
    while match := pattern.match(text, at):
        token, at = match[0], match.end()
        if match.lastgroup == "skip":
            continue
        if match.lastgroup == "string":
            token = _plain_string(token, family)
        elif match.lastgroup == "number":
            token = _plain_number(token, family)
        elif (
            token[0] == "/"
            and family in ("javascript", "ruby")
            and last in _BINDING
            and last not in (*_CLOSERS, "<")
        ):
            match = regex.match(text, match.start()) or match
            token, at = match[0], match.end()
        elif family == "javascript" and token == "{":
            braces.append(False)
        elif family == "javascript" and (token == "`" or (token == "}" and braces and braces.pop())):
            rest = template.match(text, at) or match
            token, at = "`" + rest[0], rest.end()
            if token.endswith("${"):
                braces.append(True)
                yield token[:-2]
                token = "${"
        last = last if token[0] == "\n" else token
        yield token


def _plain_string(token: str, family: str) -> str:
    prefix = token[: len(token) - len(token.lstrip("rRbBuUfFtT"))]
    quoted = token[len(prefix) :]
    width = 3 if len(quoted) > 5 and quoted[:3] in ('"""', "'''") else 1
    body = quoted[width:-width]
    if family not in _ANY_QUOTE and (family not in ("ruby", "php") or re.search(r"[\\$]|#\{", body)):
        return token  # the quote decides what kind of value it is, or what is filled in
    prefix = "".join(sorted(prefix.lower().replace("u", "")))
    if "r" not in prefix:
        body = re.sub(
            r"""\\(["'])|(\\[xu][\dA-Fa-f]{2,4})|\\.""", lambda m: m[1] or (m[2] or "").lower() or m[0], body
        )
    if "f" in prefix:
        body = re.sub(r"\{[^{}:]*", lambda field: _plain_field(field[0]), body)
    return f'"{prefix}"{body}'


def _plain_field(field: str) -> str:
    pieces = field.replace("'", '"').split('"')
    return '"'.join(piece if number % 2 else piece.replace(" ", "") for number, piece in enumerate(pieces))


def _plain_number(token: str, family: str) -> str:
    number = re.sub(r"(\.\d*?)0+(?=$|e)", r"\1", token.lower().replace("_", "").replace("e+", "e"))
    number = "0" + number if number[0] == "." else number
    return number.rstrip(".") if family == "javascript" else number


def _statements(found: list[str]) -> list[str]:
    """Python with braces and semicolons for its indentation and line ends, and without docstrings."""
    lines: list[tuple[int, list[str]]] = []
    depth = 0
    for token in found:
        if token[0] == "\n":
            lines += [] if depth > 0 else [(len(token.expandtabs()), [])]
            continue
        depth += (token in _OPENERS) - (token in _CLOSERS)
        indent, line = lines[-1]
        if token == ";":
            lines.append((indent, []))
        elif (
            token[0] == '"'
            and line
            and line[-1].startswith(token[: token.index('"', 1) + 1] if '"' in token[1:] else "\n")
        ):
            line[-1] += token.split('"', 2)[2]  # adjacent literals are one
        else:
            line.append(token)
            if token == ":" and depth <= 0 and line[0] in _BLOCK_WORDS:
                lines.append((indent + 1, []))  # a block on its header's line
    tokens: list[str] = []
    indents: list[int] = []
    spoken = [
        (n, line) for n, line in lines if line and not (len(line) == 1 and line[0].startswith(('""', '"r"')))
    ]
    for indent, line in without_hints(spoken):
        while indents and indent < indents[-1]:
            indents.pop()
            tokens.append("}")
        if not indents or indent > indents[-1]:
            indents.append(indent)
            tokens.append("{")
        tokens += [*line, ";"]
    return tokens + ["}"] * len(indents)


def _without_rust_braces(found: list[str]) -> list[str]:
    """rustfmt adds or drops them around a closure's or a match arm's one expression, and the arm's comma with them."""
    dropped: set[int] = set()
    opened: list[int] = []
    blocks: set[int] = set()  # the braces that hold statements
    start = 0  # of the statement
    for at, token in enumerate(found):
        if token in _OPENERS:
            opened.append(at)
        elif token in _CLOSERS and opened:
            opener = opened.pop()
            if token == "}" and opener not in blocks and found[opener - 1] in ("=>", "|", "||"):
                dropped.update((opener, at))
        elif (token == "," and opened and found[opened[-1]] == "{") or (
            token == ";" and found[start] in ("return", "break", "continue")
        ):
            dropped.add(at)
        elif token == ";":
            blocks.update(opened[-1:])
        start = at + 1 if token in ("{", "}", ";") else start
    return [token for at, token in enumerate(found) if at not in dropped]


def _word_at(tokens: list[str], at: int) -> str:
    """The token, or "" past either end. After a dot, a keyword such as ``new`` is only a name."""
    if not 0 <= at < len(tokens):
        return ""
    return "name" if at and tokens[at - 1] in (".", "?.", "::") and tokens[at].isalpha() else tokens[at]


def _is_grouping(before: str) -> bool:
    """Whether a parenthesis after this token groups, and does not call."""
    return not before or before == "import" or (before in _BINDING and before not in (")", "]", ">"))


def _without_separators(found: list[str], family: str) -> list[str]:
    kept: list[str] = []
    opened: list[tuple[str, bool]] = []  # each bracket, and whether a comma in it would make a tuple of one
    for token, after in zip(found, [*found[1:], ""]):
        before = _word_at(kept, len(kept) - 1)
        if token in _OPENERS:
            may_be_tuple = token != "{" and (token == "(") == _is_grouping(before) and before != "import"
            opened.append((token, may_be_tuple and family in ("python", "rust")))
        elif token in _CLOSERS and opened:
            opened.pop()
        elif token == "," and after == "=" and kept[-2:-1] == [","]:
            continue
        elif token == ",":
            if after in (*_CLOSERS, ">", "") and not (opened and opened[-1][1]):
                continue
            opened[-1:] = [(bracket, False) for bracket, _ in opened[-1:]]
        elif token == ";" and family in _WITHOUT_SEMICOLONS and not (opened and opened[-1][0] == "("):
            continue
        elif token == "|" and family == "javascript" and before in ("=", "=>", ":", "(", "<", ",", "as"):
            continue  # before the first member of a union
        if token[0] == '"' and after == ":" and family == "javascript" and before in ("{", ","):
            token = token[2:] if token[2:].isidentifier() else token  # a key needs no quotes
        kept.append(token)
        if token == "}" and family == "javascript" and kept[-3:-1] == ["{", '"" ']:
            del kept[-3:]  # JSX's space at the end of a line
    return kept


def _without_parentheses(found: list[str], family: str) -> list[str]:
    """Drop each pair whose content binds more tightly than what is on either side of it."""
    dropped: set[int] = set()
    opened: list[list[int]] = []  # each bracket's place, and how loosely its content binds
    for at, token in enumerate(found):
        if token in _OPENERS:
            opened.append([at, _ATOM])
        elif token in _CLOSERS and opened:
            start, inner = opened.pop()
            before, after = _word_at(found, start - 1), _word_at(found, at + 1)
            if token != ")" or start + 1 == at or not _is_grouping(before):
                continue
            in_statement = (
                family == "python" and before not in ("(", "[", ",") and after in (";", ":", "=", "in")
            )
            left, right = (_side(neighbour, in_statement) for neighbour in (before, after))
            left = 0 if in_statement and after == "=" else left
            if after in ("(", "[") or (after == "{" and inner < _ATOM):
                right = _ATOM - 1
            if left < inner >= right and (before, found[start + 1]) != ("=>", "{"):
                dropped.update((start, at))
                if opened:
                    opened[-1][1] = min(opened[-1][1], inner)
        elif opened and _word_at(found, at) in _BINDING:
            opened[-1][1] = min(opened[-1][1], _BINDING[token][0])
    return [token for at, token in enumerate(found) if at not in dropped]


def _side(neighbour: str, in_statement: bool) -> int:
    """How tightly content must bind to need no parentheses beside this token."""
    if neighbour in ("=", ":", "=>", "if", "in", "import", ";") and in_statement:
        return 0  # even a tuple needs none
    if neighbour in ("(", ")", "[", "]", "{", "}", "=", "=>"):
        return 1
    if neighbour in _BINDING:
        return _BINDING[neighbour][1]
    return _ATOM - 1 if neighbour in (".", "?.", "++", "--") else 0
