"""Names that are handed on rather than called: ``map(tidy, names)``, ``onClick={save}``, a table of views.

Each goes into ``Facts.calls`` with NOT_CALLED for its number of arguments. The linker keeps those that
turn out to be functions, since whoever is handed a function may call it.
"""

from __future__ import annotations

NOT_CALLED = -2
