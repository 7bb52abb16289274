"""Ruby, with Rails. ``extractor`` is the way in."""
