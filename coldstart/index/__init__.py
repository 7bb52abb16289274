"""The code index: its store, building, patching and refreshing, and git history.

May import ``link`` and below. Start at ``refresh``; the format is described in ``snapshot``.
"""
