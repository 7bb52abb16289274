"""Decoding, search terms, globs, safe display, and readers for commented JSON and TOML. May import ``system``."""
