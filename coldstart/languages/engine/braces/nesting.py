"""Patterns for brackets within brackets, to a fixed depth."""

from __future__ import annotations


def nested(opener: str, closer: str, content: str, depth: int) -> str:
    """The first three are patterns. `content` must match neither bracket, or work can grow without bound."""
    pattern = f"{opener}{content}{closer}"
    for _ in range(depth - 1):
        pattern = f"{opener}{content}(?:{pattern}{content})*{closer}"
    return pattern
