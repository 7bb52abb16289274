"""Callers, uses and tests of the indexed code, as values. Prints nothing."""
