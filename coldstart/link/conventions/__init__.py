"""One module per framework: the links between files that it makes without an import.

Each is named in the records of the languages whose files it sees. It has ``LANGUAGE``, the one whose
resolver it is given, and::

    def edges(path: str, facts: Facts, resolver: Resolver) -> Iterable[tuple[str, str]]

which gives (target path, reason) for one file. It sees other files only through ``resolver.world``,
and can follow a name with ``resolver.refs.evaluate``. To find files by what they declare, it may add::

    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]

which gives the (space, name) pairs for ``World.filed``, from the path and the outline alone.
With ``LABELS_IMPORTS = True`` its reasons are also shown for files that are imported anyway.
"""
