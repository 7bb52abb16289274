"""Judging claims against the files that they rest on. May import ``store``."""
