"""What a symbol rests on, as digests of code that a formatter does not change. ``reach`` is the way in."""
