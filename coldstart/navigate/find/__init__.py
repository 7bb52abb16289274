"""``find``: ranking files for the words of a task. May import ``graph``."""
