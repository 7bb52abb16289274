"""What ``gs --match`` takes: text, ``a|b``, or ``/regex/``."""

from __future__ import annotations

from coldstart.system.errors import Refusal
from coldstart.text.terms import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MATCH_SECONDS = 3  # for the whole page; a sane pattern needs milliseconds
_LONGEST_PATTERN = 2000


def matcher(pattern: str) -> Callable[[str], bool]:
    """A test of one line or name. Case never matters."""
    if len(pattern) > _LONGEST_PATTERN:
        raise Refusal(f"--match is over {_LONGEST_PATTERN:,} characters. Shorten it.")
    body = pattern.removesuffix("i") if pattern.endswith("/i") else pattern
    if len(body) > 2 and body[0] == body[-1] == "/":
        return _regex(body[1:-1])
    choices = [fold(choice.strip()) for choice in pattern.split("|") if choice.strip()] or [pattern]
    if ".*" in pattern or "\\" in pattern or pattern.startswith("^"):  # a regex, as like as not
        try:
            as_regex = _regex(pattern)
            return lambda text: any(map(fold(text).__contains__, choices)) or as_regex(text)
        except Refusal:
            pass
    return lambda text: any(map(fold(text).__contains__, choices))


def _regex(source: str) -> Callable[[str], bool]:
    import re
    import warnings

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            search = re.compile(source, re.I).search
    except (re.error, OverflowError, RecursionError) as error:
        raise Refusal(
            f"--match /{source}/ is not a regular expression: {error}. Plain text needs no slashes."
        ) from None
    return lambda text: search(text) is not None
