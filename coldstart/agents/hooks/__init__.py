"""What a client runs on its events. ``hosts`` translates payloads and answers; the logic is written once.

A hook fails open: whatever goes wrong, it prints nothing and exits 0. It runs around every tool call and
mostly has nothing to say, so it imports ``re``, the notebook and the index only once it needs them.
"""
