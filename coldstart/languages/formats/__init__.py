"""Data files, schemas, markup and templates, one module each. May import the languages that they embed."""
