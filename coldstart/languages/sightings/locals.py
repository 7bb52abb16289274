"""Which names are locals, and what they hold.

The extractor's table (``Facts.locals``) knows what they hold. It goes by lines, and may pass over those
that have no members, so the declarations of the name that is asked for are also read here.
"""

from __future__ import annotations

from bisect import bisect_right

from coldstart.languages.engine.choices import is_on_receivers, on_receivers
from coldstart.languages.sightings.chains import KEYWORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.languages.sightings.chains import Chains

_DECLARING = frozenset({"let", "var", "val", "const"})
_NO_TYPES = KEYWORDS | {"struct", "enum", "union", "class", "permits", "ref", "out"}
_MOST_SHADOWS = 50  # locals of one name that come and go within the scope of another
_LONGEST_HEADER = 1000  # characters between a list of parameters and its body


class Ranges:
    """Those of one name in ``Facts.locals``."""

    def __init__(self, flat: list[Any]) -> None:
        self._ranges: list[tuple[int, int, str]] = sorted(zip(flat[::3], flat[1::3], flat[2::3]))
        self._firsts = [first for first, _, _ in self._ranges]

    def held(self, code: Chains, name: str, position: int, line: int) -> tuple[str, int]:
        """The ref of the local at this offset and line, or "" if it is none there; and its first line."""
        before = code.line_before(position)
        if code.language.family == "python":  # `def save(size=size)`
            is_own_value = before.endswith(name + "=") and ("def " in before or "lambda " in before)
        else:
            is_own_value = _is_in_own_value(before, name)
        end = bisect_right(self._firsts, line - is_own_value)
        around = [it for it in self._ranges[max(0, end - _MOST_SHADOWS) : end] if line <= it[1]]
        refs = {ref for first, _, ref in around if first == around[-1][0]}
        known = refs - {"?"}
        if len(known) > 1 and all(is_on_receivers(it, name) for it in known):
            known = {f"{on_receivers('?')}.{name}"}
        ref = known.pop() if len(known) == 1 else "?" if refs else ""  # two of one name may share a line
        return ref, around[-1][0] if around else 0


def _is_in_own_value(before: str, name: str) -> bool:
    """In ``let tile = tile.next()`` the second is still the earlier one."""
    target, equals, value = before.rpartition("= ")
    if not equals or name not in target or target[-1] in "=!<>":
        return False
    if any(mark in before for mark in ("=>", "->")) or ";" in value or "{" in value:
        return False
    return name in target.rpartition(")")[2].replace(",", " ").replace(":", " ").split()


def declares(code: Chains, start: int, end: int) -> bool:
    """Whether the name in this range is being declared, as a variable or a parameter."""
    before, after = code.trim(start), code.skip(end, " \t")
    word = code.word_before(before)
    if code.language.type_first:
        return _follows_type(code, word, before, start) and _ends_declarator(code, code.skip(after))
    if word in _DECLARING and "\n" not in code.code[before:start]:
        return code.at(after) not in "(.{" and not code.code.startswith("::", after)
    is_listed = code.at(before - 1) in "(,|" or word == "mut"
    if code.language.family == "go":
        return _is_go_declaration(code, after, is_listed and after > end)
    is_typed = code.code.startswith((": ", "?: "), after) and code.language.family != "python"
    return is_listed and is_typed and code.at(code.enclosing(start)) == "("


def declares_type(code: Chains, start: int, end: int) -> bool:
    """TypeScript's ``<Tile extends Shape>`` and ``<Tile = Square>``."""
    last = code.at(code.trim(start) - 1)
    return (last in "<," and code.word_after(end) == "extends") or (
        last == "<" and code.code.startswith(" = ", end)
    )


def _is_go_declaration(code: Chains, after: int, may_be_parameter: bool) -> bool:
    others, found, _ = code.code[after : after + 200].partition("\n")[0].partition(":=")
    if found and (
        not others or (others[0] == "," and others.replace(",", "").replace(" ", "").isidentifier())
    ):
        return True
    is_typed = code.is_letter(after) or code.code.startswith(("[", "..."), after)
    return may_be_parameter and (is_typed or (code.at(after) == "*" and code.at(after + 1) != " "))


def _ends_declarator(code: Chains, after: int) -> bool:
    is_operator = code.code.startswith(("==", "::"), after)
    return (
        code.at(after) in ("=;,):[" if code.language.family == "c" else "=;,):") and not is_operator
    ) or code.word_after(after) == "in"


def _follows_type(code: Chains, word: str, before: int, start: int) -> bool:
    if word:
        is_on_its_line = "\n" not in code.code[before:start] or code.language.name != "groovy"
        return word not in _NO_TYPES and is_on_its_line and not code.line_before(before).startswith("#")
    if code.at(before - 1) in "*&" and code.language.family == "c":  # `a *b` and `a* b`, but not `a * b`
        stars = before - 1 - (code.at(before - 2) == "*")
        typed = code.word_before(stars)
        return bool(typed) and typed not in KEYWORDS and (code.at(stars - 1) == " ") != (before < start)
    is_generic = code.at(before - 1) == ">" and code.angle_start(before) >= 0
    return is_generic or code.code.endswith(("[]", "..."), 0, before)


def end_of_scope(code: Chains, start: int) -> int:
    """Of the local that is declared at this offset."""
    opener = code.enclosing(start)
    if opener < 0:
        return start
    after = code.closer(opener)
    if code.at(opener) != "(":
        return after
    ends = [at for mark in "{;" if (at := code.code.find(mark, after, after + _LONGEST_HEADER)) >= 0]
    end = min(ends, default=after)
    return code.closer(end) if code.at(end) == "{" else end
