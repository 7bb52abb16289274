"""Code navigation and a shared notebook for coding agents.

This file imports nothing: it runs before the launcher has cleaned ``sys.path``.
"""

__version__ = "3.1.0"
