"""Go and its project files. ``extractor`` is the way in."""
