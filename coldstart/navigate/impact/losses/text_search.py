"""Looking for what no linker follows: a key, a string, a path."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from coldstart.index.store import roles
from coldstart.languages.formats.key_paths import keys_of
from coldstart.languages.registry import CODE, category_of
from coldstart.navigate.graph.holders import lines_holding, numbers_of, offsets_of
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.impact.file_change import FileChange
from coldstart.navigate.impact.losses.loss import (
    IN_CODE,
    IN_PROSE,
    TALK,
    Left,
    is_history,
    setting_of,
    string_around,
)
from coldstart.navigate.uses.occurrence import LOCAL, MENTION, RESOLVED
from coldstart.navigate.uses.sorter import Sorter
from coldstart.system.memo import Memo

FEW_FILES = 6  # a text in more files than this is common property, unless something says otherwise
_MOST_ON_A_LINE = 20
# Those that are indexed as plain text.
_TEMPLATES = (
    ".ejs",
    ".hbs",
    ".handlebars",
    ".mustache",
    ".njk",
    ".liquid",
    ".pug",
    ".tmpl",
    ".gohtml",
    ".heex",
)
_COMMENTS = ("//", "# ", "* ", "/*", "<!--")
_HYPHENATED = re.compile(r"\w-\w")


class Hit:
    """One occurrence of a text."""

    def __init__(
        self, relations: Relations, path: str, number: int, column: int, text: str, is_code: bool
    ) -> None:
        self.path, self.number = path, number
        self.line = line = relations.line(path, number)
        self.before = line[max(column - 200, 0) : column]
        self.after = line[column + len(text) : column + len(text) + 200]
        self.setting = IN_CODE if is_code else setting_of(relations, path, number, column)
        self.is_generated = relations.role(path) == roles.BORROWED  # so nobody mends it by hand
        self._is_in_prose = (
            relations.role(path) == roles.PROSE or is_history(path) or line.lstrip().startswith(_COMMENTS)
        )
        self.string = string_around(line, column)  # what stands between the quotes around it

    @property
    def is_talk(self) -> bool:
        """In prose or a comment. A string with spaces may still be a command or a template."""
        return self.setting == IN_PROSE and (self._is_in_prose or self.string is None)

    @property
    def is_in_a_longer_name(self) -> bool:
        return bool(_HYPHENATED.match(self.before[-2:] + "x") or _HYPHENATED.match("x" + self.after))


class TextSearch:
    def __init__(self, relations: Relations, sorter: Sorter, files: list[FileChange]) -> None:
        self._sorter = sorter
        self.relations = relations
        self._files = {file.path: file for file in files}
        self.holders: Memo[str, dict[str, list[int]]] = Memo(lambda text: lines_holding(relations, text))
        self._keys: Memo[str, set[tuple[int, str]]] = Memo(
            lambda path: {(key.line, key.names[-1]) for key in keys_of(path, relations.texts[path])}
        )

    @cached_property
    def templates(self) -> dict[str, list[str]]:
        """By each end of their paths, with and without the extensions."""
        catalog = self.relations.snapshot.catalog
        found: dict[str, list[str]] = {}
        files = (it for it in zip(catalog.paths, catalog.roles) if it[1] != roles.UNINDEXED)
        for path in sorted(path for path, role in files if role == roles.MARKUP or path.endswith(_TEMPLATES)):
            *folders, name = path.split("/")
            for depth in range(len(folders) + 1):
                for end in {name, name.partition(".")[0]}:
                    found.setdefault("/".join([*folders[depth:], end]), []).append(path)
        return found

    def hits(self, text: str, with_defined: bool = False) -> Iterator[Hit]:
        """Where it is a name that code defines, only if that is asked for."""
        relations = self.relations
        for path, numbers in self.holders[text].items():
            is_name = text.isidentifier() and category_of(relations.language(path)) == CODE
            found = self._sorter.sort(path, relations.texts[path], text) if is_name else []
            standings = {(it.line, it.column): it.standing for it in found if it.role != MENTION}
            for number in numbers:
                for column in islice(offsets_of(relations.line(path, number), text), _MOST_ON_A_LINE):
                    standing = standings.get((number, column))
                    if with_defined or standing not in (LOCAL, RESOLVED):
                        yield Hit(relations, path, number, column, text, standing is not None)

    def is_key(self, hit: Hit, text: str) -> bool:
        return (hit.number, text) in self._keys[hit.path]

    def is_defined(self, word: str) -> bool:
        """By a symbol in code."""
        relations = self.relations
        homes = (path for path in relations.defining(word) if category_of(relations.language(path)) == CODE)
        return any(relations.short_named(path, word) for path in homes)

    def was_moved(self, text: str, origin: FileChange) -> bool:
        """Whether another file of the change, and no test, has gained it."""
        changed = (self._files[path] for path in self.holders[text] if path in self._files)
        others = (file for file in changed if file.path not in (origin.path, origin.renamed_to))
        return any(not numbers_of(file.old_text, text) and not roles.is_test(file.path) for file in others)

    def is_brand_new(self, text: str) -> bool:
        files = self._files
        return all(
            path in files and not numbers_of(files[path].old_text, text) for path in self.holders[text]
        )


def left_of(verdicts: list[tuple[Hit, int | None]], least: int = 0) -> list[Left]:
    """One for each line that has a level, which is no surer than ``least``."""
    levels: dict[tuple[str, int], int] = {}
    for hit, level in verdicts:
        if level is not None:
            level = TALK if hit.is_generated else level
            levels[hit.path, hit.number] = min(level, levels.get((hit.path, hit.number), level))
    return [Left(*site, max(level, least), MENTION) for site, level in sorted(levels.items())]
