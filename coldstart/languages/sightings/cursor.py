"""Masked code, with the steps over words and brackets that reading around a name takes."""

from __future__ import annotations

from coldstart.languages.sightings.sighting import WORD

_ONE_KIND = bytes.maketrans(b"[{]}", b"(())")
_IN_TYPE_ARGUMENTS = frozenset(" \n\t,.?:[]&*'_|")
_LONGEST_TYPE_ARGUMENTS = 300
_USUAL_WORD, _LONGEST_WORD = 40, 300


class Cursor:
    """``letters`` are the characters of names besides letters, digits and the underscore."""

    def __init__(self, code: str, letters: str) -> None:
        self.code = code
        self._letters = "_" + letters
        self._ascii_letters = WORD + letters
        self._length = len(code)
        self._brackets = b""
        self._around: dict[int, int] = {}  # what `enclosing` gave, so that a long list is crossed once
        self._closers: dict[int, int] = {}

    def at(self, position: int) -> str:
        """A NUL beyond either end, which unlike the empty string is in no other string."""
        return self.code[position] if 0 <= position < self._length else "\0"

    def is_letter(self, position: int) -> bool:
        character = self.code[position] if 0 <= position < self._length else "\0"
        return character.isalnum() or character in self._letters

    def trim(self, end: int) -> int:
        """The end of the last code before this offset."""
        code = self.code
        while end > 0 and code[end - 1 : end].isspace():
            start = max(0, end - 64)
            end = start + len(code[start:end].rstrip())
        return end

    def skip(self, position: int, spaces: str = " \t\n") -> int:
        code = self.code
        while position < len(code) and code[position] in spaces:
            piece = code[position : position + 64]
            position += len(piece) - len(piece.lstrip(spaces))
        return position

    def word_start(self, end: int) -> int:
        piece = self.code[max(0, end - _USUAL_WORD) : max(0, end)]
        start = end - len(piece) + len(piece.rstrip(self._ascii_letters))
        while end - start < _LONGEST_WORD and self.is_letter(start - 1):
            start -= 1
        return start

    def word_end(self, start: int) -> int:
        piece = self.code[start : start + _USUAL_WORD]
        end = start + len(piece) - len(piece.lstrip(self._ascii_letters))
        while end - start < _LONGEST_WORD and self.is_letter(end):
            end += 1
        return end

    def word_before(self, position: int) -> str:
        end = self.trim(position)
        return self.code[self.word_start(end) : end]

    def word_after(self, position: int) -> str:
        start = self.skip(position)
        return self.code[start : self.word_end(start)]

    def line_before(self, position: int) -> str:
        """What stands before this offset on its line, or the end of that."""
        return self.code[max(0, position - _LONGEST_WORD) : position].rpartition("\n")[2].lstrip()

    def enclosing(self, position: int) -> int:
        """The innermost bracket that is open at this offset, or -1. At a closing one, that is its partner."""
        brackets, around = self._all_brackets(), self._around
        passed: list[list[int]] = [[]]  # at each depth, the offsets that wait for the same answer
        opener = position
        while True:
            passed[-1].append(position)
            found = around.get(position)
            if found is None:
                if opener >= position:
                    opener = brackets.rfind(b"(", 0, position)
                closer = brackets.rfind(b")", opener + 1, position) if opener >= 0 else -1
                if closer >= 0:
                    passed.append([])
                    position = closer
                    continue
                found = opener
            around.update(dict.fromkeys(passed.pop(), found))
            if not passed or found < 0:
                return found
            position = found

    def closer(self, opener: int) -> int:
        """The partner of an opening bracket, or the length of the code."""
        if opener not in self._closers:
            brackets, depth, position = self._all_brackets(), 1, opener
            while depth and (found := brackets.find(b")", position + 1)) >= 0:
                depth += brackets.count(b"(", position + 1, found) - 1
                position = found
            self._closers[opener] = len(brackets) if depth else position
        return self._closers[opener]

    def angle_start(self, end: int) -> int:
        """The ``<`` of the type arguments that end here, or -1."""
        code, depth = self.code, 0
        if code[end - 2 : end] in ("->", "=>", " >"):
            return -1
        for position in range(end - 1, max(0, end - _LONGEST_TYPE_ARGUMENTS), -1):
            character = code[position]
            depth += (character == ">") - (character == "<")
            if not depth:
                return position if code[position - 1] != " " else -1
            if not (character.isalnum() or character in _IN_TYPE_ARGUMENTS or character in "<>"):
                break
        return -1

    def angle_end(self, start: int) -> int:
        """The offset after the type arguments that start here, or ``start`` itself."""
        code, depth = self.code, 0
        if self.at(start) == "<":
            for position in range(start, min(len(code), start + _LONGEST_TYPE_ARGUMENTS)):
                character = code[position]
                depth += (character == "<") - (character == ">")
                if not depth:
                    return position + 1
                if not (character.isalnum() or character in _IN_TYPE_ARGUMENTS or character in "<>"):
                    break
        return start

    def _all_brackets(self) -> bytes:
        if not self._brackets:
            self._brackets = self.code.encode("ascii", "replace").translate(_ONE_KIND)
        return self._brackets
