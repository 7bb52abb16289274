"""The state folder, locks, atomic writes, cache tables and starting ourselves. Imports no other package.

Every difference between operating systems is in ``portable``.
"""
