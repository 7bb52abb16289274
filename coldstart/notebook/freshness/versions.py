"""One version of an anchored file: its hashes, and the text of each symbol in it."""

from __future__ import annotations

import sys
from zlib import crc32

from coldstart import __version__
from coldstart.notebook.store import cache, layout, limits
from coldstart.repo import fingerprint
from coldstart.repo.read import MAX_FILE_BYTES, Unreadable, read_bytes
from coldstart.repo.root import relative_path
from coldstart.system import state
from coldstart.text.decode import decode
from coldstart.text.secrets.files import withhold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hashlib import sha256

    from coldstart.notebook.store.note import Stamp

    Definition = tuple[str, int, int]  # dotted name, first line, last line
else:
    try:  # hashlib loads OpenSSL, which takes longer than hashing the few files that a query shows
        sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
    except ImportError:
        from hashlib import sha256

_OFF_LIMITS = frozenset({".git", ".coldstart"})
_WORTH_REMEMBERING = 100_000  # bytes; a smaller file is hashed about as fast as its hash is looked up


def content_hash(content: bytes) -> str:
    return "sha256:" + sha256(content).hexdigest()[:12]


def resolve(root: str, path: str) -> str | None:
    """Where an anchor's path really leads. None if that is outside the repository's own files."""
    real = relative_path(root, path) if layout.can_name_a_file(path) else None
    return real if real and _OFF_LIMITS.isdisjoint(real.lower().split("/")) else None


def read_evidence(root: str, path: str) -> Evidence:
    """The file as it is now. Raises Unreadable."""
    real = resolve(root, path)
    if real is None:
        raise Unreadable("outside the repository's files")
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


def dotted(symbol: str) -> str:
    """``Tile::save``, ``Tile#save``, ``(*Tile).save`` and ``Tile.save()`` as ``Tile.save``."""
    for separator in ("::", "->", "#", "\\", ".prototype."):
        symbol = symbol.replace(separator, ".")
    if symbol.startswith("("):  # a receiver, as Go writes it
        symbol = symbol.lstrip("(*").replace(").", ".", 1)
    return symbol.strip().removesuffix("()").strip(".")


def same_symbol(one: str, other: str) -> bool:
    """Whether the names are equal, or one is the other with more of its enclosing names."""
    one, other = "." + dotted(one), "." + dotted(other)
    return one.endswith(other) or other.endswith(one)


def line_mark(line: str) -> str:
    return f"{crc32(line.encode(errors='replace')) & 0xFFFF:04x}"


def span_of(lines: list[str]) -> str:
    """``count:first line's mark:hash``: enough to find these lines again without any extractor."""
    digest = sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:10]
    return f"{len(lines)}:{line_mark(lines[0] if lines else '')}:{digest}"


class Evidence:
    """``lines`` have secrets withheld; only hashes are made from the bytes."""

    def __init__(self, root: str, path: str, content: bytes, known_hash: str = "") -> None:
        self.path = path
        self.hash = known_hash or content_hash(content)
        self._root = root
        self._content = content
        self._lines: list[str] | None = None
        self._has_secrets = False
        self._outline: tuple[list[Definition], bool] | None = None
        self._other_hashes: tuple[str, str] | None = None

    def matches(self, stamp: Stamp) -> bool:
        """Whether this is what was stamped, line endings aside."""
        if stamp["hash"] == self.hash:
            return True
        return stamp["hash"] in self.other_hashes or stamp.get("lf") == self.other_hashes[0]

    @property
    def other_hashes(self) -> tuple[str, str]:
        """The hashes that the file would have with LF and with CRLF."""
        if self._other_hashes is None:
            self._other_hashes = self._hash_line_endings()
        return self._other_hashes

    def _hash_line_endings(self) -> tuple[str, str]:
        encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(self._content[:2], "ascii")
        if encoding == "ascii" and b"\0" in self._content:
            return self.hash, self.hash  # binary: it has no lines
        lf, crlf = "\n".encode(encoding), "\r\n".encode(encoding)
        plain = self._content.replace(crlf, lf)
        return content_hash(plain), content_hash(plain.replace(lf, crlf))

    @property
    def lines(self) -> list[str]:
        if self._lines is None:
            text = decode(self._content) or ""
            shown = withhold(self.path, text)
            self._lines, self._has_secrets = shown.split("\n"), shown != text
        return self._lines

    @property
    def has_secrets(self) -> bool:
        return bool(self.lines) and self._has_secrets

    @property
    def definitions(self) -> list[Definition]:
        return self._parsed()[0]

    @property
    def is_parsed(self) -> bool:
        """Whether ``definitions`` is complete, and their lines are all that there is to them."""
        return self._parsed()[1] and not self.has_secrets

    def definitions_of(self, symbol: str) -> list[Definition]:
        """All overloads. Without an exact match, those that the name fits as a shorter or longer form."""
        name = dotted(symbol)
        last = name.rpartition(".")[2]
        near = [found for found in self.definitions if last in found[0]]
        return [d for d in near if dotted(d[0]) == name] or [d for d in near if same_symbol(d[0], name)]

    def spans_of(self, symbol: str) -> str:
        """What stands for a symbol's text in a stamp; "" if it is not defined here."""
        return " ".join(span_of(self.lines[start - 1 : end]) for _, start, end in self.definitions_of(symbol))

    def mentions(self, symbol: str) -> bool:
        """Whether the name, or else each part of it, is in the text as a whole word."""
        text = "\n".join(self.lines)
        return _has_word(text, symbol) or all(_has_word(text, part) for part in dotted(symbol).split("."))

    def contains(self, symbol: str) -> bool:
        return bool(self.definitions_of(symbol)) or self.mentions(symbol)

    def main_symbols(self, most: int) -> list[str]:
        """Names of definitions: outer ones before their members, then in the file's order."""
        names = dict.fromkeys(name for name, _, _ in self.definitions if " " not in name)
        return sorted(names, key=lambda name: name.count("."))[:most]

    def stamp(self, symbols: list[str], head: str) -> Stamp:
        """What an anchor records of this version."""
        stamp: Stamp = {"hash": self.hash, **({"head": head} if head else {})}
        if b"\r" in self._content:
            stamp["lf"] = self.other_hashes[0]
        spans = {symbol: self.spans_of(symbol) for symbol in symbols if not self.has_secrets}
        if any(spans.values()):
            stamp.update(spans={symbol: span for symbol, span in spans.items() if span}, by=__version__)
        return stamp

    def _parsed(self) -> tuple[list[Definition], bool]:
        if self._outline is None:
            name = f"outline.{state.key_for(self.path)}.json"
            saved = cache.recall(self._root, name)
            if saved.get("hash") != self.hash:
                saved = {"hash": self.hash, "outline": self._extract()}
                cache.remember(self._root, name, saved)
            self._outline = saved["outline"][0], saved["outline"][1]
        return self._outline

    def _extract(self) -> tuple[list[Definition], bool]:
        from coldstart.languages import registry

        text = "\n".join(self.lines)
        if len(self._content) > MAX_FILE_BYTES or not registry.is_parsed(
            registry.language_of(self.path, text)
        ):
            return [], False
        facts = registry.extract(self.path, text)
        return [(symbol.name, symbol.start, symbol.end) for symbol in facts.symbols], not facts.problem


def _has_word(text: str, word: str) -> bool:
    at = text.find(word) if word else -1
    while at >= 0:
        neighbours = text[max(at - 1, 0) : at] + text[at + len(word) : at + len(word) + 1]
        if not any(char.isascii() and (char.isalnum() or char == "_") for char in neighbours):
            return True
        at = text.find(word, at + 1)
    return False
