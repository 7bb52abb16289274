"""Vue, Svelte and Astro: scripts at their true lines, and what the markup calls and renders.

The file is read twice as JavaScript: once with all but its scripts blanked, and once with all but the
expressions of its markup blanked.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.blanking import blank
from coldstart.languages.engine.braces.source import match_end
from coldstart.languages.engine.facts import ANY_COUNT, Facts, Import, Symbol
from coldstart.languages.javascript import extractor, lexical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from coldstart.languages.engine.facts import Call
    from coldstart.languages.javascript.script import Script

    Span = tuple[int, int]

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?s:.*?))^---", re.MULTILINE)
_BLOCK = re.compile(
    r"<!--(?s:.*?)(?:-->|\Z)"
    r"|<(script|style)(?![\w-])((?:[^<>\"']|\"[^\"\n]*\"|'[^'\n]*')*)(?:(?<=/)>|>((?s:.*?))(?:</\1\s*>|\Z))"
)
_DATA_SCRIPT = re.compile(r"""\btype=["']?(?!module|text/(?:java|type)script|["'])""")
_JSX_SCRIPT = re.compile(r"""\blang=["']?[jt]sx""")
_TYPED_SCRIPT = re.compile(r"""\blang=["']?t""")
_SOURCE = re.compile(r"""(?<![\w:-])src=["'](\.[^"']+)""")
_OPTIONS = re.compile(r"export\s+default\s+(?:[\w.]+\(\s*)?\{")
_TAG = re.compile(r"<([A-Z][\w.]*|[a-z]\w*(?:-\w+)+)(?=[\s/>])")
_VUE_EXPRESSION = re.compile(r"""\{\{([^{}]*)\}\}|\s(?:[@:#]|v-)[\w:.-]*=(?:"([^"]*)"|'([^']*)')""")
_HANDLER = re.compile(r"""\s(?:@|v-on:|on:?|use:)[\w:.|-]*=["{]([\w$]+(?:\.[\w$]+)*)["}]""")
_BRACE = re.compile(r"[{}]")
_BLOCK_WORD = re.compile(r"\{(?:[#:/@]\w*(?: if\b)?)?")
_WORD = re.compile(r"[^\W_]+")


def extract(path: str, text: str, language: str) -> Facts:
    scripts, others, attributes = _blocks(text, language)
    is_typed = language == "astro" or bool(_TYPED_SCRIPT.search(attributes))
    script = extractor.read_script(_only(text, scripts), is_typed, bool(_JSX_SCRIPT.search(attributes)))
    name = _component_name(path, script)
    if language == "vue" and (options := _OPTIONS.search(script.code)):
        script.outline.prefix(name, options.end() - 1, script.source.after(options.end() - 1))
    facts = extractor.finish(script)
    for source in _SOURCE.findall(attributes):
        facts.imports.append(Import(source, "", "", script.source.line(text.find(source))))

    members = {symbol.name for symbol in facts.symbols}
    for ref, line, count in _markup_calls(_without(text, others), language, script):
        is_option = f"{name}.{ref.partition('.')[0]}" in members
        facts.calls.append((f"{name}.{ref}" if is_option else ref, line, count))
    facts.symbols.insert(0, Symbol(name, "component", 1, script.source.line(max(0, len(text) - 1))))
    facts.config.setdefault("exports", {})["default"] = name
    return facts


def visible(path: str, text: str) -> str:
    """The scripts. Markup is a template, so its names are mentions unless the index has them as calls."""
    scripts, _, attributes = _blocks(text, path.rpartition(".")[2])
    scanner = lexical.WITH_JSX if _JSX_SCRIPT.search(attributes) else lexical.WITHOUT_JSX
    return scanner.mask(_only(text, scripts))


def _blocks(text: str, language: str) -> tuple[list[Span], list[Span], str]:
    """The code of the scripts; all that is not markup; and the attributes of the scripts' tags."""
    scripts, others, attributes = [], [], []
    front = _FRONT_MATTER.match(text) if language == "astro" else None
    if front:
        scripts.append(front.span(1))
        others.append(front.span())
    for block in _BLOCK.finditer(text, front.end() if front else 0):
        others.append(block.span())
        if block[1] == "script" and not _DATA_SCRIPT.search(block[2]):
            attributes.append(block[2])
            if block[3]:
                scripts.append(block.span(3))
    return scripts, others, " ".join(attributes)


def _only(text: str, spans: list[Span]) -> str:
    """The text blanked outside the spans, each of which is ended as a statement."""
    pieces: list[str] = []
    position = 0
    for start, end in [*spans, (len(text), len(text))]:
        gap = blank(text[position:start])
        pieces += gap.replace(" ", ";", 1) if position else gap, text[start:end]
        position = end
    return "".join(pieces)


def _without(text: str, spans: list[Span]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return _only(text, list(zip(edges[::2], edges[1::2])))


def _component_name(path: str, script: Script) -> str:
    """``tile-list.vue`` and ``tile-list/index.vue`` are ``TileList``, unless that names an import."""
    folders, _, stem = path.rpartition(".")[0].rpartition("/")
    name = _pascal_case(folders.rpartition("/")[2] if stem == "index" and folders else stem)
    is_taken = not name or any(entry.alias == name for entry in script.facts.imports)
    return name + "Component" if is_taken else name


def _pascal_case(text: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in _WORD.findall(text))


def _markup_calls(markup: str, language: str, script: Script) -> Iterator[Call]:
    line = script.source.line
    for tag in _TAG.finditer(markup):
        if tag[1][0].isupper() or language == "vue":
            yield _pascal_case(tag[1]) if "-" in tag[1] else tag[1], line(tag.start()), ANY_COUNT
    for handler in _HANDLER.finditer(markup):
        yield handler[1], line(handler.start(1)), ANY_COUNT
    if language == "vue":
        spans = [match.span(match.lastindex or 0) for match in _VUE_EXPRESSION.finditer(markup)]
    else:
        spans = _braced(markup)
    expressions = _only(markup, [(start, end) for start, end in spans if markup.find("(", start, end) >= 0])
    if "(" in expressions:
        script = extractor.read_script(expressions, False, language == "astro")  # its scope holds it weakly
        yield from script.scope.calls()


def _braced(markup: str) -> list[Span]:
    """The insides of the outermost braces, after a word such as ``#each``."""
    spans, depth, start = [], 0, 0
    for brace in _BRACE.finditer(markup):
        if brace[0] == "{":
            start = start if depth else match_end(_BLOCK_WORD, markup, brace.start())
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                spans.append((start, brace.start()))
    return spans
