"""Rust. ``extractor`` is the way in."""
