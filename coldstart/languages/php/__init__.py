"""PHP, with Laravel and its Blade templates. ``extractor`` is the way in."""
