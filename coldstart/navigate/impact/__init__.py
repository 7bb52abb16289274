"""``impact``: what a change touches beyond itself. May import ``gs`` and ``graph``."""
