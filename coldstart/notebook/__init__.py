"""Notes about the code, kept in append-only logs and judged against the files that they rest on.

May import ``languages``, ``repo``, ``text`` and ``system``; never the code index. Other layers enter by
``read.opening``, ``store.setup`` and ``commands``. A notebook may have come with a clone,
so its ids, paths and links are untrusted.
"""
