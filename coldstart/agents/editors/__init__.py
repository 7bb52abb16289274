"""Edits to a user's settings that keep every other byte. Text in, text out; imports only ``text``.

An addition is undone by the matching removal. Text that cannot be edited is a ValueError naming the line.
"""
