"""Ignore rules, as gitignore(5) defines them."""

from __future__ import annotations

from coldstart.text.globs import Glob, literal_part


class Rule:
    __slots__ = ("negated", "folders_only", "anchored", "literal", "glob")

    def __init__(self, line: str, ignore_case: bool) -> None:
        self.negated = line.startswith("!")
        pattern = line[self.negated :]
        self.folders_only = pattern.endswith("/")
        pattern = pattern.removesuffix("/")
        self.anchored = "/" in pattern
        self.literal = literal_part(pattern.lower() if ignore_case else pattern)
        self.glob = Glob(pattern.removeprefix("/"), ignore_case)


class IgnoreRules:
    """The rules of one file, over those of the files further out. The innermost, last match wins."""

    def __init__(
        self, text: str, folder: str = "", outer: IgnoreRules | None = None, ignore_case: bool = False
    ) -> None:
        """``folder`` is where the file applies: "" or a path that ends in ``/``."""
        self._folder = folder
        self._outer = outer
        self.ignore_case: bool = ignore_case or (outer is not None and outer.ignore_case)
        lines = (_without_trailing_spaces(line) for line in text.split("\n") if not line.startswith("#"))
        self._rules = [Rule(line, self.ignore_case) for line in lines if line][::-1]

    def within(self, text: str) -> IgnoreRules:
        """Only the rules whose fixed part is in the text. Given a folder's listing, that is few of them."""
        narrowed = IgnoreRules("", self._folder, self._outer and self._outer.within(text), self.ignore_case)
        folded = text.lower() if self.ignore_case else text
        narrowed._rules = [rule for rule in self._rules if rule.literal in folded]
        return narrowed._outer if narrowed._outer and not narrowed._rules else narrowed

    def ignores(self, path: str, is_folder: bool = False) -> bool:
        """Whether a rule ignores this very entry. A walk never asks below an ignored folder."""
        if self._rules:
            inside = path[len(self._folder) :].lower() if self.ignore_case else path[len(self._folder) :]
            name = inside.rpartition("/")[2]
            for rule in self._rules:
                subject = inside if rule.anchored else name
                if (
                    rule.literal in subject
                    and (is_folder or not rule.folders_only)
                    and rule.glob.matches(subject)
                ):
                    return not rule.negated
        return self._outer is not None and self._outer.ignores(path, is_folder)

    def ignores_file(self, path: str) -> bool:
        """Whether the file, or a folder on the way to it, is ignored."""
        folders = [path[:at] for at, char in enumerate(path) if char == "/"]
        return any(self.ignores(folder, True) for folder in folders) or self.ignores(path)


def _without_trailing_spaces(line: str) -> str:
    stripped = line.rstrip(" ")
    return stripped + " " if stripped.endswith("\\") and stripped != line else stripped
