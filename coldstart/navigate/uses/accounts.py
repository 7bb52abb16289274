"""Accounts for every line that holds a name: as a caller, a use, another thing of that name, or a mention.

The text says which lines there are, and the linker only sorts them. So a gap in an extractor makes a line a
mention, and never drops it.
"""

from __future__ import annotations

from coldstart.index.store import roles
from coldstart.languages.registry import DATA, PROSE, category_of, family_of, language_of
from coldstart.navigate.graph.callers import Callers, CallFinder
from coldstart.navigate.graph.holders import lines_holding
from coldstart.navigate.graph.twins import Twins
from coldstart.navigate.uses.occurrence import (
    CALL,
    DEFINITION,
    IMPORT,
    LIBRARY,
    LOCAL,
    MENTION,
    POSSIBLE,
    READ,
    RESOLVED,
    TYPE,
    WRITE,
)  # fmt: skip
from coldstart.navigate.uses.sorter import Sorter
from coldstart.navigate.uses.spellings import other_spellings
from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.relations import Relations, Site
    from coldstart.navigate.uses.occurrence import Occurrence
    from coldstart.navigate.wire.links import Wire

    Lines = dict[Site, list[Occurrence]]

ACCESSES = (WRITE, READ, TYPE, IMPORT)  # of a line that has several, the first counts


class Account:
    """Each line is in one list, in order. A symbol's own definition is in none."""

    __slots__ = ("callers", "uses", "mentions", "others", "rivals")

    def __init__(self, callers: Callers | None = None) -> None:
        self.callers = callers or Callers([], [], {})
        self.uses: dict[Site, tuple[str, str]] = {}  # -> (certainty, access)
        self.mentions: list[Site] = []
        self.others: list[Site] = []
        self.rivals: dict[Site, str] = {}  # those of the others that define something -> its dotted name

    def __bool__(self) -> bool:
        return bool(self.callers or self.uses or self.mentions or self.others)


def word_of(symbol: Symbol) -> str:
    """The word by which code names it: a Ruby field is also read without its ``@``."""
    return symbol.short_name.lstrip("@#") or symbol.short_name


def _runs_other_accessor(found: Occurrence, written: str, method: str) -> bool:
    """Reading ``size`` does not run ``setSize``, nor setting it ``getSize``."""
    is_property = written.removeprefix("is").lower() == method[3:].lower()
    return is_property and method.startswith("get" if found.access == WRITE else "set")


def is_data(path: str) -> bool:
    """Whether its symbols are keys or headings, which code can only name and the linker never follows."""
    language = language_of(path)
    return language != "text" and category_of(language) in (DATA, PROSE)  # "text" with symbols is a script


class Accountant:
    """Serves one query. ``admits`` narrows it to some paths."""

    def __init__(
        self,
        finder: CallFinder,
        wire: Wire,
        relations: Relations,
        admits: Callable[[str], bool] | None = None,
    ) -> None:
        self._relations = relations
        self._finder = finder
        self._wire = wire
        self._admits = admits
        self.sorter = sorter = Sorter(relations)
        self.lines: Memo[str, Lines] = Memo(
            lambda name: sorted_lines(sorter, relations, name, lines_holding(relations, name, admits, True))
        )
        self._twins: Memo[tuple[str, Symbol], Twins] = Memo(lambda key: Twins(relations, *key))
        self._written: Memo[tuple[str, str], set[int]] = Memo(
            lambda place: {line for _, line, _ in relations.written_calls(*place)}
        )

    def of_symbol(self, path: str, symbol: Symbol) -> Account:
        word = word_of(symbol)
        if is_data(path):
            lines = self.lines[word]
            return self._of_anything({s: lines[s] for s in lines if s != (path, symbol.start)}, is_key=True)
        account = Account(self._callers(path, symbol))
        listed = {*account.callers.resolved, *account.callers.possible}
        family = family_of(language_of(path))
        for site, occurrences in self.lines[word].items():
            if site not in listed and not self._enter(account, site, occurrences, path, symbol):
                self._enter_remainder(account, site, occurrences, word, family)
        for place, alias in other_spellings(self._relations, path, symbol):
            if not self._admits or self._admits(place):
                for found in self.sorter.sort(place, self._relations.texts[place], alias):
                    site = place, found.line
                    if _runs_other_accessor(found, alias, word):
                        continue
                    if site not in listed and site not in self.lines[word] and found.standing == RESOLVED:
                        listed.add(site)
                        self._enter(account, site, [found], path, symbol)
        account.callers.resolved.sort()
        account.callers.possible.sort()
        account.uses = dict(sorted(account.uses.items()))
        return account

    def of_text(self, text: str) -> Account:
        """For what nothing defines. Code uses a name, perhaps qualified; any other text is only mentioned."""
        holders = lines_holding(self._relations, text, self._admits, True)
        name = text.replace("::", ".").replace("->", ".").rpartition(".")[2]
        is_one_word = bool(name) and " " not in text and "/" not in text
        is_name = is_one_word and name.replace("$", "_").isidentifier()
        lines = sorted_lines(self.sorter, self._relations, name if is_name else "", holders)
        if is_one_word and "." in text:
            nested: Lines = {site: [] for site in self._nested_keys(text, name)}
            lines = dict(sorted((nested | lines).items()))
        return self._of_anything(lines, is_key=False)

    def of_namesakes(self, word: str) -> tuple[dict[tuple[str, str], Account], Account]:
        """For a name with many definitions: what is certainly each one's, by its address, and all the rest."""
        own: dict[tuple[str, str], Account] = {}
        rest = {}
        for site, occurrences in self.lines[word].items():
            meant = [it for it in occurrences if it.standing == RESOLVED and it.meanings[0][1]]
            for found in meant:
                if found.role != DEFINITION:
                    _add(own.setdefault(found.meanings[0], Account()), site, found, RESOLVED)
            if not meant or any(it.standing == POSSIBLE for it in occurrences):
                rest[site] = [it for it in occurrences if it not in meant]
        return own, self._of_anything(rest, is_key=False, with_library=False)

    def _callers(self, path: str, symbol: Symbol) -> Callers:
        if not self._relations.is_indexed(path):
            return Callers([], [], {})
        callers, admits = self._finder.callers(path, symbol), self._admits
        self._wire.add_callers(callers, path, symbol)
        if admits:
            callers.resolved = [site for site in callers.resolved if admits(site[0])]
            callers.possible = [site for site in callers.possible if admits(site[0])]
        return callers

    def _enter(
        self, account: Account, site: Site, occurrences: list[Occurrence], path: str, symbol: Symbol
    ) -> bool:
        """Whether the line is the symbol's."""
        is_its_own = False
        for found in occurrences:
            certainty = self.sorter.means(found, path, symbol)
            if certainty and (twins := self._twins[path, symbol]) and found.role != DEFINITION:
                certainty = {True: certainty, None: POSSIBLE, False: ""}[twins.is_meant(site)]
            if certainty and found.role == CALL and self._was_ruled_out(found, certainty, path, symbol):
                continue
            if certainty and found.role != DEFINITION:
                _add(account, site, found, certainty)
            is_its_own = is_its_own or bool(certainty)
        return is_its_own

    def _was_ruled_out(self, call: Occurrence, certainty: str, path: str, symbol: Symbol) -> bool:
        """For a call that is not among the linked callers: the linker saw it, and counted its arguments."""
        has_overloads = len(self._relations.named(path, symbol.name)) > 1
        was_counted = call.standing != LIBRARY and (certainty != RESOLVED or has_overloads)
        return was_counted and self._is_written(call, symbol.short_name)

    def _is_written(self, call: Occurrence, name: str) -> bool:
        return self._relations.is_indexed(call.path) and call.line in self._written[call.path, name]

    def _enter_remainder(
        self, account: Account, site: Site, occurrences: list[Occurrence], word: str, family: str
    ) -> None:
        # Another language may well speak of the same thing, over the wire, unless it has its own definition.
        is_kin = family_of(language_of(site[0])) in (family, "text")

        def is_other(found: Occurrence) -> bool:
            if found.standing == POSSIBLE:
                return is_kin and found.role == CALL and self._is_written(found, word)
            return found.standing in (RESOLVED, LOCAL) or (is_kin and found.role != MENTION)

        is_code = self._relations.role(site[0]) not in (roles.DATA, roles.PROSE)
        if occurrences and all(map(is_other, occurrences)) and is_code:
            _add_other(account, site, occurrences)
        else:
            account.mentions.append(site)

    def _of_anything(self, lines: Lines, is_key: bool, with_library: bool = True) -> Account:
        account = Account()
        for site, occurrences in lines.items():
            in_code = [it for it in occurrences if it.role != MENTION]
            defined = [it for it in in_code if it.role == DEFINITION]
            if defined and is_data(site[0]):
                account.mentions.append(site)
                continue
            # Code that has a key's name as its own constant is most likely about that key.
            meant = [
                it
                for it in in_code
                if it.standing == POSSIBLE
                or (it.standing == RESOLVED and (is_key or it.role != DEFINITION))
                or (with_library and it.standing not in (RESOLVED, LOCAL))
            ]
            is_all_there_is = with_library and not is_key  # then even a local is what was asked for
            for found in meant or (in_code if is_all_there_is else ()):
                _add(account, site, found, POSSIBLE)
            if not meant and len(in_code) < max(len(occurrences), 1) and not (in_code and is_all_there_is):
                account.mentions.append(site)
            elif not meant and not is_all_there_is:
                _add_other(account, site, occurrences)
        return account

    def _nested_keys(self, dotted: str, last: str) -> list[Site]:
        """Where a key such as ``errors.card_declined`` is written in pieces, one inside another."""
        holders = lines_holding(self._relations, last, self._admits)
        outer = dotted.split(".")[-2]
        paths = [path for path in holders if outer in self._relations.texts[path] or outer in path]
        if not paths:
            return []
        from coldstart.languages.formats.key_paths import keys_of

        return [
            (path, key.line)
            for path in paths
            if self._relations.role(path) not in (roles.CODE, roles.TEST)
            or "locale" in path
            or "i18n" in path
            for key in keys_of(path, self._relations.texts[path])
            if f".{path.rpartition('/')[2].partition('.')[0]}.{key.dotted}".endswith("." + dotted)
        ]


def sorted_lines(sorter: Sorter, relations: Relations, name: str, holders: dict[str, list[int]]) -> Lines:
    """The occurrences of the name on each of these lines. A line may have none that the sorter can read."""
    lines: Lines = {(path, number): [] for path, numbers in holders.items() for number in numbers}
    for path in holders if name else ():
        for found in sorter.sort(path, relations.texts[path], name):
            lines.get((path, found.line), []).append(found)
    return lines


def _add(account: Account, site: Site, found: Occurrence, certainty: str) -> None:
    """Lines come in order, so an earlier occurrence on this one is at the end of its list."""
    callers = account.callers
    if [site] in (callers.resolved[-1:], callers.possible[-1:]):
        return
    if found.role == CALL:
        account.uses.pop(site, None)
        (callers.resolved if certainty == RESOLVED else callers.possible).append(site)
        return
    use = certainty, found.access or READ
    account.uses[site] = min(
        use, account.uses.get(site, use), key=lambda it: (it[0] != RESOLVED, ACCESSES.index(it[1]))
    )


def _add_other(account: Account, site: Site, occurrences: list[Occurrence]) -> None:
    account.others.append(site)
    account.rivals.update((site, it.meanings[0][1]) for it in occurrences if it.role == DEFINITION)
