"""Text to facts: one module per language, and no I/O. May import ``text`` and ``system``."""
