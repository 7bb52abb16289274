"""Imports to files, calls to symbols, and framework conventions. May import ``languages`` and below.

Linking does no I/O: it sees the repository through a ``records.Source``.
"""
