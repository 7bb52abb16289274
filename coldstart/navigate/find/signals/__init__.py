"""The evidence for a file or a definition, one source to a module, and the weights that sum it."""
