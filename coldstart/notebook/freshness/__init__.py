"""Judging claims against the code that they rest on. May import ``store``.

``claims`` asks the ``worktree`` for a verdict. While every file is as it was stamped, that takes only hashes.
Otherwise it comes from the cache in ``verdicts`` or from the ``judge``, which compares each symbol's ``basis``.
"""
