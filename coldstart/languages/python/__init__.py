"""Python, read by ``ast``. ``extractor`` is the way in."""
