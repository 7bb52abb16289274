"""Whether a name is given a value."""

from __future__ import annotations

from coldstart.languages.sightings.sighting import SIGILS, WORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.sightings.chains import Chains

_OPERATORS = "+ - * / % & | ^ << >> >>> ** // && || ?? &^ ."
_CHANGING = ("++", "--", *(operator + "=" for operator in _OPERATORS.split()))
_IN_CHAIN = WORD + SIGILS + "."
_BINDING: dict[str, str | tuple[str, ...]] = {
    "python": " as ",
    "php": " as ",
    "javascript": "for (",
    "csharp": ("(out ", " out "),
}
_WITH_SEVERAL_TARGETS = ("python", "go", "ruby")


def is_written(code: Chains, start: int, end: int) -> bool:
    after = code.skip(end, " \t")
    following = code.at(after)
    if following == "=":
        return code.at(after + 1) not in "=>~"
    if code.code.startswith(_CHANGING, after):
        return True
    if following in "([" or code.code.startswith(code.language.separators, after):
        return False
    before = code.line_before(start)
    if (lead := before.replace("->", ".").rstrip(_IN_CHAIN)).endswith(
        ("++", "--", "del ", "delete ", "unset(")
    ):
        return True
    family = code.language.family
    if _is_bound(family, lead, code.word_after(after)):
        return True
    if following in ",])}" and _is_in_target(code, start):
        return True
    if following not in ",:" or family not in _WITH_SEVERAL_TARGETS:
        return False
    # One of several targets, or one with an annotation.
    others, equals, _ = code.code[after : after + 300].partition("\n")[0].partition(" = ")
    is_plain = not any(mark in before + others for mark in "(={;")
    return bool(equals) and is_plain and (following == "," or " " not in before)


def _is_bound(family: str, lead: str, following: str) -> bool:
    """By a loop, a ``with`` or an ``out`` argument. `lead` is what stands before its chain."""
    if lead.endswith(_BINDING.get(family, ())):
        return family != "javascript" or following in ("of", "in")
    if family != "python":
        return False
    _, loop, targets = f" {lead}".replace("(", " ").rpartition(" for ")
    return bool(loop) and " in " not in targets and following in ("in", "")


def _is_in_target(code: Chains, start: int) -> bool:
    """Whether it is an item of a bracket that is assigned to: ``[a.size, b] = pair``."""
    if not any(mark + " = " in code.code[start : start + 300].partition("\n")[0] for mark in ")]}"):
        return False
    opener = code.enclosing(start)
    lead = code.line_before(opener).rstrip().removesuffix("list" if code.language.family == "php" else "")
    if opener < 0 or lead.rstrip()[-1:] not in ";{}(":
        return False  # an index, arguments or a declaration
    return code.code.startswith(" = ", code.closer(opener) + 1)
