"""JSON without importing ``json``, which pulls in ``re``.

These are CPython's own C scanner and encoder. Where they are missing, as on PyPy, or the input is
faulty, ``json`` takes over, so results and errors are always the same as its.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _reject_constant(name: str) -> float:
    raise ValueError(f"{name} is not JSON")


def _reject_object(value: object) -> object:
    raise TypeError(f"{type(value).__name__} is not JSON")


class _Settings:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = float
    parse_int = int
    parse_constant = staticmethod(_reject_constant)


try:
    _native = __import__("_json")  # 0.4 ms to import, where `json` takes 8 ms of a 40 ms query
    _scan = _native.make_scanner(_Settings)
    _encode = _native.make_encoder(
        None, _reject_object, _native.encode_basestring_ascii, None, ":", ",", False, False, False
    )
except (ImportError, AttributeError, TypeError):
    _scan = _encode = None


def loads(source: str | bytes) -> Any:
    """Parse strict JSON. Anything else, nesting too deep included, is a ValueError."""
    text = (source if isinstance(source, str) else source.decode()).strip()
    try:
        value, end = _scan(text, 0)
        if end == len(text):
            return value
    except Exception:
        pass  # the scanner can word its errors only once json is imported
    import json

    try:
        return json.loads(source, parse_constant=_reject_constant)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def dumps(value: object) -> str:
    """Compact JSON on one line, in ASCII."""
    if _encode is None:
        import json

        return json.dumps(value, separators=(",", ":"), allow_nan=False)
    return "".join(_encode(value, 0))


def quote(text: str) -> str:
    """``dumps`` for a string, at less cost."""
    quoted: str = dumps(text) if _encode is None else _native.encode_basestring_ascii(text)
    return quoted
