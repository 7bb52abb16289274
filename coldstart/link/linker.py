"""Links one file at a time, and says which files to link again after a change."""

from __future__ import annotations

from coldstart.link.file_linker import FileLinker
from coldstart.link.filing import entries
from coldstart.link.questions import file_key, filing_key, presence_key, space_key
from coldstart.link.registry import conventions_for, resolver_class
from coldstart.link.surface import Surface, changed_topics
from coldstart.link.world import TooDeep, World

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.records import Links, Source
    from coldstart.link.resolvers.base import Resolver


class Linker:
    """Serves one unchanging snapshot. A file's links do not depend on which were linked before it."""

    def __init__(
        self,
        source: Source,
        text_of: Callable[[str], str] = lambda path: "",
        symlinks: dict[str, str] | None = None,
    ) -> None:
        """``text_of`` is asked only for the file that is being linked, to tell overloads apart."""
        self._text_of = text_of
        self._source = source
        self._world = World(source, symlinks)
        self._resolvers: dict[type[Resolver], Resolver] = {}

    def link(self, path: str) -> Links:
        facts, language = self._source.facts(path), self._source.language(path)
        self._world.begin(path, facts)
        links = FileLinker(path, language, facts, self._resolver(language), self._text_of).link()
        for convention in conventions_for(language):
            # A framework's reason says more than "same package", but mostly less than a written import.
            weaker = {None, self._resolver(language).ambient_reason}
            if getattr(convention, "LABELS_IMPORTS", False):
                weaker.add("")
            try:
                for target, reason in convention.edges(path, facts, self._resolver(convention.LANGUAGE)):
                    if links.imports.get(target) in weaker:
                        links.imports[target] = reason
            except TooDeep:
                continue
        links.imports.pop(path, None)
        links.asked = self._world.asked
        return links

    def _resolver(self, language: str) -> Resolver:
        kind = resolver_class(language)
        if kind not in self._resolvers:
            self._resolvers[kind] = kind(self._world)
        return self._resolvers[kind]


def invalidated(
    path: str, language: str, old: Facts | None, new: Facts | None, is_kept: Callable[[str], bool]
) -> list[tuple[str, ...]]:
    """Another file must be linked again if it asked all the keys of any one of these tuples.

    None is a file that is absent. One whose language changed has gone and come: ask for both.
    ``is_kept`` tells whether a filing key has a file that did not change.
    """
    before = entries(path, language, old) if old else set()
    after = entries(path, language, new) if new else set()
    questions: set[tuple[str, ...]] = {(space_key(space), name) for space, name in before ^ after}
    questions.update(
        (presence_key(space), name) for space, name in before ^ after if not is_kept(filing_key(space, name))
    )
    if old and new:
        topics = changed_topics(Surface(old, {}), Surface(new, {}))
        questions.update((file_key(path), topic) for topic in topics)
    elif old or new:
        questions.add((file_key(path),))
    return sorted(questions)
