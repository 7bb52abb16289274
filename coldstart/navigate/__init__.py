"""``find``, ``gs`` and ``impact``: a query becomes result values, and those become text or JSON.

May import ``keeper`` and below. Modules named ``*page`` only format.
"""
