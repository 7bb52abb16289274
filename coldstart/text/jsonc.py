"""JSON as people write it in settings files: with comments and trailing commas."""

from __future__ import annotations

import json
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Strings are matched so that what looks like a comment or a comma inside one is left alone.
# Every opening mark matches even when it is never closed, which keeps the passes linear.
_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'
_STRING_OR_COMMENT = _STRING + r"|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_STRING_OR_TRAILING_COMMA = _STRING + r"|[\[{]\s*,|,(?=\s*[\]}])"


def parse(text: str) -> Any:
    """The value of the text. Raises ValueError, naming the line, when it has none."""
    text = text.removeprefix("\ufeff")
    try:
        try:
            return json.loads(text)
        except json.JSONDecodeError:
            return json.loads(to_plain_json(text))
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: {error.msg.removesuffix(' at')}") from None
    except RecursionError:
        raise ValueError("line 1: the value is nested too deeply") from None


def to_plain_json(text: str) -> str:
    """The text with spaces for its comments and trailing commas. Offsets and lines stay the same."""
    text = re.sub(_STRING_OR_COMMENT, _blank_comment, text)
    return re.sub(_STRING_OR_TRAILING_COMMA, lambda match: " " if match[0] == "," else match[0], text)


def _blank_comment(match: re.Match[str]) -> str:
    found = match[0]
    if found[0] == '"':
        return found
    if found[1] == "*" and not found[2:].endswith("*/"):
        raise json.JSONDecodeError("Unterminated comment", match.string, match.start())
    return "\n".join(" " * len(line) for line in found.split("\n"))
