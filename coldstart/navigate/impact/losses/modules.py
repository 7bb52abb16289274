"""A module that its parent no longer declares, as Rust's ``mod x;`` does, and the paths in code that go through it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coldstart.languages.engine.facts import Import
from coldstart.link.values import MODULE
from coldstart.navigate.impact.file_change import FileChange
from coldstart.navigate.impact.losses.broken_imports import is_part_of
from coldstart.navigate.impact.losses.loss import GONE, IN_CODE, SURE, Loss
from coldstart.navigate.impact.losses.prior_links import Comparison
from coldstart.navigate.impact.losses.text_search import Hit, TextSearch, left_of

_STEPS_BEFORE = re.compile(r"(?<!\w)(?:\w+::)*\Z")


def lost_modules(search: TextSearch, comparison: Comparison, file: FileChange) -> Iterator[Loss]:
    """Where its file is gone too, the names that it held are traced instead."""
    if not (file.former and file.path.endswith(".rs") and search.relations.is_indexed(file.path)):
        return
    kept = {entry.alias for entry in search.relations.facts(file.path).imports}
    for entry in file.former.imports:
        if entry.kind in ("mod", "path") and entry.alias not in kept:
            verdicts = [(hit, _weigh(comparison, file, entry, hit)) for hit in _paths(search, entry.alias)]
            yield Loss(f"mod {entry.alias}", entry.alias, file.path, entry.line, GONE, left_of(verdicts))


def _paths(search: TextSearch, name: str) -> Iterator[Hit]:
    hits = search.hits(name, with_defined=True)
    return (
        it for it in hits if it.path.endswith(".rs") and it.setting == IN_CODE and it.after.startswith("::")
    )


def _weigh(comparison: Comparison, file: FileChange, entry: Import, hit: Hit) -> int | None:
    module = comparison.then.resolver(file.path).module(file.path, entry.module, entry.kind)
    if module.kind != MODULE or module.place in comparison.gone or is_part_of(hit.path, module.place):
        return None
    steps = _STEPS_BEFORE.search(hit.before)
    written = (steps[0].replace("::", ".") if steps else "") + entry.alias
    if comparison.now.world.bindings(hit.path, written):
        return None  # the import tells which one is meant
    then, now = (
        it.resolver(hit.path).module(hit.path, written, "") for it in (comparison.then, comparison.now)
    )
    return SURE if then == module != now else None
