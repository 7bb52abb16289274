"""JavaScript and TypeScript: their modules, and what those export."""
