"""Java, and the languages that build on its packages."""
