"""The working tree: its root, files, fingerprints, git, and the text scan. May import ``text`` and ``system``.

The repository is untrusted data. Nothing here follows a link out of it or runs anything in it.
"""
