"""The failures that a user is meant to read."""


class Refusal(Exception):
    """A request that cannot be served. The message gives the cause and the way forward."""

    def __init__(self, message: str, code: int = 1) -> None:
        super().__init__(message)
        self.code = code  # the exit status


class Damaged(Exception):
    """A cache file is missing, cut short or garbled. Whoever owns the cache rebuilds it."""


def explain(error: Exception) -> str:
    """One line about any failure, in place of a traceback."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return (
            f"{place}{error.strerror or error}. Check the permissions and free space there, then try again."
        )
    if isinstance(error, MemoryError):
        return "out of memory. Narrow the index with --include or --exclude."
    return f"internal error, {type(error).__name__}: {error}. Set COLDSTART_DEBUG=1 to see where it arose."
