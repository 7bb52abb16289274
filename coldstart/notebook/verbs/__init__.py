"""One module for each ``kb`` command. May import the rest of the notebook."""
