"""What a reader of the index needs. Imports nothing of ``build``."""
