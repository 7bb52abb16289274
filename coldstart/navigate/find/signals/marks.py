"""Evidence that points at one place, as a stack frame does, and not at words."""

from __future__ import annotations

# The signals of marks, as the weights name them.
PATH, FRAME, DEEPEST_FRAME = "path named", "frame", "deepest frame"
VERBATIM, MESSAGE, PASTED_LINE = "verbatim", "message", "pasted line"
CALLED = "called"
TELLING = 0.25  # a mark of a lower value is not given as a reason on the page


class Mark:
    """It counts for the file, and for the definition that has the name or, failing that, the line."""

    __slots__ = ("signal", "value", "path", "name", "line", "cause", "is_exact")

    def __init__(
        self, signal: str, value: float, path: str, name: str = "", line: int = 0, cause: str = ""
    ) -> None:
        self.signal = signal
        self.value = value
        self.path = path
        self.name = name  # dotted, or the end of a dotted name
        self.line = line
        self.cause = cause  # for the page: the function that leads here, or the phrase
        self.is_exact = False  # its file goes first, whatever its score
