"""Whether an entry's value is a secret, going by its key and by what the value looks like."""

from __future__ import annotations

import re

from coldstart.system.memo import Memo
from coldstart.text.terms import parts

_WORDS = r"passw(?:or)?d|passphrase|passcode|pwd|secret|token|apikey|credential|authorization"
_KEY_KINDS = (
    "api|access|private|secret|signing|encryption|encrypt|license|licence|master|auth|client|app|account|shared|"
    "preshared|session|subscription|service|admin|ssh|jwt|hmac|crypto|deploy|write|consumer|storage"
)
# Matched against a key's words with a space before each.
_NAMES_A_SECRET = re.compile(
    rf"(?:{_WORDS}| (?:key|store|db|smtp|bind|require)?pass| pw| (?:master)?auth| salt|webhook url"
    rf"| (?:{_KEY_KINDS}) ?key)"
    r"s?\d*(?: (?:base|data|hash|value|string|b64|base64|\d+))?$"
)
_TOUCHES_A_SECRET = re.compile(rf"{_WORDS}| (?:pass|key|auth|salt)\b")
_SAYS_WHAT_IT_IS = re.compile(rf"(?i)\b(?:{_WORDS}|key)s?\b")
# A value that says where a secret comes from, or that is a switch, a size or a version.
_STAND_IN = re.compile(
    r"""\$\{[\w.]+\}|\$\{\{.*\}\}|\{\{.*\}\}|<%.*%>|\#\{.*\}|\$\(.*\)|\$[A-Z_][A-Z\d_]*|%[\w():.]+%|@[\w.]+@|<[\w -]+>
    |![A-Za-z]+[ ].*|(?:var|local|data|module|each|self|env|process\.env)\.[\w.\[\]"-]+|\**
    |(?i:true|false|yes|no|on|off|null|none|nil|read|write|inherit|required|optional|string|bearer|basic)
    |\d{1,3}|[~^<>=v ]*\d+\.[\d.x*]+(?:-[\w.]+)?(?:[ |]+[~^<>=]*\d[\w.*-]*)*|(?:workspace|catalog|npm):\S*""",
    re.VERBOSE,
)
_PLAIN_WORDS = re.compile(r"[^\W\d_]+(?:[ ,.:?!'’()-]+(?:[^\W\d_]+|\d{1,3}\b))*[.?!:…)]*")
_GENERATED = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=!#$%&*^@~.-]{8,}")
_NAMES_A_PASSWORD = re.compile(r"(?:passw(?:or)?d|passphrase| pass|secret| secret key)$")
_NO_LITERAL = ("$", "/", "~", "./", "../", "{", "http://", "https://")
_HOLE_OR_PATH = re.compile(r"[$%{/]")
_SHORTEST, _SURELY_NO_PATTERN = 4, 24  # characters; a generated key has such marks too
_EXAMPLE = re.compile(r"(?i)pass|secret|token|example|1234|[${}]|%[sdv(]")
_LONGEST_JUDGED = 300  # characters; a longer value is no stand-in and no label


def is_secret(key: str, value: str, in_translation: bool = False) -> bool:
    words = _WORDS_OF[key]
    if _NAMES_A_SECRET.search(words):
        return not is_stand_in(value) and not _is_label(value, in_translation)
    return _touches_a_secret(key) and words != " key" and is_generated(value)


def is_written_out(key: str, value: str) -> bool:
    """The same for a string in code, which may as well be a secret's name, its place or a pattern."""
    if (
        len(value) < _SHORTEST
        or not names_a_secret(key)
        or is_stand_in(value)
        or value.startswith(_NO_LITERAL)
    ):
        return False
    if any(map(str.isdigit, value)):
        return len(value) >= _SURELY_NO_PATTERN or not _HOLE_OR_PATH.search(value)
    is_word = value.isascii() and value.isalpha()
    return is_word and bool(_NAMES_A_PASSWORD.search(_WORDS_OF[key])) and not _touches_a_secret(value)


def looks_real(password: str) -> bool:
    """Whether it is no example, where nothing but its place says that it is a password."""
    is_mixed = any(map(str.isdigit, password)) and any(map(str.isalpha, password))
    return is_mixed and not _EXAMPLE.search(password)


def names_a_secret(key: str) -> bool:
    return bool(_NAMES_A_SECRET.search(_WORDS_OF[key]))


def is_stand_in(value: str) -> bool:
    return len(value) <= _LONGEST_JUDGED and bool(_STAND_IN.fullmatch(value))


def is_generated(value: str) -> bool:
    """Whether it looks like a machine's string, and not like a name, a path or an address."""
    if not _GENERATED.fullmatch(value):
        return False
    pieces = re.split(r"[_./-]", value)
    return any(len(piece) >= 8 and not re.fullmatch(r"[A-Za-z]*\d{0,3}[A-Za-z]*", piece) for piece in pieces)


def _touches_a_secret(name: str) -> bool:
    return bool(_TOUCHES_A_SECRET.search(_WORDS_OF[name]))


def _is_label(value: str, in_translation: bool) -> bool:
    """Whether it is a text for people, such as "Your password"."""
    if in_translation:
        return " " in value or not value.isascii() or not any(map(str.isdigit, value))
    if len(value) > _LONGEST_JUDGED or not _PLAIN_WORDS.fullmatch(value):
        return False
    is_phrase = " " in value or value.istitle()
    return is_phrase and bool(_SAYS_WHAT_IT_IS.search(value)) and (value[0].isupper() or value[-1] in ".?!")


def _spaced(key: str) -> str:
    return " " + " ".join(parts(key[-_LONGEST_JUDGED:].replace(".", "_")))


_WORDS_OF = Memo(_spaced, 10_000)
