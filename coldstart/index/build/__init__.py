"""What only a writer of the index needs. May import ``store``."""
