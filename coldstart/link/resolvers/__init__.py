"""One module per family of languages: what its imports mean, and where its names are looked for.

Each has ``RESOLVER``, a subclass of ``base.Resolver``, and is named in a language's record.
"""
