"""Whether a name is given a value."""

from __future__ import annotations

from coldstart.languages.sightings.sighting import SIGILS, WORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.sightings.chains import Chains

_OPERATORS = "+ - * / % & | ^ << >> >>> ** // && || ?? &^ ."
_CHANGING = ("++", "--", *(operator + "=" for operator in _OPERATORS.split()))
_IN_CHAIN = WORD + SIGILS + "."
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
    if before.replace("->", ".").rstrip(_IN_CHAIN).endswith(("++", "--", "del ", "delete ", "unset(")):
        return True
    if following not in ",:" or code.language.family not in _WITH_SEVERAL_TARGETS:
        return False
    # One of several targets, or one with an annotation.
    others, equals, _ = code.code[after : after + 300].partition("\n")[0].partition(" = ")
    is_plain = not any(mark in before + others for mark in "(={;")
    return bool(equals) and is_plain and (following == "," or " " not in before)
