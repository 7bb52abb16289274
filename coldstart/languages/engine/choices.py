"""The ref of a value that is one of several, as that of ``a if fast else b`` is.

It is a single head, ``{a,b}``, in which a slash stands for each dot.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_LONGEST = 150
_LITERALS = ("!", "!.None", "null", "undefined")


def any_of(refs: Iterable[str]) -> str:
    """Literals give way to the rest, since nothing of ours is called on them."""
    each = dict.fromkeys(option for ref in refs for option in refs_in(ref))
    named = [ref for ref in each if ref not in _LITERALS] or ["!"]
    if len(named) == 1:
        return named[0]
    written = ",".join(named).replace(".", "/")
    is_unknown = len(written) > _LONGEST or "?" in written or "!" in written
    return "?" if is_unknown else "{" + written + "}"


def refs_in(ref: str) -> list[str]:
    """Each ref that it may be, with the steps that follow the choice."""
    if ref[0] != "{":
        return [ref]
    inside, _, steps = ref[1:].partition("}")
    return [option.replace("/", ".") + steps for option in inside.split(",") if option]
