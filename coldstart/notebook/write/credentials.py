"""Spotting a credential in a note before it is written: logs get committed, and cannot be edited."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from coldstart.repo.fingerprint import entries_of
from coldstart.repo.listing import Listing
from coldstart.repo.read import MAX_FILE_BYTES, Unreadable, read_bytes
from coldstart.text.decode import decode
from coldstart.text.secrets.files import (
    OTHER,
    PROGRAM,
    SETTINGS,
    STORE_FOLDERS,
    TRANSLATION,
    kind_of,
    secret_values,
)

_TOKENS = {
    "a private key": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:\s|\\n){0,9}[A-Za-z0-9+/=:,-]{9}",
    "an AWS key": r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "a GitHub token": r"\b(?:gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30})",
    "a GitLab token": r"\bglpat-[\w-]{20}",
    "a Slack token": r"\bxox[abeprs]-\d[\w-]{10}|hooks\.slack\.com/services/T\w{6,20}/B\w{6,20}/\w{20}",
    "an API key": r"\b(?:sk-(?=[\w-]{0,60}\d)[\w-]{32}|[sr]k_live_\w{16}|AIza[\w-]{35}|(?:npm|hf)_[A-Za-z0-9]{34})",
    "a signed token": r"(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10}",
}
_SECRET_NAME = r"(?:passw(?:or)?d|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key)"
_ASSIGNED = re.compile(
    rf"""(?i){_SECRET_NAME}(?:_?key)?["']? ?(?:[:=]|\bis\b) ?(["'`]?)([^\s"'`,;]{{6,200}})"""
)
_BEARER = re.compile(r"\b(?:Bearer|Basic) ([\w.+/=-]{20,200})")
_IN_ADDRESS = re.compile(r"://[^\s:/@]{0,60}:([^\s/@]{3,200})@")
# Each option counts only after its own program: elsewhere -u and -p give a user id, a port or a flag.
_SAME_COMMAND = r"(?:[^\n\\]|\\\n?){0,300}?\s"
_PASSWORD_OPTIONS = (
    rf"""\bcurl\b{_SAME_COMMAND}(?:-[a-zA-Z]{{0,5}}[uU] ?|--(?:proxy-)?user[ =])[^\s:]{{1,60}}:""",
    rf"\b(?:mysql|mariadb)[\w-]{{0,20}}{_SAME_COMMAND}-p(?![\d.]+:\d)",
    r"\bsshpass -p ?",
    r"\s--password ",
)
_ON_COMMAND_LINE = re.compile(rf"""(?:{"|".join(_PASSWORD_OPTIONS)})["']?([^\s"'`]{{6,200}})""")
# A value that stands for a secret, or says where one comes from.
_STAND_IN = re.compile(
    r"(?i)^[$<{%\[*]|\(|\[|xxx|\.\.\.|example|changeme|redacted|your[_-]|^(?:pass(?:word)?|pwd?|secret)$"
)
_IDENTIFIER = re.compile(
    r"[A-Za-z_]+(?:[./:-]+[A-Za-z_]+)*|[A-Z0-9]+(?:_[A-Z0-9]+)+|[a-z]+\d*(?:[_./-][a-z]+\d*)+"
)
_ALGORITHM = re.compile(r"(?i)(?:sha|hs|rs|es|aes|base|md|utf|uuid|argon|pbkdf|oauth|u?int|x)[-_]?v?\d")
_TEMPLATE_ENDINGS = ("example", "sample", "template", "dist")
_SHORTEST_KNOWN_VALUE = 6
_LARGEST_STORE = 16 << 20  # bytes; Terraform's state grows large


def credential_in(text: str, known: dict[str, str]) -> str:
    """What kind of credential the text evidently holds, or ""."""
    for kind, pattern in _TOKENS.items():
        if re.search(pattern, text):
            return kind
    if any(not _STAND_IN.search(password) for password in _IN_ADDRESS.findall(text)):
        return "a password in an address"
    assigned = [value.rstrip(".)") for _, value in _ASSIGNED.findall(text)]
    if any(map(_looks_secret, assigned + _BEARER.findall(text))):
        return "a password or token"
    if any(_looks_secret(value.rstrip(".,;)")) for value in _ON_COMMAND_LINE.findall(text)):
        return "a password on a command line"
    return next((f"a secret from {path}" for value, path in known.items() if value in text), "")


def known_secrets(root: str, listing: Listing) -> dict[str, str]:
    """Value -> its file, for the secrets in the working tree, other than plain words and those of templates."""
    known = {}
    for path in sorted({*listing.files, *_with_ignored(root, listing)}):
        kind = kind_of(path)
        if kind in (OTHER, TRANSLATION) or path.endswith(_TEMPLATE_ENDINGS):
            continue
        try:
            content = read_bytes(
                root, path, MAX_FILE_BYTES if kind in (SETTINGS, PROGRAM) else _LARGEST_STORE
            )
            values = secret_values(path, decode(content) or "")
        except Unreadable:
            continue
        for value in values:
            is_plain = value.isdigit() or (value.isalpha() and value.islower()) or _STAND_IN.search(value)
            if len(value) >= _SHORTEST_KNOWN_VALUE and not is_plain:
                known[value] = path
    return known


def _with_ignored(root: str, listing: Listing) -> Iterator[str]:
    """An ignored file's secrets matter most, as no commit has them yet. Build output is not entered."""
    folders = ["" if folder == "." else folder + "/" for folder in listing.folders]
    for folder in folders:
        for name, is_folder in entries_of(os.path.join(root, folder)).items():
            if not is_folder:
                yield folder + name
            elif name in STORE_FOLDERS and folder + name not in listing.folders:
                folders.append(f"{folder}{name}/")


def _looks_secret(value: str) -> bool:
    has_both = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    is_a_name = _STAND_IN.search(value) or _IDENTIFIER.fullmatch(value) or _ALGORITHM.match(value)
    is_a_measure = re.match(r"\d+-?[a-z]+(?:-[a-z]+)*$", value)  # "32-byte", "3600s"
    return has_both and value.isascii() and not (is_a_name or is_a_measure)
