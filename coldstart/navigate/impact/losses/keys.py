"""Keys of settings and translations that a change took away, and names that a file without a parser declared."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coldstart.languages.formats.key_paths import Key, keys_of
from coldstart.languages.registry import CODE, DATA, STYLE, category_of, is_parsed, language_of
from coldstart.navigate.graph.holders import numbers_of
from coldstart.navigate.impact.file_change import FileChange
from coldstart.navigate.impact.losses.loss import (
    DOUBTFUL,
    GONE,
    IN_CODE,
    IN_DATA,
    IN_PROSE,
    KEY,
    SURE,
    TALK,
    Loss,
    is_telling,
)  # fmt: skip
from coldstart.navigate.impact.losses.text_search import FEW_FILES, Hit, TextSearch, left_of

_NAME = re.compile(r"(?=.*[^\W\d]{2}).{3,150}")
_OUTER_KEY = re.compile(r"""([\w-]+)(?:\.|:|["']\]\[["'])$""")
_IMPORTS = re.compile(r"""\b(?:from|import|require)[ (]+["']\Z""")
_RUNS = re.compile(r"\b(?:npm run|(?:yarn|pnpm|bun)(?: run)?) \Z")
_LONGEST_LINE = 300
_PIPELINES = (".github/", ".gitlab-ci", ".circleci/", ".travis")
_TRANSLATIONS = re.compile(r"locale|i18n|lang/")
_DEFAULT_LOCALE = re.compile(r"(?i)(^|[/._-])(en([_-]us)?|messages|strings|default)[/.]")
_DECLARED = re.compile(
    r"(?m)^[ \t]*(?:\w+ +)?(?:def\w*|fn|fun\w*|sub|proc|type|class|data|module|macro|const) +(?:\w+[.:])?(\w+)"
    r"|^(\w[\w-]*) *(?:[:?]?=|::?|<-)"
)
_STYLED = re.compile(r"(?m)^[ \t]*(?:[.#]([A-Za-z][\w-]*)[^;{\n]*(?:\{|,$)|((?:--|\$)[\w-]+):)")


def lost_keys(search: TextSearch, file: FileChange, new_text: str) -> Iterator[Loss]:
    old, new = keys_of(file.path, file.old_text), keys_of(file.path, new_text)
    kept, kept_names = {key.names for key in new}, {key.names[-1] for key in new}
    lost = {key.names: key for key in reversed(old) if key.names not in kept}
    gainers = {names[:-1] for names in kept.difference(key.names for key in old)}
    is_code = category_of(language_of(file.path)) == CODE and not _TRANSLATIONS.search(file.path)
    new_lines, had = new_text.split("\n"), {key.names[-1] for key in old}
    # By what its line would be with another name: the keys that the file had nowhere.
    newcomers = {
        new_lines[key.line - 1].replace(key.names[-1], "\0"): key.names[-1]
        for key in new
        if is_code and key.names[-1] not in had and len(new_lines[key.line - 1]) < _LONGEST_LINE
    }
    symbols = {symbol.short_name for symbol, _ in file.symbols}
    for key in sorted(lost.values(), key=lambda key: key.line):
        word = key.names[-1]
        # One that went with the key above it is sought too only if code may know it by its own name.
        is_covered = key.names[:-1] in lost and (word in kept_names or not is_telling(word))
        if is_covered or not _NAME.fullmatch(word) or search.was_moved(word, file):
            continue
        # In code, a key may as well be an option that was passed. So it counts only if it has left the file, and
        # is either a rare one or gave way to a brand-new one.
        if is_code and (word in symbols or not is_telling(word) or numbers_of(new_text, word)):
            continue
        successor = newcomers.get(file.old_lines[key.line - 1][:_LONGEST_LINE].replace(word, "\0"))
        is_option = is_code and not (successor and search.is_brand_new(successor))
        if is_option and (len(search.holders[word]) > 2 * FEW_FILES or search.is_defined(word)):
            continue
        users = _Users(search, file, key, is_code, word in kept_names, key.names[:-1] in gainers)
        verdicts = [(hit, users.weigh(hit)) for hit in search.hits(word) if not hit.is_in_a_longer_name]
        # A setting that another file still has may only have been an override.
        is_gone = not users.has_copies or users.is_renamed or _DEFAULT_LOCALE.search(file.path)
        is_optional = file.path.startswith(_PIPELINES) and not users.is_renamed  # set for one job only
        if not (is_option and users.has_copies):
            left = left_of(verdicts, SURE if is_gone and not (is_code or is_optional) else DOUBTFUL)
            yield Loss(key.dotted, word, file.path, key.line, KEY, left)


class _Users:
    """``is_ambiguous``: the file has the last name elsewhere too. ``is_renamed``: it gained a key in that place."""

    def __init__(
        self,
        search: TextSearch,
        file: FileChange,
        key: Key,
        is_code: bool,
        is_ambiguous: bool,
        is_renamed: bool,
    ) -> None:
        self._search, self._path, self._word = search, file.path, key.names[-1]
        self._folder = file.path[: file.path.rfind("/") + 1]
        stem = file.path.rpartition("/")[2].partition(".")[0]
        self._outer = key.names[-2].rpartition(".")[2] if key.names[1:] else stem
        self._is_code, self._is_ambiguous = is_code, is_ambiguous
        self._is_own = is_telling(self._word) and not is_ambiguous
        self.is_renamed = is_renamed and not self._outer.lower().endswith("dependencies")
        self.has_copies = False

    def weigh(self, hit: Hit) -> int | None:
        search, word, is_own = self._search, self._word, self._is_own
        outer = _OUTER_KEY.search(hit.before)
        is_qualified = bool(outer and outer[1] == self._outer)
        is_quoted = f"{hit.string or ''}.".startswith(word + ".") or hit.before.endswith(("(:", " :", "${"))
        is_alike = self._is_code or category_of(language_of(hit.path)) == category_of(language_of(self._path))
        if is_alike and search.is_key(hit, word):
            self.has_copies = self.has_copies or (hit.path != self._path and not hit.is_generated)
            return TALK if is_own and not self._is_code else None
        if self._outer == "scripts" and _RUNS.search(hit.before) and not hit.after.startswith(":"):
            is_only_one = search.relations.called("package.json") == [self._path]
            return TALK if hit.is_talk else SURE if is_only_one else DOUBTFUL
        if hit.is_talk or (hit.setting == IN_PROSE and not is_quoted):
            return TALK if is_own or is_qualified else None
        if self._outer.lower().endswith("dependencies") and not self._is_ambiguous and self._imports(hit):
            return SURE
        if (is_qualified and hit.string is not None) or (is_quoted and is_own):
            return SURE
        if is_qualified or is_own:
            return SURE if is_own and word.isupper() and not search.is_defined(word) else DOUBTFUL
        if self._is_ambiguous:
            return None
        if self._outer.lower().endswith("dependencies") and hit.path.startswith(self._folder):
            return DOUBTFUL if is_quoted or hit.setting == IN_CODE else None
        if not (is_quoted or outer) or len(search.holders[word]) > 2 * FEW_FILES:
            return None
        return SURE if is_quoted and self.is_renamed and hit.setting != IN_DATA else DOUBTFUL

    def _imports(self, hit: Hit) -> bool:
        """Whether a file of the package imports this dependency, or something in it."""
        if self._path.endswith("Cargo.toml"):
            is_import = hit.before.strip() in ("use", "pub use") and hit.after.startswith("::")
        else:
            is_import = bool(_IMPORTS.search(hit.before)) and hit.after.startswith(("'", '"', "/"))
        return is_import and hit.path.startswith(self._folder)


def lost_declarations(search: TextSearch, file: FileChange, new_text: str) -> Iterator[Loss]:
    """Where no extractor reads the file: what looks like a definition, and whose name has left it."""
    language = language_of(file.path, file.old_text)
    if is_parsed(language) or (category_of(language) == DATA and language != "text"):
        return
    is_style = category_of(language) == STYLE
    pattern = _STYLED if is_style else _DECLARED
    declared = {found[1] or found[2]: found.start() for found in pattern.finditer(file.old_text)}
    kept = {*re.findall(r"[\w$-]+", new_text), *re.findall(r"\w+", new_text)}

    def weigh(hit: Hit, word: str) -> int | None:
        is_kin = language_of(hit.path) == language
        if file.path.endswith("Makefile") and hit.before.endswith("make ") and not hit.is_in_a_longer_name:
            return TALK if hit.is_talk else SURE
        if hit.is_in_a_longer_name or not (is_kin or is_telling(word)):
            return None
        if is_style:  # a class is named among others, as words are
            return DOUBTFUL
        return TALK if hit.setting == IN_PROSE else SURE if is_kin and is_telling(word) else DOUBTFUL

    for word in sorted(word for word in declared.keys() - kept if len(word) > 3):
        hits = list(search.hits(word))
        if not any((found[1] or found[2]) == word for hit in hits if (found := pattern.match(hit.line))):
            line = file.old_text.count("\n", 0, declared[word]) + 1
            yield Loss(word, word, file.path, line, GONE, left_of([(hit, weigh(hit, word)) for hit in hits]))
