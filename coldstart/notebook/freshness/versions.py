"""One version of a file, with its hashes and definitions, and a tree of such files."""

from __future__ import annotations

import sys
from zlib import crc32

from coldstart.languages.engine.spelling import dotted, ends_with
from coldstart.notebook.store import cache, layout, limits
from coldstart.repo import fingerprint
from coldstart.repo.read import DENIED, MAX_FILE_BYTES, Unreadable, read_bytes
from coldstart.repo.root import relative_path
from coldstart.system import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hashlib import sha256

    from coldstart.languages.engine.facts import Facts
    from coldstart.notebook.store.note import Stamp

    Definition = tuple[str, int, int]  # dotted name, first line, last line
else:
    try:  # hashlib loads OpenSSL: importing it takes 4 ms, a sixth of a warm query, against 0.3 ms
        sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
    except ImportError:
        from hashlib import sha256

_OFF_LIMITS = frozenset({".git", ".coldstart"})
_WORTH_REMEMBERING = 100_000  # bytes; a smaller file is hashed about as fast as its hash is looked up


def content_hash(content: bytes) -> str:
    return "sha256:" + sha256(content).hexdigest()[:12]


def digest_of(tokens: list[str]) -> str:
    return sha256("\0".join(tokens).encode(errors="replace")).hexdigest()[:10]


def resolve(root: str, path: str) -> str | None:
    """Where an anchor's path really leads. None if that is outside the repository's own files."""
    real = relative_path(root, path) if layout.can_name_a_file(path) else None
    return real if real and _OFF_LIMITS.isdisjoint(real.lower().split("/")) else None


def read_evidence(root: str, path: str) -> Evidence:
    """The file as it is now. Raises Unreadable."""
    real = resolve(root, path)
    if real is None:
        raise Unreadable(DENIED, "outside the repository's files")
    [mark] = fingerprint.take(root, [real])
    content = read_bytes(root, real, limits.ANCHORED_FILE_BYTES)
    if len(content) < _WORTH_REMEMBERING or mark == fingerprint.UNTRUSTED:
        return Evidence(root, real, content)
    name, seen = f"hash.{state.key_for(real)}.json", [mark, crc32(content)]
    saved = cache.recall(root, name)
    if saved.get("seen") != seen:
        saved = {"seen": seen, "hash": content_hash(content)}
        cache.remember(root, name, saved)
    return Evidence(root, real, content, saved["hash"])


def same_symbol(one: str, other: str) -> bool:
    """Whether the names are equal, or one is the other with more of its enclosing names."""
    one, other = dotted(one), dotted(other)
    return ends_with(one, other) or ends_with(other, one)


class Evidence:
    """``text`` has secrets withheld; only hashes are made from the bytes."""

    def __init__(
        self, root: str, path: str, content: bytes, known_hash: str = "", is_current: bool = True
    ) -> None:
        self.path = path
        self.hash = known_hash or content_hash(content)
        self._root = root
        self._content = content
        self._is_current = is_current  # it is the working file, and not what git stores
        self._text: str | None = None
        self._lines: list[str] = []
        self._is_whole = False
        self._masked: list[int] = []  # the lines of which a secret is withheld
        self._language = ""
        self._facts: Facts | None = None
        self._outline: tuple[list[Definition], bool] | None = None
        self._by_last_name: dict[str, list[Definition]] = {}
        self._other_hashes: tuple[str, str] | None = None

    def matches(self, stamp: Stamp) -> bool:
        """Whether this is what was stamped, line endings aside."""
        if stamp["hash"] == self.hash:
            return True
        return stamp["hash"] in self._line_ending_hashes() or stamp.get("lf") == self.lf_hash

    @property
    def lf_hash(self) -> str:
        return self._line_ending_hashes()[0] if b"\r" in self._content else self.hash

    def _line_ending_hashes(self) -> tuple[str, str]:
        """Those that the file would have with LF and with CRLF. Like git, we convert nothing that has a NUL."""
        if self._other_hashes is None:
            plain = self._content.replace(b"\r\n", b"\n")
            forms = () if b"\0" in plain else (plain, plain.replace(b"\n", b"\r\n"))
            lf, crlf = [self.hash if form == self._content else content_hash(form) for form in forms] or [
                self.hash
            ] * 2
            self._other_hashes = lf, crlf
        return self._other_hashes

    @property
    def text(self) -> str:
        if self._text is None:
            from coldstart.text.decode import decode, is_whole
            from coldstart.text.secrets.files import withhold

            text = decode(self._content)
            if text and self._is_current and not is_whole(self._content, text):
                from coldstart.repo.encodings import declared

                text = decode(self._content, declared(self._root, [self.path]).get(self.path, ""))
            self._text = withhold(self.path, text or "")
            self._lines = self._text.split("\n")
            self._is_whole = text is not None and is_whole(self._content, text)
            if text and text != self._text:
                self._masked = [
                    n for n, pair in enumerate(zip(text.split("\n"), self._lines), 1) if pair[0] != pair[1]
                ]
        return self._text

    @property
    def lines(self) -> list[str]:
        return self._lines if self.text else [""]

    @property
    def is_legible(self) -> bool:
        """Whether ``text`` shows every change to the file, and is small enough to be compared as code."""
        return self.shows(1, len(self.lines))

    def shows(self, start: int, end: int) -> bool:
        """The same for these lines."""
        is_read = len(self._content) <= MAX_FILE_BYTES and bool(self.lines) and self._is_whole
        return is_read and not any(start <= line <= end for line in self._masked)

    @property
    def language(self) -> str:
        if not self._language:
            from coldstart.languages.registry import language_of

            self._language = language_of(self.path, self.text)
        return self._language

    @property
    def facts(self) -> Facts:
        if self._facts is None:
            from coldstart.languages.registry import extract

            self._facts = extract(self.path, self.text if len(self._content) <= MAX_FILE_BYTES else "")
        return self._facts

    @property
    def definitions(self) -> list[Definition]:
        return self._parsed()[0]

    @property
    def is_parsed(self) -> bool:
        """Whether ``definitions`` is complete, and their lines are all that there is to them."""
        return self._parsed()[1]

    def definitions_of(self, symbol: str) -> list[Definition]:
        """All overloads. Without an exact match, those that the name fits as a shorter or longer form."""
        for found in () if self._by_last_name else self.definitions:
            self._by_last_name.setdefault(dotted(found[0]).rpartition(".")[2], []).append(found)
        name = dotted(symbol)
        near = self._by_last_name.get(name.rpartition(".")[2], [])
        return [d for d in near if dotted(d[0]) == name] or [d for d in near if same_symbol(d[0], name)]

    def mentions(self, symbol: str) -> bool:
        """Whether the name, or else each part of it, is in the text as a whole word."""
        parts = dotted(symbol).split(".")
        return _has_word(self.text, symbol) or all(_has_word(self.text, part) for part in parts)

    def contains(self, symbol: str) -> bool:
        return bool(self.definitions_of(symbol)) or self.mentions(symbol)

    def main_symbols(self, most: int) -> list[str]:
        """Names of definitions: outer ones before their members, then in the file's order."""
        names = dict.fromkeys(name for name, _, _ in self.definitions if " " not in name)
        return sorted(names, key=lambda name: name.count("."))[:most]

    def _parsed(self) -> tuple[list[Definition], bool]:
        if self._outline is None:
            name = f"outline.{state.key_for(self.path)}.json"
            saved = cache.recall(self._root, name) if self._is_current else {}
            if saved.get("hash") != self.hash:
                from coldstart.languages.registry import is_parsed

                definitions = [(symbol.name, symbol.start, symbol.end) for symbol in self.facts.symbols]
                is_whole = is_parsed(self.language) and self.is_legible and not self.facts.problem
                saved = {"hash": self.hash, "outline": [definitions, is_whole]}
                if self._is_current:
                    cache.remember(self._root, name, saved)
            self._outline = saved["outline"][0], saved["outline"][1]
        return self._outline


class Tree:
    """The files of the working tree or of a commit, each read once."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._versions: dict[str, Evidence | None] = {}

    @property
    def files(self) -> list[str]:
        raise NotImplementedError

    def read(self, paths: list[str]) -> list[Evidence | None]:
        raise NotImplementedError

    def several(self, paths: list[str]) -> list[Evidence | None]:
        """None for each that is not there, or cannot be read."""
        unread = [path for path in paths if path not in self._versions]
        self._versions.update(zip(unread, self.read(unread)) if unread else ())
        return [self._versions[path] for path in paths]

    def evidence(self, path: str) -> Evidence | None:
        return self._versions[path] if path in self._versions else self.several([path])[0]


def _has_word(text: str, word: str) -> bool:
    at = text.find(word) if word else -1
    while at >= 0:
        neighbours = text[max(at - 1, 0) : at] + text[at + len(word) : at + len(word) + 1]
        if not any(char.isascii() and (char.isalnum() or char == "_") for char in neighbours):
            return True
        at = text.find(word, at + 1)
    return False
