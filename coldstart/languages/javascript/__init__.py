"""JavaScript, TypeScript and the components that embed them. ``extractor`` runs the passes."""
