"""Chooses among overloads that take the same number of arguments, by the arguments' types.

Few calls need it, and which do is known only when they are linked. So the arguments are not extracted with
the calls, but read here from the caller's source. ``languages.engine.written_types`` has the other side.
"""
