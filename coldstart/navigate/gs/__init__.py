"""``gs``: all that is known of a file, a name or a folder. May import ``graph``."""
