"""Opening the notebook, searching it and showing notes. May import ``freshness`` and ``store``."""
