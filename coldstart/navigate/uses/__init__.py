"""Sorts every occurrence of a name: what it does there, and which symbol it means. Values only.

occurrence  the answer
sorter      gives it, from ``languages.sightings`` and the stored links
meanings    asks the linker what a ref means
fixtures    the parameters that mean a fixture of pytest
spellings   the other names under which files import a symbol
styles      a name as other languages write it
messages    the format strings behind a message
"""
