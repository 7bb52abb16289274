"""Whether a symbol in a spec names something in its file. A wrong one would be judged by other code's text."""

from __future__ import annotations

import os
import re
from keyword import iskeyword

from coldstart.languages import registry
from coldstart.languages.engine.spelling import dotted
from coldstart.text.terms import squash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.versions import Evidence

# Only words that begin a statement or a definition. Others, such as `new` or `delete`, often name members.
_KEYWORDS = frozenset(
    {"return", "if", "else", "elif", "elsif", "for", "while", "switch", "case", "break", "continue", "try",
     "throw", "class", "def", "function", "const", "import"}
)  # fmt: skip
_WITHOUT_THOSE_KEYWORDS = ("sql", "protobuf", "terraform", "graphql")
_OWN_MODULE = ("crate", "self", "module", "exports")  # what code calls the module that it is in


def fault_of(root: str, evidence: Evidence, symbol: str) -> str:
    """What is wrong with the symbol, and the fix; "" if nothing is."""
    if not evidence.contains(symbol):
        return f"{evidence.path} does not contain {symbol}. {_nearest(evidence, symbol)}"
    name, text = dotted(symbol), evidence.text
    defined = [dotted(found[0]) for found in evidence.definitions_of(symbol)]
    if not evidence.is_parsed or any(f".{known}".endswith(f".{name}") for known in defined):
        return ""
    language = registry.language_of(evidence.path, text)
    if "." not in name:
        advice = "Name the definition that it is in, or leave it out."
        return f"{symbol} is a keyword. {advice}" if _is_keyword(language, text, name) else ""
    if re.search(rf"(?<!\w){re.escape(symbol)}(?!\w)", text):
        return ""
    owner, _, member = name.rpartition(".")
    if defined:  # the file defines the end of the name, so the rest can only say where the file is
        member = max(defined, key=len)
        owner = name.removesuffix("." + member)
        if _names_module(root, evidence, owner) or _has_member(evidence, owner, r"\." + re.escape(member)):
            return ""
    elif not evidence.definitions_of(owner) or _has_member(evidence, owner, r"(?<!\w)" + re.escape(member)):
        return ""
    return f"in {evidence.path}, {member} is not part of {owner}. {_nearest(evidence, symbol)}"


def _nearest(evidence: Evidence, symbol: str) -> str:
    import difflib

    names = {name.rpartition(".")[2]: name for name, _, _ in evidence.definitions}
    close = difflib.get_close_matches(dotted(symbol).rpartition(".")[2], names, 1)
    return f"Did you mean {names[close[0]]}?" if close else "Spell it as the file does, or leave it out."


def _is_keyword(language: str, text: str, word: str) -> bool:
    if language == "python":
        return iskeyword(word)
    if registry.category_of(language) != registry.CODE or language in _WITHOUT_THOSE_KEYWORDS:
        return False
    # Many languages let a member, a key or a quoted name be a keyword, and extractors list few of those.
    as_a_name = rf"""(?:[.#$@:`'"]|->){word}\b|\b{word}\??\s*(?::|=[^=])"""
    return word in _KEYWORDS and not re.search(as_a_name, text)


def _names_module(root: str, evidence: Evidence, qualifier: str) -> bool:
    """Whether its last part is the file's name, a folder above it, or a package that it declares."""
    declared = evidence.facts.namespaces
    names = re.split(r"[./\\:]+", "/".join([os.path.basename(root), evidence.path, *declared, *_OWN_MODULE]))
    last = squash(re.split(r"[./]", qualifier)[-1])
    is_a_type_here = bool(evidence.definitions_of(qualifier))
    # `Tile.f` in tile.py reads as a member of the class Tile, whereas `tile.f` names the module.
    return qualifier in names if is_a_type_here else last in map(squash, names)


def _has_member(evidence: Evidence, owner: str, pattern: str) -> bool:
    """For fields and the like, which extractors do not list."""
    bodies = ("\n".join(evidence.lines[start - 1 : end]) for _, start, end in evidence.definitions_of(owner))
    return any(re.search(pattern + r"(?!\w)", body) for body in bodies)
