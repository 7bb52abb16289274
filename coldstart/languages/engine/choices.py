"""The ref of a value that is one of several, as that of ``a if fast else b`` is.

It is a single head, ``{a,b}``, in which a slash stands for each dot. Its last option may be ``?``.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

IMPLICIT = "{&,"
_LONGEST = 150
_LITERALS = ("null", "undefined", "nil", "nullptr", "NULL", "None", "true", "false")


def any_of(refs: Iterable[str]) -> str:
    """Literals give way to the rest, since nothing of ours is called on them."""
    each = dict.fromkeys(option for ref in refs for option in refs_in(ref))
    named = [ref for ref in each if ref[0] != "!" and ref not in _LITERALS]
    if not named:
        return "!" if any(ref[0] == "!" for ref in each) else "?"
    if len(named) == 1:
        return named[0]
    named = [ref for ref in named if ref[0] != "?"] + ["?"] * any(ref[0] == "?" for ref in named)
    written = ",".join(named).replace(".", "/")
    return "?" if written == "?" or len(written) > _LONGEST else "{" + written + "}"


def on_receivers(refs: Iterable[str]) -> str:
    """The head for a bare name that is a member of the first of these to have it, or else is looked up."""
    plain = ("?" if "{" in ref or len(ref) > _LONGEST else ref for ref in refs)
    return IMPLICIT + ",".join(plain).replace(".", "/") + "}"


def is_on_receivers(ref: str, name: str) -> bool:
    """Whether the ref is that of this very name in such a block, and not what a local of that name holds."""
    return ref.startswith(IMPLICIT) and ref.partition("}.")[2] == name


def refs_in(ref: str) -> list[str]:
    """Each ref that it may be, with the steps that follow the choice."""
    if ref[0] != "{":
        return [ref]
    inside, _, steps = ref[1:].partition("}")
    return [option.replace("/", ".") + steps for option in inside.split(",") if option]
