"""The two pages for people, ``graph`` and ``kb view``. May import every package but ``agents`` and ``cli``.

Python gathers the data. The viewers are the files in ``graph/``, ``notebook/`` and ``shared/``, which
``document`` joins with that data into one page.
"""
