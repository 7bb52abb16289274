"""From argv to one call to print. A command is imported only when it runs. May import every package."""
