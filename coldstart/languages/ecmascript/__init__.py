"""The passes behind ``javascript.py``, for JavaScript and TypeScript alike."""
